"""One die's manufacturing variation: a draw per device, fixed by (seed, die, device path)."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from analogfe.blocks import Capacitor, Device, Fet
from analogfe.blocks.devices import Array, Value
from analogfe.design.graph import Stage
from analogfe.process import Process


class Draws:
    """The variation of some dies. Without any, it is the nominal die's: none."""

    def __init__(self, process: Process, dies: Sequence[int] = (), seed: int = 0, chip_wide: bool = True) -> None:
        self.process, self.dies, self.seed, self.chip_wide = process, tuple(dies), seed, chip_wide
        self._chip = cache(self._whole_chip)

    def values(self, stage: Stage, devices: Sequence[Device], drawn: Mapping[str, Value]) -> dict[str, Value]:
        """Each device's threshold offset, capacitance or current on each die and channel, given its `drawn` value."""
        return {device.name: self._value(stage, device, drawn[device.name]) for device in devices}

    def _value(self, stage: Stage, device: Device, drawn: Value) -> Value:
        figures = self.process.variation
        if not self.dies or figures is None:
            return drawn
        if isinstance(device, Fet):
            pelgrom_v_m = figures.avt_n_v_m if device.polarity == "n" else figures.avt_p_v_m
            sigma = pelgrom_v_m / np.sqrt(device.size.width * device.size.length * device.copies)
            shift = figures.chip_threshold_v * self._chip(f"threshold_{device.polarity}")
            return shift + sigma * self._local(stage, device)
        if isinstance(device, Capacitor):
            sigma = figures.capacitor_match_m / np.sqrt(drawn / self.process.capacitor_f_per_m2)
            shift = figures.chip_capacitance * self._chip("capacitance")
            return drawn * np.exp(shift + sigma * self._local(stage, device))
        return drawn * np.exp(figures.chip_bias * self._chip("bias"))

    def _whole_chip(self, what: str) -> Array:
        return self._normal(f"chip:{what}", 1) * self.chip_wide

    def _local(self, stage: Stage, device: Device) -> Value:
        count = 1 if device.shared else stage.signal.channels
        return self._normal(f"{stage.name}/{device.name}", count) if stage.block.mismatch else 0.0

    def _normal(self, path: str, count: int) -> Array:
        keys = (hashlib.blake2b(f"{self.seed}/{die}/{path}".encode(), digest_size=16).digest() for die in self.dies)
        return np.stack([np.random.default_rng(int.from_bytes(key)).standard_normal(count) for key in keys])
