"""One die's manufacturing variation: a draw per device, fixed by (seed, die, device path)."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from analogfe.circuit import Array, Capacitor, Device, Fet, Value
from analogfe.design.graph import Stage
from analogfe.process import Technology


class Draws:
    """How some dies of one corner depart from what was drawn. Without any dies, only the corner's shift is left."""

    def __init__(self, technology: Technology, dies: Sequence[int] = (), seed: int = 0, chip_wide: bool = True) -> None:
        self.technology, self.dies, self.seed, self.chip_wide = technology, tuple(dies), seed, chip_wide
        self._chip = cache(self._whole_chip)

    def values(self, stage: Stage, devices: Sequence[Device], drawn: Mapping[str, Value]) -> dict[str, Value]:
        """Each device's threshold offset, capacitance or current on each die and channel, given its `drawn` value."""
        values = {device.name: self._varied(stage, device, drawn[device.name]) for device in devices}
        capacitors = (device.name for device in devices if isinstance(device, Capacitor))
        return values | {name: values[name] * self.technology.capacitor_factor for name in capacitors}

    def _varied(self, stage: Stage, device: Device, drawn: Value) -> Value:
        process = self.technology.process
        figures = process.variation
        if not self.dies or figures is None:
            return drawn
        if isinstance(device, Fet):
            pelgrom_v_m = figures.avt_n_v_m if device.polarity == "n" else figures.avt_p_v_m
            sigma = pelgrom_v_m / np.sqrt(device.size.width * device.size.length * device.copies)
            shift = figures.chip_threshold_v * self._chip(f"threshold_{device.polarity}")
            return shift + sigma * self._local(stage, device)
        if isinstance(device, Capacitor):
            sigma = figures.capacitor_match_m / np.sqrt(drawn / process.capacitor_f_per_m2)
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
