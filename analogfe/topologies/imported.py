"""A user's netlist as a device list. Its names are replaced by ones that are safe in a deck."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from analogfe.circuit import Capacitor, Device, Fet, Reference, Resistor, Signal, Size, Value, VoltageSource
from analogfe.circuit.devices import Diffusion, KitPart
from analogfe.errors import ConfigError
from analogfe.process import Process
from analogfe.process.description import within
from analogfe.process.junctions import STANDARD_DIFFUSIONS_ONLY
from analogfe.spice.flattening import GROUND, Element
from analogfe.spice.lines import at
from analogfe.topologies.base import Topology
from analogfe.topologies.extracted import STRAY_F, floating_nets, with_strays_merged, without_wires
from analogfe.units import render

MOST_TRANSISTORS = 1000
MOST_NETS = 300  # the solver's matrices are dense
PORT_NETS = ("in", "in2", "out")

# The largest size of each plain element's value. More is a mistake, such as `5aF`, which SPICE reads as 5 F.
_LARGEST = {"c": (1e-3, "F"), "r": (1e18, "Ω"), "i": (0.1, "A"), "v": (100.0, "V")}
_NEUTRAL = {"dtemp": 0.0, "par": 1.0, "delvto": 0.0, "ng": 1.0}  # a transistor may have these, at these values
_LARGEST_DIFFUSION = {1: 0.1, 2: 1e-7}  # a perimeter in m, and an area in m²
_LONGEST_NAME = 40


@dataclass(frozen=True, eq=False)
class ImportedCircuit(Topology[Any]):
    """The devices of one channel, as a netlist gave them."""

    listed: tuple[Device, ...]

    @property
    def advice(self) -> str:
        return "A wiring mistake looks the same: check `pins`, each source's direction and each loop's sign"

    def devices(self, signal: Signal) -> list[Device]:
        return list(self.listed)


def imported_devices(
    elements: Sequence[Element], pins: Mapping[str, str], held: set[str], process: Process, scale_m: float | None
) -> tuple[Device, ...]:
    """Devices for the elements of a netlist.

    `pins` renames some of its nets to ports and rails, of which those in `held` have their voltage set from outside.
    `scale_m` is the netlist's own unit of length, if it states one.
    """
    nets, names = _SafeNames("n_", {GROUND: "0", **pins}), _SafeNames("", {})
    devices: list[Device] = []
    places: dict[str, str] = {}
    for element in elements:
        with at(element.place):
            made = _devices(element, names, [nets.of(net) for net in element.nets], process, scale_m)
        devices += made
        places |= {device.name: element.place for device in made}
    devices = without_wires(devices, {*held, *PORT_NETS}, places)
    devices = [_drawing_on_the_supply(device, held - set(PORT_NETS)) for device in devices]
    for net, device in floating_nets(devices, held):
        raise ConfigError(
            f"{places[device.name]}: no direct current can reach the net {nets.original(net)}, so nothing sets its "
            "voltage. Connect it, or check what `pins` gives it"
        )
    devices = with_strays_merged(devices, held)
    _check_size(devices)
    return tuple(devices)


class _SafeNames:
    """Gives each of a user's names one of its own, made of a prefix, letters, digits and `_`."""

    def __init__(self, prefix: str, fixed: Mapping[str, str]) -> None:
        self._prefix, self._safe, self._taken = prefix, dict(fixed), set(fixed.values())

    def of(self, name: str) -> str:
        if name not in self._safe:
            safe = self._prefix + "_".join(re.findall("[a-z0-9]+", name))[:_LONGEST_NAME]
            while safe in self._taken:
                safe += f"_{len(self._taken)}"
            self._safe[name] = safe
            self._taken.add(safe)
        return self._safe[name]

    def original(self, safe: str) -> str:
        return next(name for name in self._safe if self._safe[name] == safe).replace(" ", ".")


def _devices(
    element: Element, names: _SafeNames, nets: list[str], process: Process, scale_m: float | None
) -> list[Device]:
    name = names.of(element.name)
    if element.kind != "device":
        return [_plain(element, name, *nets)]
    if process.passive(element.model):
        return _kit_passive(element, names, nets, process, scale_m)
    return [_transistor(element, name, nets, process, scale_m)]


def _plain(element: Element, name: str, first: str, second: str) -> Device:
    value, (largest, unit) = element.value, _LARGEST[element.kind]
    if (size := np.max(np.abs(value))) > largest:
        raise ConfigError(
            f"its value is {size:g} {unit}, which is too large. Check its prefix, here and in the design's "
            "`parameters`. SPICE has no atto"
        )
    # Extractors correct one stray capacitance with another that is negative.
    if element.kind in "rc" and np.min(value) < (-STRAY_F if element.kind == "c" else 0):
        raise ConfigError(f"its value is {render(np.min(value), unit)}, but it cannot be negative")
    if element.kind in "rc" and np.ndim(value) and np.min(value) <= 0:
        raise ConfigError("its value must be above 0 in every channel")
    match element.kind:
        case "c":
            farads = value * element.copies
            return Capacitor(name, first, second, farads, stray=not np.ndim(farads) and farads < STRAY_F)
        case "r":
            return Resistor(name, first, second, value / element.copies)
        case "v":
            return VoltageSource(name, first, second, value)
    if np.max(value) <= 0:
        first, second, value = second, first, abs(value)
    if np.min(value) < 0:
        raise ConfigError("its current must flow the same way in every channel")
    return Reference(name, first, second, value * element.copies, bias=False)


def _drawing_on_the_supply(device: Device, rails: set[str]) -> Device:
    """An ideal current is the same from any rail. From the supply or into ground, its power is counted."""
    if not isinstance(device, Reference):
        return device
    source, sink = device.nets
    return device.rewired(device.name, ("vdd" if source in rails else source, "0" if sink in rails else sink))


def _transistor(element: Element, name: str, nets: list[str], process: Process, scale_m: float | None) -> Fet:
    flavour, given = process.required_flavour(element.model), dict(element.parameters)
    if len(nets) != 4:
        raise ConfigError(f"a transistor needs 4 nets (drain, gate, source and bulk), not {len(nets)}")
    if not {"w", "l"} <= set(given):
        raise ConfigError("a transistor needs both `w` and `l`")
    width, length, fingers = given.pop("w"), given.pop("l"), given.pop("nf", 1.0)
    for key, value in given.items():
        if key not in _NEUTRAL or np.any(value != _NEUTRAL[key]):
            raise ConfigError(f"a transistor's `{key}` is not read. Give it only w, l, m, nf and its diffusions")
    if np.min(fingers) < 1 or np.any(fingers % 1):
        raise ConfigError(f"nf is {np.min(fingers):g}, but it must be a whole number from 1 up")
    scale_m = scale_m or flavour.scale_m
    sizes_m = {"width": width / fingers * scale_m, "length": length * scale_m}
    limits_m = (flavour.min_width_m, flavour.max_width_m), (flavour.min_length_m, flavour.max_length_m)
    for (what, size_m), (low_m, high_m) in zip(sizes_m.items(), limits_m, strict=True):
        if np.ptp(size_m) > 1e-9 * np.max(np.abs(size_m)):
            raise ConfigError(f"a transistor's {what} cannot differ between channels. Vary its `m` instead")
        sizes_m[what] = size_m = float(f"{np.max(size_m):.9g}")
        if not within(size_m, low_m, high_m):
            found, low, high = (render(value, "m", digits=4) for value in (size_m, low_m, high_m))
            whose = "each finger's" if what == "width" and np.max(fingers) > 1 else "the transistor's"
            raise ConfigError(
                f"{whose} {what} is {found}, but {process.name} covers {low} to {high} for {flavour.model}"
            )
    drain, gate, source, bulk = nets
    kind = "" if flavour.kind == flavour.polarity else flavour.kind
    copies, size = element.copies * fingers, Size.model_validate(sizes_m)
    fet = Fet(name, flavour.polarity, drain, gate, source, size, copies, bulk=bulk, flavour=kind)
    return _with_diffusions(fet, element.diffusions, fingers, scale_m, process) if element.diffusions else fet


def _with_diffusions(fet: Fet, given: Mapping[str, Value], fingers: Value, scale_m: float, process: Process) -> Fet:
    """Each finger takes an equal share of the areas and perimeters that a netlist gives. The others stay as usual."""
    if not process.has_junction_tables:
        raise ConfigError(STANDARD_DIFFUSIONS_ONLY)

    def size(key: str, usual: float, dimensions: int) -> float:
        if key not in given:
            return usual
        sizes = given[key] / fingers * scale_m**dimensions
        if np.min(sizes) < 0 or np.max(sizes) > _LARGEST_DIFFUSION[dimensions]:
            unit = "m²" if dimensions == 2 else "m"
            raise ConfigError(
                f"`{key}` is {np.mean(sizes):g} {unit} a finger, which no diffusion has. Check its prefix"
            )
        return float(np.mean(sizes))

    drain, source = (
        Diffusion(size(f"a{end}", usual.area_m2, 2), size(f"p{end}", usual.perimeter_m, 1))
        for end, usual in zip("ds", fet.diffusions_in(process), strict=True)
    )
    return replace(fet, diffusions=(drain, source))


def _kit_passive(
    element: Element, names: _SafeNames, nets: list[str], process: Process, scale_m: float | None
) -> list[Device]:
    passive, name, copies = process.passive(element.model), names.of(element.name), element.copies
    assert passive
    if len(nets) != passive.pins:
        raise ConfigError(f"{passive.model} has {passive.pins} pins, not {len(nets)}")
    rescale = (scale_m or passive.scale_m) / passive.scale_m
    given = {
        key: value * (rescale if key in passive.size_parameters else 1) for key, value in element.parameters.items()
    }
    part = KitPart(passive.model, given, passive.area_m2(given) * copies)
    devices: list[Device] = [
        Capacitor(name, nets[0], nets[1], passive.value(given) * copies, part=part)
        if passive.kind == "capacitor"
        else Resistor(name, nets[0], nets[1], passive.value(given) / copies, part=part)
    ]
    half_f: Value = passive.substrate_f(given) * copies / 2
    for end, net in enumerate(nets[:2]) if passive.pins == 3 else ():
        devices.append(Capacitor(names.of(f"{element.name} end{end}"), net, nets[2], half_f, stray=True))
    return devices


def _check_size(devices: list[Device]) -> None:
    transistors = sum(isinstance(device, Fet) for device in devices)
    if not transistors:
        raise ConfigError("the subcircuit has no transistor")
    nets = len({net for device in devices for net in device.nets})
    for count, limit, what in (transistors, MOST_TRANSISTORS, "transistors"), (nets, MOST_NETS, "nets"):
        if count > limit:
            raise ConfigError(f"the subcircuit has {count:,} {what}; the limit is {limit:,}. Split it into stages")
