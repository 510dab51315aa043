"""Which keys of a design can do nothing, so that changing or sweeping them would only seem to."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from analogfe.behaviours import Clock
from analogfe.blocks.base import SWITCHES, BaseBlock
from analogfe.blocks.subcircuit import Subcircuit
from analogfe.circuit import Trim, Value
from analogfe.design.graph import Stage, wire
from analogfe.design.keys import lookup
from analogfe.design.schema import MAX_CHANNELS, NOMINAL_TEMPERATURE_C, Design

OWN_CLASSIFIER = "a scikit-learn classifier"

_OF_CIRCUITS = (
    "process",
    "corner",
    "temperature",
    "bias",
    "chip_variation",
    "mismatch",
    "parasitics",
    "budget",
    "engine",
)
_OF_STAGES = ("sensitivity", "samples_per_cycle", "start")
_READ_BY = {
    "classifier.components": ("gmm-all-frames", "gmm-mean-variance", "gmm-stacked"),
    "classifier.segments": ("gmm-mean-variance", "lda", OWN_CLASSIFIER),
    "classifier.spread": ("lda", OWN_CLASSIFIER),
    "classifier.window": ("lda",),
}
# A step's coefficients hold these even where its noise and saturation are off.
_OF_REAL_BLOCKS = {"preamplifier": ("swing",), "readout": ("bits", "decades"), "adc": ("bits",)}


def why_idle(design: Design, key: str, classifier: str | None = None) -> str | None:
    """Why no value of a dotted key can matter in this design, or None. `classifier` replaces the design's own."""
    table, _, field = key.partition(".")
    classifier = classifier or design.classifier.name
    if key in _READ_BY and classifier not in _READ_BY[key]:
        return f"{classifier} does not read it; only {', '.join(_READ_BY[key])} can"
    if key == "classifier.engine" and (design.ideal or not design.stages):
        return "the design is ideal: mathematics, without a circuit"
    if key == "channels" and not _follows_channels(design):
        return "the design has no filter bank that reads it, nor a subcircuit with a range for a parameter"
    if not design.stages and key in _OF_STAGES:
        return "the design is librosa's MFCC, which has no stages"
    if not design.stages and key == "nominal_level" and design.level is None:
        return "librosa's MFCC hears only the difference between it and level"
    if (design.ideal or not design.stages) and table in (*_OF_CIRCUITS, *SWITCHES):
        return "the design is ideal: mathematics, without a circuit"
    if (design.ideal or not design.stages) and key == "classifier.training" and design.classifier.training != "nominal":
        return "the design is ideal, so it has no dies"
    if table in design.stages:
        return _why_idle_in_stage(design, design.stages[table], field)
    return None


def why_alike(designs: Sequence[Design], key: str) -> str | None:
    """Why designs that differ only at a stage's key behave alike, or None. A circuit's keys are taken to matter."""
    name, _, field = key.partition(".")
    if (
        len(set(designs)) < 2
        or not field
        or field in (*BaseBlock.model_fields, "block")
        or name not in designs[0].stages
    ):
        return None
    first, *others = (_behaviour(design, name) for design in designs)
    if first is None or any(other != first for other in others):
        return None
    if designs[0].ideal:
        return "the design is ideal, and its mathematics does not depend on it"
    return f"{name} behaves the same at these values"


def why_unscored(designs: Sequence[Design], key: str, dies: int) -> str | None:
    """Why designs that differ only at a key get the same accuracy, yield and power, though the key has a use."""
    first = designs[0]
    if len(set(designs)) < 2:
        return None
    if key == "features.average" or (key.startswith("budget.") and key != "budget.overhead"):
        return "it changes neither the accuracy nor the chip's power"
    if key == "bias" and first.temperature == NOMINAL_TEMPERATURE_C:
        return "both kinds of bias are the same at 27 °C"
    is_variation = key == "chip_variation" or key.rpartition(".")[2] == "mismatch"
    if is_variation and not dies and first.classifier.training != "mismatch-aware":
        return "it acts only on mismatched dies, and none are scored"
    if key in ("features.dct", "features.pca") and first.stages:
        channels = list(wire(first).values())[-1].signal.channels
        most = channels if key == "features.dct" else min(first.features.dct or channels, channels)
        if all(lookup(design, key) >= most for design in designs):
            return f"there are only {most} features to keep"
    return None


def _why_idle_in_stage(design: Design, block: BaseBlock, field: str) -> str | None:
    if design.ideal and (field in SWITCHES or field in _OF_REAL_BLOCKS.get(block.kind, ())):
        return "the design is ideal, which turns off noise, mismatch, saturation and parasitics"
    if field in SWITCHES and getattr(block, field) and not getattr(design, field):
        return f"{field} = false turns it off in every stage"
    if isinstance(block, Subcircuit) and (reason := block.why_idle(field)):
        return reason
    holder, _, part = field.rpartition(".")
    if part == "range" and isinstance(trim := getattr(block, holder, None), Trim) and not trim.bits:
        return f"{holder}.bits is 0, so there is no trim"
    return None


def _follows_channels(design: Design) -> bool:
    other = design.model_copy(update={"channels": design.channels + (1 if design.channels < MAX_CHANNELS else -1)})
    try:
        ours, theirs = ([stage.signal.channels for stage in wire(one).values()] for one in (design, other))
    except ValueError:
        return True
    return ours != theirs


class _SilentClock(Clock):
    """The clock of a stage whose noise is off."""

    def white(self, density: Value) -> Value:
        return 0.0

    def flicker(self, density_at_1_hz: Value) -> Value:
        return 0.0


def _behaviour(design: Design, name: str) -> Any:
    """All that the simulation and the budget take from the stages without transistors; None if `name` has some."""
    stages = wire(design)
    plain = {own: stage for own, stage in stages.items() if not stage.devices}
    if name not in plain or isinstance(plain[name].block, Subcircuit):
        return None
    wiring = [
        (stage.signal.port, stage.signal.rate_hz, stage.signal.frequency_hz, stage.block.shifts)
        for stage in stages.values()
    ]
    estimates_w = [0.0 if design.ideal else stage.block.estimated_w(stage.signal, 1.0) for stage in plain.values()]
    return _as_lists([wiring, estimates_w, [_step_of(stage) for stage in plain.values()]])


def _step_of(stage: Stage) -> Any:
    behaviour, signal = stage.behaviour, stage.signal
    clock = (Clock if stage.block.noise else _SilentClock)(1 / signal.rate_hz)
    with np.errstate(all="ignore"):  # the engine may take finer steps than this one
        return behaviour.discretise(behaviour.ideal(signal), clock), behaviour.fastest_hz(signal)


def _as_lists(tree: Any) -> Any:
    if isinstance(tree, list | tuple):
        return [_as_lists(item) for item in tree]
    return tree.tobytes() if isinstance(tree, np.ndarray) else tree
