import csv
import subprocess
import sys
import time
from types import SimpleNamespace

import numpy as np
import pytest

import analogfe
from analogfe import Dataset, load_design, optimize
from analogfe.data import write_dataset
from analogfe.design import chip_of, region
from analogfe.errors import AnalogFEWarning, ConfigError
from analogfe.experiment import Experiment, executor
from analogfe.studies.optimization import search
from analogfe.studies.optimization.result import Optimization
from analogfe.studies.optimization.scoring import Scorer

RATE_HZ = 16_000
DEAF = {"channels": 3, "bandpass.low": 100, "bandpass.high": 200, "classifier.name": "lda"}
OPTIONS = {"over": ["bandpass.high=150:6k", "bandpass.q=1:8"], "generations": 4, "population": 6, "changes": DEAF}
OPTIONS["step"] = 0.5  # the start is on a plateau at one end of the range
SMALL = {"channels": 4, "bandpass.high": 4000, "bandpass.q": 2, "classifier.name": "lda", "preamplifier.gain": 20}


def tones(redrawn_fold=None, tone=0.02):
    """Noise, with a tone at 3 kHz in one class. A filter bank that ends at 200 Hz cannot tell them apart."""
    labels, folds = np.arange(100) % 2, np.arange(100) // 20 + 1
    sine = tone * np.sin(2 * np.pi * 3000 * np.arange(2400) / RATE_HZ)
    clips = [
        np.random.default_rng([i, int(fold == redrawn_fold)]).normal(0, 0.02, len(sine)) + label * sine
        for i, (label, fold) in enumerate(zip(labels, folds, strict=True))
    ]
    return Dataset.from_arrays(clips, labels, rate_hz=RATE_HZ, folds=folds, synthetic=True)


@pytest.fixture(scope="module")
def data():
    return tones()


@pytest.fixture(scope="module")
def result(data):
    return optimize("nraf-ideal", data, **OPTIONS)


def test_the_search_finds_the_tone(result):
    assert result.values["bandpass.high"] > 1000
    assert result.start.value < 0.8 and result.accuracy >= 0.95
    assert result.difference.value == pytest.approx(result.accuracy - result.start.value) and result.difference.low > 0
    assert "never saw" in str(result) and "optimistic" in str(result)


def test_both_accuracies_are_those_of_evaluate(result, data):
    seen, unseen = (data.subset(rows) for rows in data.holdout())
    assert analogfe.evaluate(result.design, seen).accuracy == pytest.approx(result.optimistic_accuracy)
    assert analogfe.evaluate(result.design, seen, test=unseen).predicted.tolist() == result.predicted.tolist()


def test_held_out_clips_do_not_steer_the_search(result, data):
    held = int(data.folds[data.holdout()[1][0]])
    assert optimize("nraf-ideal", tones(redrawn_fold=held), **OPTIONS).history() == result.history()
    assert optimize("nraf-ideal", tones(redrawn_fold=held % 5 + 1), **OPTIONS).history() != result.history()


def test_a_seed_repeats_on_any_number_of_cores_and_leaves_numpy_alone(result, data):
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    assert optimize("nraf-ideal", data, jobs=1, **OPTIONS).history() == result.history()
    assert optimize("nraf-ideal", data, jobs=3, seed=1, **OPTIONS).history() != result.history()
    assert (np.random.get_state()[1] == before).all()  # noqa: NPY002


@pytest.mark.parametrize("slots", ["fresh processes, as for a GPU", "threads, as where there is no fork"])
def test_every_kind_of_worker_scores_alike(result, data, slots, monkeypatch):
    if slots.startswith("threads"):
        monkeypatch.setattr(executor, "sys", SimpleNamespace(platform="darwin"))
    else:
        monkeypatch.setattr(search, "executor", lambda *a, **k: executor.executor(*a, **k | {"device": "cuda"}))
    scorer = Scorer(result.space, Experiment(data.subset(data.holdout()[0])), min_yield=0.9)
    expected = result.searches[0].generations[1]
    with search.scoring(scorer, jobs=2) as score_all:
        assert score_all([[found.point] for found in expected], []) == expected


def test_a_dead_winner_is_called_so(data):
    options = {"over": "bandpass.q=1..3", "generations": 1, "population": 3, "validate": False, "training": "nominal"}
    with pytest.warns(AnalogFEWarning, match="constant but for noise"):
        result = optimize("nraf-lean", data, changes={"level": 0}, **options)
    assert "not clearly above chance" in result.parts()[0] and result.to_dict()["problems"]


def test_nesting_scores_every_clip_and_removes_the_optimism():
    result = optimize("nraf-ideal", tones(tone=0), nested=True, jobs=1, **OPTIONS)
    assert len(result.searches) == 6 and len(set(result.clips)) == result.confusion.sum() == 100
    assert result.accuracy_ci[0] < 0.5 < result.accuracy_ci[1]
    assert np.mean([one.winner.accuracy for one in result.searches]) > result.accuracy


def test_invalid_designs_are_drawn_again(data):
    over = ["bandpass.low=100:4k", "bandpass.high=150:20k"]  # may cross, or pass Nyquist
    rows = optimize("nraf-ideal", data, **OPTIONS | {"over": over}).history()
    assert len(rows) == 1 + 4 * 6 and all(row["bandpass.low"] < row["bandpass.high"] < 8000 for row in rows)
    with pytest.raises(ConfigError, match=r"none of .* is valid.*sample rate"):
        optimize("nraf-ideal", data, **OPTIONS | {"over": "bandpass.high=10k:20k"})


def test_a_killed_command_carries_on_to_the_same_files(data, cli, tmp_path):
    write_dataset(data, tmp_path / "data")
    command = [sys.executable, "-m", "analogfe", "optimize", "nraf-ideal", tmp_path / "data", "--json"]
    command += [f"--set={key}={value}" for key, value in DEAF.items()] + [f"--over={text}" for text in OPTIONS["over"]]
    killed, whole = tmp_path / "killed", tmp_path / "whole"
    with subprocess.Popen(
        command := [*command, "--generations=8", "--population=6", "--step=0.5", "-o", killed]
    ) as process:
        while not (killed / "state" / "main-2.json").exists() and process.poll() is None:
            time.sleep(0.005)
        process.kill()
    assert not (killed / "best.toml").exists()
    stamp = (killed / "state" / "main-2.json").stat().st_mtime_ns
    printed = cli(*command[3:]).json
    result = optimize("nraf-ideal", tmp_path / "data", whole, **OPTIONS | {"generations": 8})
    assert (killed / "state" / "main-2.json").stat().st_mtime_ns == stamp
    assert printed == result.to_dict() and load_design(killed / "best.toml") == result.design
    for name in ("best.toml", "history.csv", "convergence.png"):
        assert (killed / name).read_bytes() == (whole / name).read_bytes()
    assert len(list(csv.DictReader((whole / "history.csv").read_text().splitlines()))) == 1 + 8 * 6


def test_a_folder_is_never_mixed_or_lost(data, tmp_path):
    options = OPTIONS | {"generations": 1}
    optimize("nraf-ideal", data, tmp_path, **options)
    changes = {"seed": 1}, {"population": 7}, {"over": "bandpass.q=1:4"}, {"changes": DEAF | {"channels": 4}}
    for changed, name in zip(changes, ("seed", "population", "over", "design"), strict=True):
        with pytest.raises(ConfigError, match=f"other settings: {name}"):
            optimize("nraf-ideal", data, tmp_path, **options | changed)
    with pytest.raises(ConfigError, match="other settings: data"):
        optimize("nraf-ideal", tones(redrawn_fold=1), tmp_path, **options)
    (tmp_path / "best.toml").write_text("mine")
    with pytest.raises(ConfigError, match=r"best\.toml exists, and is not an unedited output"):
        optimize("nraf-ideal", data, tmp_path, **options)
    assert (tmp_path / "best.toml").read_text() == "mine"
    optimize("nraf-ideal", data, tmp_path, force=True, **options)
    with pytest.raises(ConfigError, match="that is the input"):
        optimize(tmp_path / "best.toml", data, tmp_path, force=True, **options)
    sound = (tmp_path / "state" / "main-1.json").read_bytes()
    (tmp_path / "state" / "main-1.json").write_text("[{")
    optimize("nraf-ideal", data, tmp_path, **options)
    assert (tmp_path / "state" / "main-1.json").read_bytes() == sound
    (tmp_path / "settings.json").unlink()
    with pytest.raises(ConfigError, match=r"already holds best\.toml"):
        optimize("nraf-ideal", data, tmp_path, **options)


def test_a_forced_search_replaces_another_only_once_it_is_complete(data, tmp_path, monkeypatch):
    def contents(folder):
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    def interrupt(*_):
        raise KeyboardInterrupt

    used, fresh, options = tmp_path / "used", tmp_path / "fresh", OPTIONS | {"generations": 1, "seed": 1}
    optimize("nraf-ideal", data, used, **OPTIONS | {"generations": 2})
    for folder in (used, fresh):
        (folder / "state").mkdir(parents=True, exist_ok=True)
        (folder / "state" / "notes.json").write_text("mine")
    before = contents(used)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Optimization, "files", interrupt)
        optimize("nraf-ideal", data, used, force=True, **options)
    assert contents(used).items() > before.items()
    optimize("nraf-ideal", data, fresh, **options)
    monkeypatch.setattr(Scorer, "first_valid", interrupt)  # every generation must come from the disk
    optimize("nraf-ideal", data, used, force=True, **options)
    assert contents(used) == contents(fresh)


@pytest.mark.parametrize(
    ("design", "options", "cause"),
    [
        ("ams-ideal", {"min_accuracy": 0.7}, "not a circuit"),
        ("mfcc", {}, "no usual keys"),
        ("nraf", {"min_accuracy": 70}, "fraction"),
        ("nraf", {"generations": 0}, "generations is 0"),
        ("nraf", {"population": 1}, "population is 1"),
        ("nraf", {"max_area": 2}, "SI units"),
        ("ams-ideal", {"over": "channels=4..16"}, "channels has no effect"),
        ("nraf-ideal", {"over": "bandpass.capacitor=1p..8p"}, "mathematics does not depend on it"),
        ("nraf", {"changes": {"classifier.segments": 2}}, "segments has no effect"),
        ("nraf", {"nested": True, "holdout": 0.3}, "holdout has no effect"),
        ("nraf", {"min_yield": 0.8}, "needs some, as in --dies"),
        ("nraf", {"fresh_dies": 10}, "fresh_dies has no effect"),
        ("nraf", {"min_accuracy": 0.5}, "always answers the largest class scores 50.0 %"),
        ("nraf-ideal", {"over": "training=nominal,per-die"}, "has no dies"),
        ("nraf", {"holdout": 1}, "between 0 and 1"),
        ("nraf", {"nested": True, "pareto": True}, "one of nested and pareto"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(design, options, cause, data, tmp_path):
    with pytest.raises(ConfigError, match=cause):
        optimize(design, data, tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


@pytest.mark.filterwarnings("ignore:On unseen clips")
def test_co_design_cuts_power_inside_the_region_and_traces_a_front(tmp_path):
    data, over = tones(tone=0.06), ["preamplifier.noise_density=50n:10u", "compressor.bias=0.1n:20n"]
    options = {"generations": 2, "population": 4, "dies": 2, "fresh_dies": 5, "validate": False, "changes": SMALL}
    options["jobs"] = 1
    result = optimize("nraf", data, tmp_path, over=over, min_accuracy=0.6, training="per-die", pareto=True, **options)
    figures = result.to_dict()
    assert result.feasible and figures["origin"]["settings"]["level_spread"] == 10
    assert figures["system_power_w"] == analogfe.power(result.design).system_power_w
    assert figures["system_power_w"] < analogfe.power("nraf", changes=SMALL).system_power_w
    assert len(figures["die_accuracy"]) == 5 and figures["min_accuracy"] == 0.6 and figures["validated"] is None
    assert not any(region.problems(chip_of(result.space.design_at(c.point))) for c in result.searches[0].candidates)
    front = [(point.searched.system_power_w, point.searched.assured) for point in result.front]
    assert front and (np.diff(front, axis=0) > 0).all()
    assert [load_design(path) for path in sorted((tmp_path / "front").iterdir())] == [p.design for p in result.front]
    assert "Pareto front" in result.save(tmp_path / "page.html").read_text(encoding="utf-8")


def test_missed_limits_and_a_failed_validation_are_said(data, monkeypatch):
    checked = []

    def failing(design, **options):
        checked.append(design)
        return analogfe.studies.validation.Validation(None, design.name, "", [], [], [])

    monkeypatch.setattr("analogfe.studies.validation.validate", failing)
    options = {"over": "bandpass.q=1:4", "generations": 1, "population": 3, "dies": 0, "changes": SMALL}
    with pytest.warns(AnalogFEWarning) as warned:
        result = optimize("nraf", data, max_area=1e-9, **options)
    assert checked == [result.design] and not result.feasible and result.to_dict()["validated"] is False
    assert [str(warning.message) for warning in warned] == result.shortfalls and len(warned) == 2
