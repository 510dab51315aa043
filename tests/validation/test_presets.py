"""nraf beside ngspice, through the command line and as a slice of four channels."""

import json

import numpy as np
import pytest

from analogfe import load_design
from analogfe.data import speech_like
from analogfe.design import chip_of
from analogfe.studies.validation import LIMITS, SpiceComparison, response_figures
from analogfe.studies.validation.checks import rms
from analogfe.studies.validation.comparison import mean


@pytest.mark.usefixtures("ngspice_once")
def test_nraf_passes_every_check(cli, tmp_path):
    result = json.loads(cli("validate", "nraf", "--json", "--jobs", 1, "--report", "page.html").stdout)
    assert result["passed"] and all(check["error"] <= check["limit"] for check in result["checks"])
    assert set(result["checks"][0]) >= {"stage", "quantity", "model", "spice", "error", "limit", "passed"}
    for stage, quantity, limit in [
        ("bandpass", "centre frequency", 0.01),
        ("bandpass", "Q", 0.05),
        ("bandpass", "gain", 0.05),
        ("bandpass", "1 dB compression", 1),
        ("compressor", "transfer curve", 0.03),
        ("inhibition", "transfer curve", 0.03),
        ("inhibition", "noise", 1),
        ("rectifier", "transfer curve", 0.03),
        ("smoother", "time constant", 0.05),
        ("smoother", "power, driven", 0.03),
        ("smoother", "resting mean", 0.15),
        ("smoother", "resting spread", 0.15),
        ("smoother", "output at +0 dB", 0.1),
        ("smoother", "output at +6 dB", 0.1),
        ("smoother", "output on die 0", 0.15),
    ]:
        found = [check for check in result["checks"] if (check["stage"], check["quantity"]) == (stage, quantity)]
        assert [check["limit"] for check in found] == [limit] * 3
    assert "smoother: output at +6 dB" in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize("sound", ["tone", "speech"])
def test_four_channels_agree_with_ngspice(sound):
    chip, channels = chip_of(load_design("nraf")), [48, 49, 50, 51]
    comparison, centres_hz = SpiceComparison(chip), chip.stages["bandpass"].signal.frequency_hz
    tone = 0.07 * np.sin(2 * np.pi * centres_hz[50] * np.arange(480) / 16_000)
    audio = tone if sound == "tone" else speech_like(0.2, 16_000)[:1440]
    outputs = comparison.transients("bandpass", "smoother", channels, comparison.arriving("bandpass", audio))
    for traces in outputs:
        assert rms(traces.spice - traces.rest) > 2 * traces.rest
        assert rms(traces.model - traces.spice) < LIMITS["speech"] * rms(traces.spice - traces.rest)

    part, plot = outputs[0].part, outputs[0].plot
    spice_w = sum(mean(comparison.decks.power(part, name), plot, 0, plot.axis[-1]) for name in chip.devices)
    model_a = sum(chip.nominal.cells[name].drawn_a("vdd")[0, part.channels(name)].sum() for name in chip.devices)
    assert model_a * chip.process.supply_v == pytest.approx(spice_w, rel=LIMITS["power"])

    for k, pair in zip(channels, comparison.responses("bandpass", "bandpass", channels)[0], strict=True):
        for response in pair:
            centre_hz = response_figures(chip.stages["bandpass"].behaviour, response, centres_hz[k])[
                "centre frequency"
            ][0]
            assert centre_hz == pytest.approx(centres_hz[k], rel=LIMITS["centre"] / 2)
