"""A loud vowel with no fundamental: the lowest channel hears only what its input OTA demodulates."""

import numpy as np
import pytest

from analogfe import load_design
from analogfe.design import chip_of
from analogfe.studies.validation import LIMITS, SpiceComparison
from analogfe.studies.validation.checks import rms


def vowel(pitch_hz=190.0, formant_hz=1000.0, seconds=0.08):
    """Synthetic: the harmonics round one formant, at a peak of 0.8 of full scale."""
    time_s, hertz = np.arange(round(seconds * 16_000)) / 16_000, pitch_hz * np.arange(2, 12)
    sound = np.exp(-(((hertz - formant_hz) / 400) ** 2)) @ np.cos(2 * np.pi * hertz[:, None] * time_s)
    return 0.8 * sound / np.abs(sound).max() * np.minimum(time_s / 0.005, 1)


@pytest.mark.parametrize("process", ["c5", "gf180mcu"])
def test_the_lowest_channel_hears_the_pitch_of_a_loud_formant(process):
    comparison = SpiceComparison(chip_of(load_design("nraf", {"channels": 37, "process": process})))
    traces = comparison.transient("bandpass", "smoother", 0, comparison.arriving("bandpass", vowel()))
    assert rms(traces.spice - traces.rest) > 10 * traces.rest
    assert rms(traces.model - traces.spice) < LIMITS["speech"] * rms(traces.spice - traces.rest)
