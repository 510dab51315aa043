import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import signal

from analogfe.blocks import LOGARITHM, NUMBER
from analogfe.design import change, chip_of, from_toml, load_design, lookup, to_toml
from analogfe.engine import Simulator
from analogfe.errors import ConfigError
from analogfe.studies.validation.step_error import legal_ranges, value_at

RATE = 22050
TABLE_1 = {
    "bands.edges": [74, 142, 10000],
    "modulation.edges": [[12, 32, 220], [5, 152, 332], [5, 8, 188]],
    "compression.alpha": 0.806,
    "compression.exponent": 1.184,
    "compression.log": True,
    "depth.alpha": 0.707,
    "depth.exponent": 0.317,
    "depth.log": False,
}


def reference(audio, p, rate=RATE, lead=10_000):
    """The paper's algorithm in float64, as (frame, feature). Each rate settles on its own mirrored start."""

    def bands(x, edges, fs):
        yield signal.sosfilt(signal.butter(6, edges[0], fs=fs, output="sos"), x)
        for i in range(1, len(edges)):
            yield signal.sosfilt(signal.butter(3, edges[i - 1 : i + 1], "bandpass", fs=fs, output="sos"), x)

    def law(x, stage):
        x, alpha = np.maximum(x, p.get(f"{stage}.floor", 1e-6)) ** p[f"{stage}.exponent"], p[f"{stage}.alpha"]
        return signal.lfilter([1 - alpha], [1, -alpha], np.log10(x) if p[f"{stage}.log"] else x)

    def led(x):
        return np.pad(x, (lead, 0), mode="reflect")

    stop = max(map(max, p["modulation.edges"])) + p.get("envelope.margin", 40)
    step = int(rate // (2 * stop))
    frame = max(int(p.get("mean.frame", 0.1) * rate / step), 1)
    smoothing = signal.cheby2(5, p.get("envelope.attenuation", 30), stop, fs=rate, output="sos")
    x = signal.sosfilt(
        signal.butter(2, p.get("bands.highpass", 25), "highpass", fs=rate, output="sos"), led(audio.astype(float))
    )
    features = []
    for band, edges in zip(bands(x, p["bands.edges"], rate), p["modulation.edges"], strict=True):
        envelope = signal.sosfilt(smoothing, np.abs(band))[lead:]
        level = law(led(envelope[step - 1 :: step]), "compression")[lead:]
        for wave in bands(led(level), edges, rate / step):
            depth = law(np.abs(wave), "depth")[lead:]
            features.append(depth[: len(depth) // frame * frame].reshape(-1, frame).mean(axis=1))
    return np.transpose(features)


def simulator(changes=None):
    return Simulator(chip_of(load_design("ams-ideal", changes)))


def features(audio, changes=None):
    return simulator(changes).run([audio], [0])[0][0]


def noise(seconds, rate=RATE, depth=0.8, seed=0):
    t = np.arange(int(seconds * rate)) / rate
    carrier = 0.1 * np.random.default_rng(seed).standard_normal(len(t))
    return (carrier * (1 + depth * np.sin(2 * np.pi * 6.5 * t))).astype(np.float32)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"compression.log": False, "depth.log": True},
        {"bands.edges": [3000], "modulation.edges": [[20]]},
        {"bands.edges": [200, 800, 2000, 7000], "modulation.edges": [[4, 60], [9, 30], [3, 16], [40, 90]]},
    ],
)
def test_frames_match_scipy(changes):
    audio = noise(3)
    assert_allclose(features(audio, changes), reference(audio, TABLE_1 | changes), rtol=1e-2)


def rising(low, count):
    return st.lists(st.floats(1.3, 5), min_size=count, max_size=count).map(lambda r: (low * np.cumprod(r)).tolist())


@settings(derandomize=True, max_examples=15, deadline=None)
@given(rising(60, 3), st.lists(rising(4, 3), min_size=3, max_size=3), st.floats(0, 0.95), st.floats(0.2, 2))
def test_means_match_scipy_for_any_parameters(bands, modulation, alpha, exponent):
    changes = {"bands.edges": bands, "modulation.edges": modulation, "depth.alpha": alpha, "depth.exponent": exponent}
    audio = noise(2)
    assert_allclose(features(audio, changes).mean(0), reference(audio, TABLE_1 | changes).mean(0), rtol=5e-3)


@pytest.mark.parametrize("end", [0, 1])
def test_means_match_scipy_with_each_number_at_its_limit(end):
    """The algorithm is digital, so it has no finer step. What can go wrong is float32."""
    design, errors = load_design("ams-ideal", {"start": "silence"}), {}
    for key in (key for key in legal_ranges(design) if ("." in key and key != "mean.frame") or key == "sample_rate"):
        try:
            changed = load_design(design, {key: value_at(design, key, end)})
            from_rest = Simulator(chip_of(changed), first="bands")
        except ConfigError:
            continue
        audio = noise(1, changed.sample_rate)
        p = {name: lookup(changed, name) for name in [*TABLE_1, key.rstrip(".0123456789")]}
        wanted = reference(audio, p, changed.sample_rate, lead=0).mean(0)
        errors[key] = np.abs(from_rest.run([audio], [0])[0][0].mean(0) / wanted - 1).max()
    assert len(errors) >= 8
    assert {key: error for key, error in errors.items() if not error < 0.02} == {}


def test_another_sample_rate():
    audio, changes = noise(2, 48000), {"sample_rate": 48000}
    assert_allclose(features(audio, changes).mean(0), reference(audio, TABLE_1, 48000).mean(0), rtol=5e-3)


@pytest.mark.parametrize("log", [False, True])
def test_silence_is_finite(log):
    assert np.isfinite(features(np.zeros(RATE, np.float32), {"depth.log": log})).all()


def test_start_up_ringing_stays_out_of_the_features():
    clips = [noise(4, depth=0, seed=seed) for seed in range(16)]
    slow = np.mean(simulator().run(clips, range(16)), axis=(0, 1))[:, 7]  # the 5-8 Hz feature
    assert slow[:10].mean() == pytest.approx(slow[20:].mean(), rel=0.06)


def test_state_carries_across_the_chunks_of_a_recording():
    audio = noise(7)
    pieces = simulator().stream(np.array_split(audio, 9), 0)
    assert_allclose(np.concatenate(list(pieces), axis=1)[0], features(audio), rtol=1e-6)


def test_a_search_never_recompiles():
    moved = {"bands.edges.0": 90, "modulation.edges.1.2": 5000, "compression.alpha": 0, "depth.exponent": 1}
    before, after = ([runner._kernel for runner in simulator(changes)._cohorts[0].runners] for changes in (None, moved))
    assert before == after


def test_the_output_is_a_logarithm_only_with_the_last_switch():
    ports = [chip_of(load_design("ams-ideal", {"depth.log": log})).stages["mean"].signal.port for log in (False, True)]
    assert ports == [NUMBER, LOGARITHM]


def test_it_survives_a_round_trip_through_toml():
    design = load_design("ams-ideal", {"modulation.edges.0.1": "40 Hz"})
    assert from_toml(to_toml(design)) == design


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"bands.edges.0": 500}, r"bands.edges: .*rising order, not \[500, 142, 10000\]"),
        ({"modulation.edges.2": []}, "modulation.edges.2: give one or more"),
        ({"bands.edges": [100, 1000]}, "modulation: edges has 3 list.* 2 band"),
        ({"sample_rate": 16000}, "bands: the highest edge is 10000 Hz.*raise sample_rate"),
        ({"modulation.edges.0.2": 20000}, "envelope: the highest modulation edge"),
    ],
)
def test_bad_edges_are_refused(changes, message):
    with pytest.raises(ConfigError, match=message):
        change(load_design("ams-ideal"), changes)
