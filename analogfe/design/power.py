"""Power and area, from the device lists and their operating points."""

from typing import NamedTuple

import numpy as np

from analogfe.circuit import Capacitor, Device, Fet, Reference, Resistor
from analogfe.design.chip import Chip, Dies
from analogfe.design.deliveries import deliveries

# Assumed layout of a trim DAC, in squares of the process's shortest usable length.
_DAC_UNIT_SQUARES = 4
_DAC_BIT_SQUARES = 60  # a switch and its stored bit
_DROPOUT_V = 0.1  # what a linear regulator needs between the cell and the supply (assumed)
_YEAR_S = 365.25 * 86400


class Costs(NamedTuple):
    """Analog power, system power and area; each is None for a design that is not a circuit."""

    power_w: float | None = None
    system_power_w: float | None = None
    area_m2: float | None = None

    @classmethod
    def of(cls, chip: Chip) -> "Costs":
        return cls(power_w(chip)["total"], system_power_w(chip), area_m2(chip)["total"]) if chip.devices else cls()


class Battery(NamedTuple):
    """What a cell feeds, in watts, and how long it lasts. `boosted` is whether the supply must be stepped up."""

    microphone_w: float
    regulator_w: float
    total_w: float
    life_s: float
    boosted: bool
    ends_at_shelf_life: bool


class Consumption(NamedTuple):
    """Means over `seconds` of audio in some `clips`, on the nominal die and with noise.

    `power_w` has the rows of the power at rest. `events_per_s` is over all channels of each stage that gives events,
    and `energy_per_event_j` is all that such a stage draws, without its bias, over its events.
    """

    clips: int
    seconds: float
    power_w: dict[str, float]
    events_per_s: dict[str, float]
    energy_per_event_j: dict[str, float]


def stage_w(chip: Chip, dies: Dies, name: str) -> np.ndarray:
    """What each channel of a stage draws at rest, without its bias, as (dies, channels)."""
    output_a = chip.terminal(name).supply_a(dies.rest[name])
    return (dies.cells[name].drawn_a("vdd") + output_a + deliveries(chip, dies, name).total_a) * chip.process.supply_v


def bias_w(chip: Chip, dies: Dies, name: str, channels: list[int] | slice = slice(None)) -> np.ndarray:
    """What a stage's bias branches draw on each die. A trim DAC steers current, so it draws its full scale."""
    cell = dies.cells[name]
    total_a = np.zeros(cell.shape[0])
    for device in chip.devices[name]:
        if isinstance(device, Reference) and device.bias:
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


def uncounted(chip: Chip) -> list[str]:
    """The stages that have neither transistors nor an estimate, and so are missing from every total."""
    counted = {*chip.devices, *estimated_w(chip)}
    return [name for name in chip.stages if name not in counted]


def battery(chip: Chip) -> Battery:
    """The system and its microphone on a cell: through a linear regulator where that can work, else a boost one."""
    assumed, system_w = chip.design.budget, system_power_w(chip)
    cell_v, supply_v = assumed.battery_voltage, chip.process.supply_v
    boosted = supply_v + _DROPOUT_V > cell_v
    chip_a = system_w / assumed.boost_efficiency / cell_v if boosted else system_w / supply_v
    load_a, charge_c = chip_a + assumed.regulator + assumed.microphone, 3600 * assumed.battery
    until_empty_s = charge_c / (load_a + charge_c * assumed.self_discharge / _YEAR_S)
    return Battery(
        microphone_w=assumed.microphone * cell_v,
        regulator_w=(chip_a + assumed.regulator) * cell_v - system_w,
        total_w=load_a * cell_v,
        life_s=min(until_empty_s, assumed.shelf_life * _YEAR_S),
        boosted=boosted,
        ends_at_shelf_life=until_empty_s > assumed.shelf_life * _YEAR_S,
    )


def area_m2(chip: Chip) -> dict[str, float]:
    """Transistors, capacitors, a kit's resistors and trim DACs, without wiring or spacing; in the rows of `power_w`."""
    rows = dict.fromkeys([*chip.devices, "bias"], 0.0)
    for name, devices in chip.devices.items():
        for device in devices:
            count = 1 if device.shared else chip.stages[name].signal.channels
            rows["bias" if device.bias else name] += count * _device_m2(chip, device)
    return {"total": sum(rows.values()), **rows}


def _device_m2(chip: Chip, device: Device) -> float:
    process = chip.process
    if isinstance(device, Fet):
        drain, source = device.diffusions_in(process)
        return float(np.mean(device.copies)) * (device.size.width * device.size.length + drain.area_m2 + source.area_m2)
    if isinstance(device, Capacitor | Resistor) and device.part:
        return float(np.mean(device.part.area_m2))
    if isinstance(device, Capacitor) and not device.stray:
        return float(np.mean(device.farads)) / process.capacitor_f_per_m2
    if not isinstance(device, Reference):
        return 0.0
    bits = device.trim.bits
    return ((2**bits - 1) * _DAC_UNIT_SQUARES + bits * _DAC_BIT_SQUARES) * process.min_length_m**2
