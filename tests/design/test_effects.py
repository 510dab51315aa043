"""Changes that can do nothing are refused, and what is refused really does nothing."""

import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analogfe.data import speech_like
from analogfe.design import change, chip_of, load_design, show
from analogfe.design.keys import as_table, flattened
from analogfe.errors import AnalogFEWarning, ConfigError
from analogfe.frontends.extractor import extractor

IDEAL = load_design("nraf-ideal", {"channels": 4})
NUMBERS = {
    key: value
    for key, value in flattened(as_table(IDEAL, mode="python")).items()
    if type(value) in (int, float) and not key.startswith(("features", "classifier", "samples_per_cycle"))
}


@pytest.mark.parametrize(
    ("preset", "changes", "words"),
    [
        ("mfcc", {"channels": 8}, "no filter bank"),
        ("ams", {"channels": 8}, "no filter bank"),
        ("mfcc", {"sensitivity": -20}, "librosa"),
        ("nraf", {"classifier.segments": 4}, "gmm-all-frames does not read it"),
        ("nraf", {"classifier": {"spread": True}}, "classifier.spread"),
        ("nraf-lean", {"classifier.components": 4}, "lda does not read it"),
        ("nraf-ideal", {"temperature": 85}, "ideal"),
        ("nraf-ideal", {"bandpass.noise": True}, "ideal"),
        ("nraf-ideal", {"bandpass.capacitor": "2 pF"}, "its mathematics does not depend on it"),
        ("nraf", {"bandpass.trim.range": 0.3}, "trim.bits is 0"),
        ("nraf", {"noise": False, "bandpass.noise": True}, "noise = false"),
    ],
)
def test_an_idle_change_is_refused(preset, changes, words):
    with pytest.raises(ConfigError, match=f"(?=.*has no effect).*{words}"):
        load_design(preset, changes)


@pytest.mark.parametrize(
    ("preset", "changes"),
    [
        ("nraf", {"classifier.segments": 4, "classifier.name": "lda"}),
        ("nraf", {"bandpass.trim": {"bits": 4, "range": 0.3}}),
        ("nraf-ideal", {"bandpass.capacitor": "2 pF", "ideal": False}),
        ("nraf", {"readout.step_energy": "10 fJ"}),
        ("ams-ideal", {"envelope.margin": 60}),
        ("mfcc", {"level": 55, "nominal_level": 60}),
    ],
)
def test_a_change_that_another_gives_an_effect_is_accepted(preset, changes):
    assert load_design(preset, changes) != load_design(preset)


@given(st.sampled_from(sorted(NUMBERS)))
def test_an_ideal_designs_key_is_refused_exactly_when_the_frames_ignore_it(key):
    changes = {key: NUMBERS[key] + 1 if isinstance(NUMBERS[key], int) else NUMBERS[key] * 0.99}
    clip = speech_like(0.2, 16_000)
    before, after = (extractor(chip_of(one)).run([clip], [1])[0] for one in (IDEAL, change(IDEAL, changes)))
    try:
        load_design(IDEAL, changes)
    except ConfigError:
        assert np.array_equal(before, after)
    else:
        assert not np.array_equal(before, after)


def test_one_key_with_two_values_is_refused():
    with pytest.raises(ConfigError, match=r"bandpass\.pair\.width is given twice"):
        load_design("nraf", {"bandpass.pair": {"width": 9e-6}, "Bandpass.Pair.Width": 12e-6})


def test_a_file_loads_with_idle_keys_and_names_those_given_a_value(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(show("mfcc"), encoding="utf-8")
    with warnings.catch_warnings(action="error"):
        load_design(path)
    path.write_text(show("mfcc").replace("channels = 128", "channels = 8"), encoding="utf-8")
    with pytest.warns(AnalogFEWarning, match="channels has no effect"):
        assert load_design(path).channels == 8
