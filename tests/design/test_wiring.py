"""Mistakes in a user's block are refused when its design loads."""

import numpy as np
import pytest

from analogfe.blocks import DIODE, KINDS, VOLTAGE, Capacitor, Fet, Signal, register, um
from analogfe.blocks.ams_ideal import Magnitude
from analogfe.design import chip_of, from_toml, load_design
from analogfe.errors import ConfigError
from analogfe.frontends.extractor import extractor

FET = Fet("m", "n", "vdd", "in", "out", um(6, 6))


def fanned_out(parents, channels=2):
    return lambda self, source, _: Signal(VOLTAGE, np.full(channels, 100.0), source.rate_hz, parents)


def design_with_block(monkeypatch, **members):
    monkeypatch.setitem(KINDS, "mine", type("Mine", (Magnitude,), {"kind": "mine", "__module__": __name__, **members}))
    return from_toml("[preamplifier]\n[mine]\n[mean]")


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"shifts": property(lambda self: (-1, 0))}, "its shifts are"),
        ({"shifts": property(lambda self: ())}, "its shifts are"),
        ({"devices": lambda self, signal: [Capacitor("c", "in", "out", 1e-12)]}, "no transistor"),
        ({"devices": lambda self, signal: [FET, FET]}, "two of its devices are named 'm'"),
        ({"devices": lambda self, signal: [FET], "gives": DIODE}, "its `sensed` must name the diode"),
        ({"devices": lambda self, signal: [FET], "sensed": {"out": ("d", 1.0)}}, "'d', which is not one of its"),
        ({"output": fanned_out(None)}, "must name each one's `parents`"),
        ({"output": fanned_out((0,))}, "must be 2 whole numbers"),
        ({"output": fanned_out((0, 1))}, "from 0 to 0"),
        ({"output": fanned_out(np.zeros(2))}, "whole numbers"),
    ],
)
def test_a_wiring_mistake_is_refused_on_loading(monkeypatch, members, words):
    with pytest.raises(ConfigError, match=f"mine: .*{words}"):
        design_with_block(monkeypatch, **members)


def test_parents_may_be_an_array(monkeypatch):
    design = design_with_block(monkeypatch, output=fanned_out(np.zeros(2, int)))
    (frames,) = extractor(chip_of(design)).run([np.full(3200, 0.1, np.float32)], [0])
    assert frames.shape == (1, 2, 2) and np.all(frames > 0)


def test_a_hook_that_is_no_longer_called_is_refused():
    with pytest.raises(ConfigError, match=r"Mine.among would never be called"):
        register(type("Mine", (Magnitude,), {"kind": "mine", "__module__": __name__, "among": lambda self, _: self}))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (
            {"envelope.modulation": "bands"},
            "envelope: .*`modulation` names, but 'bands' is no modulation block. Name mod",
        ),
        ({"compression.envelope": "absent"}, "compression: .*'absent' is no envelope block. Name envelope"),
        ({"smoother.depth": "magnitude"}, "smoother: .*'magnitude' is no depth block. Name depth"),
    ],
)
def test_a_link_to_the_wrong_stage_is_refused(changes, words):
    with pytest.raises(ConfigError, match=words):
        load_design("ams", changes)
