"""The error that the time step adds to a design's output, and draws of designs from the whole legal range."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from analogfe.blocks import Parts, Placement
from analogfe.blocks.ams import LogCompression
from analogfe.circuit import Array, Value
from analogfe.data import speech_like
from analogfe.design import Chip, Design
from analogfe.design.keys import as_table, type_of, unit_of
from analogfe.engine import Simulator
from analogfe.engine.plan import plan

TOLERANCE = 0.10  # of any channel's output, as NRMSE
_REFINEMENT, _LEAST_REFINEMENT = 16, 4
_MOST_FINE_STEPS = 256  # a sample; with more, float32 would spoil the finer run
_SOUND_S, _SILENCE_S = 0.15, 0.05
_FRAME_S = 1e-3
_FLOOR_A = 10e-12  # errors count against this much at least, since the readout adds it before its logarithm
_CONDITIONS = ("sample_rate", "samples_per_cycle", "temperature", "nominal_level", "level", "sensitivity", "channels")


class _Undecimated(LogCompression):
    def build(self, place: Placement) -> Parts:
        parts = super().build(place)
        return parts._replace(signal=replace(parts.signal, rate_hz=place.source.rate_hz, decimation=1, averages=False))


def step_errors(design: Design, die: int | None = None, stage: str = "smoother") -> np.ndarray:
    """Each channel's NRMSE at a stage, against steps 4 to 32 times shorter, on synthetic speech and then silence.

    Noise is off, since its samples depend on the rate. A `ConfigError` says that the design is refused.
    """
    design = design.model_copy(update={"noise": False, "start": "silence"})
    chip = Chip(design)
    rate_hz = chip.stages[stage].signal.rate_hz
    frame_rate_hz = rate_hz / max(round(_FRAME_S * rate_hz), 1)
    ours, rest = _output(chip, die, stage, frame_rate_hz, 1)
    slowed = {name: block for name, block in design.stages.items() if type(block) is LogCompression}
    most_steps = max(group.oversampling for current in plan(chip, stage) for group in current.groups)
    refinement = int(np.clip(_MOST_FINE_STEPS // most_steps, _LEAST_REFINEMENT, _REFINEMENT))
    if slowed:  # such a stage takes one step for several samples, and the finer run must not
        stages = design.stages | {name: _Undecimated(**dict(block)) for name, block in slowed.items()}
        chip = Chip(design.model_copy(update={"stages": stages}))
        refinement = _LEAST_REFINEMENT
    fine, _ = _output(chip, die, stage, frame_rate_hz, refinement)
    power = np.mean((fine - rest) ** 2, axis=0) + (rest / 2) ** 2 + _FLOOR_A**2
    return np.sqrt(np.mean((ours - fine) ** 2, axis=0) / power)


def _output(chip: Chip, die: int | None, stage: str, frame_rate_hz: float, refinement: int) -> tuple[Array, Value]:
    """A stage's output as (frame, channel), and its level at rest."""
    design, dies = chip.design, chip.nominal if die is None else chip.dies([die])
    hop = round(chip.stages[stage].signal.rate_hz / frame_rate_hz)
    # From the first stage on, so that a slow design need not settle in silence.
    simulator = Simulator(chip, dies, first=next(iter(chip.stages)), stage=stage, hop=hop, refinement=refinement)
    sound = np.pad(speech_like(_SOUND_S, design.sample_rate), (0, round(_SILENCE_S * design.sample_rate)))
    output = simulator.run([sound * design.microphone_v_per_full_scale], [0])[0][0]
    return output.astype(float), dies.rest[stage][0] if stage in dies.rest else 0.0


def legal_ranges(design: Design) -> dict[str, tuple[float, float]]:
    """The declared limits of every number in a design's stages, and of its conditions."""
    table = as_table(design, mode="python")
    keys = [*_CONDITIONS, *(key for name in design.stages for key in _keys(name, table[name]))]
    units = {key: unit_of(design, key) for key in keys if type_of(design, key) in (int, float)}
    return {key: (unit.low, unit.high) for key, unit in units.items()}


def _keys(key: str, value: Any) -> Iterator[str]:
    if not isinstance(value, dict | list | tuple):
        yield key
        return
    for part, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield from _keys(f"{key}.{part}", inner)


def value_at(design: Design, key: str, share: float) -> float:
    """The value a `share` of the way through a key's legal range, on a logarithmic scale if that is positive."""
    unit = unit_of(design, key)
    if unit.low > 0 and unit.symbol != "dB":
        value = float(f"{unit.low * (unit.high / unit.low) ** share:.3g}")
    else:
        value = float(f"{unit.low + share * (unit.high - unit.low):.3g}")
    value = min(max(value, unit.low), unit.high)
    return math.floor(value + 0.5) if type_of(design, key) is int else value


def random_changes(design: Design, rng: np.random.Generator, keys: Sequence[str]) -> dict[str, Any]:
    """Random values for some keys, a fifth of them at a limit, in a random process, corner and kind of bias."""
    changes: dict[str, Any] = {key: value_at(design, key, np.clip(rng.uniform(-0.125, 1.125), 0, 1)) for key in keys}
    if not design.ideal:
        conditions = {"process": ("c5", "gf180mcu"), "corner": ("typical", "slow", "fast"), "bias": ("ptat", "fixed")}
        changes |= {key: str(rng.choice(choices)) for key, choices in conditions.items()}
    return changes
