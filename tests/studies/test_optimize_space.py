import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analogfe import load_design, presets
from analogfe.design import lookup
from analogfe.errors import ConfigError
from analogfe.outputs import Outputs
from analogfe.studies.optimization.defaults import default_keys
from analogfe.studies.optimization.folder import SearchFolder
from analogfe.studies.optimization.scoring import Candidate, Goal
from analogfe.studies.optimization.search import FIRST_DIE, Plan, run_search
from analogfe.studies.optimization.space import Space

AMS, NRAF = load_design("ams-ideal"), load_design("nraf")
AMS_SPACE = Space(AMS, default_keys(AMS))
coordinates = st.floats(-5, 5) | st.sampled_from([0.0, 0.5, 1.0])


@pytest.mark.parametrize(("bands", "filters"), [(3, 3), (1, 2), (4, 2)])
def test_ams_has_the_papers_count_of_parameters(bands, filters):
    changes = {"bands.edges": [74, 142, 900, 10000][-bands:], "modulation.edges": [[5, 20, 90][:filters]] * bands}
    design = load_design(AMS, changes)
    assert len(Space(design, default_keys(design))) == bands * (filters + 1) + 5


def test_a_search_starts_at_the_published_parameters():
    assert AMS_SPACE.design_at(AMS_SPACE.start()) == AMS


@pytest.mark.parametrize("name", sorted(set(presets()) - {"mfcc"}))
def test_every_preset_has_usual_keys(name):
    design = load_design(name)
    space = Space(design, default_keys(design, co_design=not design.ideal))
    assert len(space) > 5
    assert space.design_at(space.start()).name == name


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(coordinates, min_size=17, max_size=17))
def test_any_point_is_a_valid_ams_design(point):
    design = AMS_SPACE.design_at(point)
    edges = lookup(design, "bands.edges")
    assert 30 <= edges[0] < edges[1] < edges[2] == 10_000
    assert all(2 <= row[0] < row[1] < row[2] <= 500 for row in lookup(design, "modulation.edges"))


@settings(derandomize=True, deadline=None)
@given(st.lists(coordinates, min_size=3, max_size=3))
def test_values_are_in_bounds_and_tied(point):
    space = Space(
        NRAF, ["channels=3:9", "smoother.capacitor+rectifier.capacitor=1.23456 pF:9.87654pF", "bias=ptat,fixed"]
    )
    values = space.values(point)
    assert values["channels"] in range(3, 10) and type(values["channels"]) is int
    assert 1.23456e-12 <= values["smoother.capacitor"] == values["rectifier.capacitor"] <= 9.87654e-12
    assert values["bias"] in ("ptat", "fixed")


@pytest.mark.parametrize(
    ("over", "middle"),
    [
        ("bandpass.low=10:1k", 100),
        ("bandpass.low=0.5..1.5:linear", 1),
        ("bandpass.low=10 Hz : 1 kHz : Linear", 505),
        ("Bandpass.Low=100:200", 150),
        ({"bandpass.low": (100, "225 Hz", "log")}, 150),
        ("preamplifier.gain=5dB:45dB", 25),
    ],
)
def test_scales(over, middle):
    assert list(Space(NRAF, over).values([0.5]).values()) == [middle]


def test_integers_are_equally_likely():
    space = Space(NRAF, "bandpass.trim.bits=0:3")
    drawn = [space.values([x])["bandpass.trim.bits"] for x in np.arange(0.005, 1, 0.01)]
    assert np.bincount(drawn).tolist() == [25] * 4


@pytest.mark.parametrize(
    ("over", "cause"),
    [
        ("bandpass.qq=1:2", "Did you mean 'q'"),
        ("bandpass.q", "give it a range"),
        ("bandpass.q=4:1", "lower bound first"),
        ("bandpass.q=2", "two values or more"),
        ("bandpass.q=1,5:2", "comma"),
        ("bandpass.q=1:2:three", "LOW..HIGH"),
        ("bandpass.capacitor=1:10", "outside the allowed range"),
        ("bandpass.capacitor=1nA:2nA", "a value in F"),
        ("channels=0:8", "outside the allowed range"),
        ("channels=2.5:8", "whole number"),
        ("temperature=0:50:log", "above 0"),
        ("noise=0:1", "not a number"),
        ("bias=ptat,warm", "'ptat' or 'fixed'"),
        ("bandpass.pair=1u:2u", "bandpass.pair.width"),
        (["channels=4:8", "channels=2,3"], "given twice"),
    ],
)
def test_a_bad_range_names_its_cause(over, cause):
    with pytest.raises(ConfigError, match=cause):
        Space(NRAF, over)


def solve(space, goal, figures, generations=40, dies=0):
    """Search a formula in place of a simulation. Also gives the dies that each step asked for."""
    asked = []

    def score_all(draws, numbers):
        asked.append(set(numbers))
        return [Candidate(points[0], *figures(*space.values(points[0]).values())) for points in draws]

    plan = Plan(generations, population=12, step=0.2, dies=dies, seed=0)
    search = run_search(
        "main", space, space.start(), goal, plan, score_all, SearchFolder(None, {}, Outputs("optimize"))
    )
    return list(space.values(search.winner.point).values()), asked


def test_cma_finds_a_mixed_optimum():
    def figures(low_hz, channels, noise):
        accuracy = 1 / (1 + np.log(low_hz / 40) ** 2 + (channels - 7) ** 2 / 50 + noise / 5)
        return accuracy, accuracy, None, None, None

    found, _ = solve(Space(NRAF, ["bandpass.low=10:1k", "channels=2:20", "noise"]), Goal(), figures)
    assert found == [pytest.approx(40, rel=0.02), 7, False]


@pytest.mark.parametrize(("max_area", "expected"), [(None, (4, 1)), (2, (2, 2))])
def test_least_power_under_limits_is_lagranges(max_area, expected):
    def figures(x, y):  # least x + 4 y with x y ≥ 4, and an area of x
        accuracy = 0.7 + 0.1 * np.log(x * y / 4)
        return accuracy, accuracy, 1.0, x + 4 * y, x

    space = Space(NRAF, ["bandpass.q=0.5:10", "budget.overhead=0.5:10"])
    (x, y), _ = solve(space, Goal(0.7, None, max_area), figures, generations=60)
    assert x * y >= 4 - 1e-6 and x <= (max_area or np.inf)
    assert (x, y) == pytest.approx(expected, rel=0.05)


def test_each_step_meets_other_dies_and_none_is_a_fresh_one():
    _, asked = solve(Space(NRAF, "bandpass.q=1:4"), Goal(), lambda q: (q / 4, q / 4, None, None, None), 3, dies=2)
    assert [len(dies) for dies in asked] == [2, 2, 2, 2, 8]
    assert len(set.union(*asked)) == 16 and min(set.union(*asked)) >= FIRST_DIE
