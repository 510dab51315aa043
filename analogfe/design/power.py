"""Power and area, from the device lists and their operating points."""

import numpy as np

from analogfe.blocks import SINK, Capacitor, Device, Fet, Reference
from analogfe.design.chip import Chip, Dies

# Assumed layout of a trim DAC, in squares of the process's shortest usable length.
_DAC_UNIT_SQUARES = 4
_DAC_BIT_SQUARES = 60  # a switch and its stored bit


def stage_w(chip: Chip, dies: Dies, name: str) -> np.ndarray:
    """What each channel of a stage draws at rest, without its bias, as (dies, channels)."""
    sunk_a = dies.rest[name] if chip.stages[name].signal.port is SINK else 0.0
    return (dies.cells[name].drawn_a("vdd") + sunk_a) * chip.process.supply_v


def bias_w(chip: Chip, dies: Dies, name: str, channels: list[int] | slice = slice(None)) -> np.ndarray:
    """What a stage's bias branches draw on each die. A trim DAC steers current, so it draws its full scale."""
    cell = dies.cells[name]
    total_a = np.zeros(cell.shape[0])
    for device in chip.devices[name]:
        if isinstance(device, Reference):
            amps = np.broadcast_to(cell.values[device.name], cell.shape)
            if device.trim.bits:
                amps = amps / dies.trims[name][device.name] * (1 + device.trim.range - device.trim.step)
            total_a += amps[:, 0] if device.shared else amps[:, channels].sum(axis=1)
    return total_a * chip.process.supply_v


def power_w(chip: Chip) -> dict[str, float]:
    """The nominal die's power at rest: the total, each circuit stage, and all their bias."""
    rows = {name: float(stage_w(chip, chip.nominal, name).sum()) for name in chip.devices}
    rows["bias"] = sum(float(bias_w(chip, chip.nominal, name)[0]) for name in chip.devices)
    return {"total": sum(rows.values()), **rows}


def estimated_w(chip: Chip) -> dict[str, float]:
    """The parts of the system that have no netlist: blocks with a figure of merit, then rails and references."""
    supply_v = chip.process.supply_v
    rows = {name: stage.block.estimated_w(stage.signal, supply_v) for name, stage in chip.stages.items()}
    rows = {name: watts for name, watts in rows.items() if watts}
    return rows | {"overhead": chip.design.budget.overhead * (power_w(chip)["total"] + sum(rows.values()))}


def system_power_w(chip: Chip) -> float:
    """Circuit stages, bias and estimated parts together."""
    return power_w(chip)["total"] + sum(estimated_w(chip).values())


def area_m2(chip: Chip) -> dict[str, float]:
    """Gates, diffusions, capacitors and trim DACs, without wiring or spacing; in the rows of `power_w`."""
    rows = dict.fromkeys([*chip.devices, "bias"], 0.0)
    for name, devices in chip.devices.items():
        for device in devices:
            count = 1 if device.shared else chip.stages[name].signal.channels
            rows["bias" if device.bias else name] += count * _device_m2(chip, device)
    return {"total": sum(rows.values()), **rows}


def _device_m2(chip: Chip, device: Device) -> float:
    process = chip.process
    if isinstance(device, Fet):
        return device.copies * device.size.width * (device.size.length + 2 * process.diffusion_m)
    if isinstance(device, Capacitor):
        return float(np.mean(device.farads)) / process.capacitor_f_per_m2
    bits = device.trim.bits
    return ((2**bits - 1) * _DAC_UNIT_SQUARES + bits * _DAC_BIT_SQUARES) * process.min_length_m**2
