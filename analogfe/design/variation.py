"""One die's manufacturing variation: a draw per device, fixed by (seed, die, device path)."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from analogfe.circuit import Array, Capacitor, Device, Fet, Resistor, Value, VoltageSource
from analogfe.design.graph import Stage
from analogfe.process import Process, Technology

# Assumed for a kit's resistors, as no process states them.
_RESISTOR_MATCH_M = 2e-8  # one resistor: σ(ΔR/R) = A / √area, here 2 % µm
_CHIP_RESISTANCE = 0.05  # relative, and shared by a whole chip's resistors of one kind


def assumed_for(process: Process, devices: Sequence[Device]) -> tuple[str, ...]:
    """What is assumed of a process, other than of the flavours that are not among these devices, and of the devices."""
    used = {device.kind for device in devices if isinstance(device, Fet)}
    unused = [flavour.model for flavour in process.flavours if flavour.kind not in used]
    found = [words for words in process.assumed if words.rpartition(" ")[2] not in unused]
    for device in devices:
        if isinstance(device, Resistor) and device.part:
            found.append("resistor matching and chip-to-chip spread")
        elif isinstance(device, Resistor) and not device.stray:
            found.append("plain resistors without area or variation")
        elif isinstance(device, VoltageSource):
            found.append("DC voltage sources without area or variation")
    return tuple(dict.fromkeys(found))


def _is_ideal(device: Device) -> bool:
    """Whether it is the same on every die and in every corner."""
    if isinstance(device, Resistor):
        return not device.part
    return isinstance(device, VoltageSource) or (isinstance(device, Capacitor) and device.stray)


class Draws:
    """How some dies of one corner depart from what was drawn. Without any dies, only the corner's shift is left."""

    def __init__(self, technology: Technology, dies: Sequence[int] = (), seed: int = 0, chip_wide: bool = True) -> None:
        self.technology, self.dies, self.seed, self.chip_wide = technology, tuple(dies), seed, chip_wide
        self._chip = cache(self._whole_chip)

    def values(self, stage: Stage, devices: Sequence[Device], drawn: Mapping[str, Value]) -> dict[str, Value]:
        """Each device's threshold offset or other value on each die and channel, given its `drawn` value."""
        values = {device.name: self._varied(stage, device, drawn[device.name]) for device in devices}
        passives = (device for device in devices if isinstance(device, Capacitor | Resistor))
        return values | {device.name: values[device.name] * self._corner_factor(device) for device in passives}

    def _corner_factor(self, device: Capacitor | Resistor) -> Value:
        if device.part:
            return self.technology.passive_factor(device.part.model, device.part.parameters)
        return 1.0 if _is_ideal(device) else self.technology.capacitor_factor

    def _varied(self, stage: Stage, device: Device, drawn: Value) -> Value:
        process = self.technology.process
        figures = process.variation
        if not self.dies or figures is None or _is_ideal(device):
            return drawn
        if isinstance(device, Fet):
            pelgrom_v_m = process.required_flavour(device.kind).avt_v_m
            sigma = pelgrom_v_m / np.sqrt(device.size.width * device.size.length * device.copies)
            shift = figures.chip_threshold_v * self._chip(f"threshold_{device.polarity}")
            return shift + sigma * self._local(stage, device)
        if isinstance(device, Capacitor):
            area_m2 = device.part.area_m2 if device.part else drawn / process.capacitor_f_per_m2
            sigma = figures.capacitor_match_m / np.sqrt(area_m2)
            shift = figures.chip_capacitance * self._chip("capacitance")
            return drawn * np.exp(shift + sigma * self._local(stage, device))
        if isinstance(device, Resistor) and device.part:
            sigma = _RESISTOR_MATCH_M / np.sqrt(device.part.area_m2)
            shift = _CHIP_RESISTANCE * self._chip(f"resistance_{device.part.model}")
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
