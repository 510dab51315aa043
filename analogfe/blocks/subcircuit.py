"""A stage that is a subcircuit in the user's own SPICE file."""

import os
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, FieldSerializationInfo, PlainValidator, ValidationInfo, field_serializer, field_validator

from analogfe.behaviours import Behaviour
from analogfe.behaviours.measured import MeasuredBandpass, MeasuredLowpass
from analogfe.behaviours.saturation import WIDE
from analogfe.blocks.base import BaseBlock, Parts, Placement, register
from analogfe.blocks.channel_values import ChannelValues, ParameterUnit, by_channel, read_values, written
from analogfe.circuit import CURRENT, EVENTS, SINK, VOLTAGE, Array, Cell, Device, Port, Signal, rails
from analogfe.errors import ConfigError, unknown
from analogfe.process import Process
from analogfe.spice.flattening import GROUNDS, Element, flatten, top_scope
from analogfe.spice.lines import at
from analogfe.spice.netlists import SpiceFile, read_spice_file, some_of
from analogfe.spice.parameters import offered
from analogfe.topologies.imported import PORT_NETS, ImportedCircuit, imported_devices
from analogfe.topologies.measured import ImportedBandpass, ImportedLowpass
from analogfe.topologies.port_response import PortResponse, cell_alone, corner_hz, peak_hz
from analogfe.units import Seconds

OPEN = "open"  # what `pins` gives a pin that nothing outside connects to

_OUTPUTS = {"voltage": VOLTAGE, "current": CURRENT, "sink": SINK, "events": EVENTS}
_HERTZ = ParameterUnit("Hz", 0.1, 1e5)


def _read(file: Any) -> SpiceFile:
    if isinstance(file, SpiceFile):
        return file
    if not isinstance(file, str | os.PathLike):
        raise ValueError(f"expected the path of a SPICE file, not {file!r}")
    path = Path(os.path.expanduser(file)).absolute()  # noqa: PTH111  (Path.expanduser raises for an unknown user)
    if (readable := str(path).encode(errors="replace").decode()) != str(path):
        raise ValueError(f"'{readable}' is not UTF-8, so no result could record it. Rename the file")
    return read_spice_file(path)


@dataclass(frozen=True)
class WithoutStep(Behaviour[Any]):
    """What is known of a circuit that only the transistor engine runs."""

    settling_s: float
    gain: float  # its largest for small signals, or 1 if that is more
    swing_v: float

    def largest_output(self, figures: Any, input_level: float) -> float:
        return min(self.gain * input_level, self.swing_v)

    def settle_s(self, signal: Signal) -> float:
        return self.settling_s


@register
class Subcircuit(BaseBlock):
    """A subcircuit in a SPICE file, whose transistors name the process's devices."""

    kind = "subcircuit"
    takes = (VOLTAGE, CURRENT)

    file: Annotated[SpiceFile, PlainValidator(_read)] = Field(description="a SPICE file")
    name: str = Field("", validate_default=True, description="the subcircuit; needed if the file has several")
    pins: dict[str, str] = Field({}, description="each pin's port or rail: in, in2, out, vdd, 0, ref, ..., or open")
    output_kind: Literal["voltage", "current", "sink", "events"] = Field(
        "voltage", alias="output", description="voltage, current (flowing out), sink (flowing in) or events"
    )
    parameters: dict[str, Any] = Field({}, description="one value, a list, or a range LOW..HIGH over the channels")
    behaviour: Literal["none", "bandpass", "lowpass"] = Field(
        "none", description="bandpass or lowpass, to run on the fast engine; none for the transistor engine"
    )
    frequency: Any = Field(None, description="each channel's, if not the peak of its small-signal gain")
    settle: Seconds = Field(0.05, description="how long it takes to forget its start, without a behaviour")

    def __hash__(self) -> int:
        return hash((self.file, self.name, frozenset(self.parameters.items())))

    @field_validator("name")
    @classmethod
    def _defined(cls, name: str, info: ValidationInfo) -> str:
        return info.data["file"].subcircuit(name.lower()).name if "file" in info.data else name

    @field_validator("pins", mode="before")
    @classmethod
    def _in_lower_case(cls, pins: Any) -> Any:
        if not isinstance(pins, dict):
            return pins
        nets = {str(pin).lower(): str(net).strip().lower() for pin, net in pins.items()}
        return {pin: "0" if net in GROUNDS else net for pin, net in nets.items()}

    @field_validator("parameters")
    @classmethod
    def _offered(cls, given: dict[str, Any], info: ValidationInfo) -> dict[str, ChannelValues]:
        if "name" not in info.data or "file" not in info.data:
            return {}
        known, values = offered(info.data["file"], info.data["name"]), {}
        for key, value in ((key.lower(), value) for key, value in given.items() if value is not None):
            if key not in known:
                raise ValueError(unknown("parameter", key, known or ["none"]))
            try:
                values[key] = read_values(value, ParameterUnit(known[key].unit))
            except ValueError as error:
                raise ValueError(f"{key}: {error}") from None
        return values

    @field_validator("frequency")
    @classmethod
    def _in_hertz(cls, given: Any) -> ChannelValues | None:
        return None if given is None else read_values(given, _HERTZ)

    @field_serializer("file")
    def _path(self, file: SpiceFile) -> str:
        return str(file.path)

    @field_serializer("frequency")
    def _written_frequency(self, values: ChannelValues | None, info: FieldSerializationInfo) -> Any:
        return None if values is None else written(values, _HERTZ, info.mode_is_json())

    @field_serializer("parameters")
    def _every_parameter(self, values: dict[str, ChannelValues], info: FieldSerializationInfo) -> dict[str, Any]:
        """Those left to the file are keys too. As text they are None, so that they go on following the file."""
        as_text = info.mode_is_json()
        table = {key: None if as_text else self._default(key) for key in offered(self.file, self.name)}
        return table | {key: written(value, self._unit(key), as_text) for key, value in values.items()}

    def _default(self, key: str) -> float | None:
        same = {name: value for name, value in self.parameters.items() if isinstance(value, float)}
        with suppress(ConfigError):
            return float(top_scope(self.file, self.file.subcircuit(self.name), same).number(key))
        return None

    def _unit(self, parameter: str) -> ParameterUnit:
        return ParameterUnit(offered(self.file, self.name)[parameter].unit)

    def unit_at(self, key: list[str]) -> ParameterUnit | None:
        """The unit at the parts of a dotted key, for the keys whose type does not tell it."""
        match key:
            case ["frequency", *_]:
                return _HERTZ
            case ["parameters", parameter, *_] if parameter in offered(self.file, self.name):
                return self._unit(parameter)
        return None

    def why_idle(self, key: str) -> str | None:
        """Why no value of one of its dotted keys can matter, or None."""
        match key.split("."):
            case ["parameters", parameter, *_] if not offered(self.file, self.name)[parameter].is_used:
                return f"no element of {self.name} reads it"
            case ["settle"] if self.behaviour != "none":
                return "a behaviour knows how long it takes to settle"
        return None

    def build(self, place: Placement) -> Parts:
        source, port = place.source, self._port
        differs = any(not isinstance(value, float) for value in self.parameters.values())
        fans_out = differs and source.channels == 1 and place.channels > 1
        if fans_out and source.port != VOLTAGE:
            raise ConfigError(
                "its channels cannot share one current. Fan out in an earlier stage, which takes a voltage"
            )
        if self.behaviour != "none" and (source.port, port, self._inputs) != (VOLTAGE, VOLTAGE, ("in",)):
            raise ConfigError(f"the {self.behaviour} behaviour takes one voltage and gives a voltage")
        channels = place.channels if fans_out else source.channels
        # The channels of a bank keep their frequencies through a stage that is not known to filter.
        seeks_frequency = self.frequency is None and source.port == VOLTAGE and source.channels == 1
        behaviour, topology, own_hz = _built(self, place.process(), source.port, channels, seeks_frequency)
        inherited_hz = np.broadcast_to(source.frequency_hz, channels)
        frequency_hz = np.where(np.isfinite(own_hz), own_hz, inherited_hz)
        if self.frequency is not None:
            frequency_hz = by_channel("frequency", self.frequency, channels) * np.ones(channels)
        elif self.behaviour == "lowpass" and not fans_out:
            frequency_hz = np.array(inherited_hz)
        return Parts(
            Signal(port, frequency_hz, source.rate_hz, (0,) * channels if fans_out else None), behaviour, topology
        )

    @property
    def _port(self) -> Port:
        return _OUTPUTS[self.output_kind]

    @property
    def _inputs(self) -> tuple[str, ...]:
        if len(self.input) > 2:
            raise ConfigError(f"it has {len(self.input)} inputs, but a subcircuit takes at most 2")
        return ("in", "in2")[: max(len(self.input), 1)]

    def _devices(self, process: Process, source: Port, channels: int) -> tuple[Device, ...]:
        given = {key: by_channel(f"parameters.{key}", value, channels) for key, value in self.parameters.items()}
        elements = flatten(self.file, self.name, given, process.device_names)
        # Only bias branches may draw on `vbias`, since its current is counted from their references.
        fixed = [rail for rail in rails(process.at()) if rail != "vbias"]
        self._check_pins(elements, fixed)
        held = {
            *fixed,
            *(self._inputs if source == VOLTAGE else ()),
            *(["out"] if self._port.held_at else ()),
        }
        scale_m = None
        if scale := self.file.scale:
            with at(scale.place):
                scale_m = top_scope(self.file, self.file.top, {}).number(scale.text)
        pins = {pin: net for pin, net in self.pins.items() if net != OPEN}
        devices = imported_devices(elements, pins, held, process, scale_m)
        used = {net for device in devices for net in device.nets}
        for net in (net for net in (*self._inputs, "out") if net not in used):
            raise ConfigError(f"pins: no device of {self.name} is on the pin that is given as '{net}'")
        return devices

    def _check_pins(self, elements: list[Element], rail_names: list[str]) -> None:
        used = {net for element in elements for net in element.nets}
        outer = [*self.file.subcircuit(self.name).pins, *sorted(used & self.file.global_nets)]
        targets = [*PORT_NETS, *rail_names, OPEN]
        for pin, net in self.pins.items():
            if pin not in used and pin not in outer and pin not in GROUNDS:
                raise ConfigError(f"pins: {unknown('pin', pin, outer or ['none'])}")
            if net not in targets:
                advice = "For a bias, put a DC source in a subcircuit around this one"
                raise ConfigError(f"pins.{pin}: {unknown('port or rail', net, targets)} {advice}")
            if pin in GROUNDS and net != "0":
                raise ConfigError(f'pins.{pin}: SPICE always takes this net for ground, so it can only be "0"')
        if missing := [pin for pin in outer if pin not in self.pins and pin not in GROUNDS]:
            raise ConfigError(
                f"pins: nothing is given for {some_of(missing)} of {self.name}. Give each one of {', '.join(targets)}"
            )
        for net in (net for net in (*self._inputs, "out") if net not in self.pins.values()):
            raise ConfigError(f"pins: no pin is given as '{net}'")
        if "in2" in self.pins.values() and "in2" not in self._inputs:
            raise ConfigError("pins: a pin is given as 'in2', so `input` must name two stages")


@lru_cache(maxsize=64)  # a design is wired several times between its file and its chip
def _built(
    block: Subcircuit, process: Process, source: Port, channels: int, seeks_frequency: bool
) -> tuple[Behaviour[Any], ImportedCircuit, Array]:
    """A block's behaviour and circuit, and each channel's own frequency, which is NaN where it has none."""
    devices = block._devices(process, source, channels)

    def alone() -> Cell:
        return cell_alone(process.at(), devices, channels, block._port.held_at)

    if block.behaviour == "bandpass":
        bandpass_circuit = ImportedBandpass.of(alone())
        band = bandpass_circuit.alone
        curve = WIDE._replace(usual_range_v=float(np.median(band.range_v)))
        q = float(np.min(band.centre_hz / band.bandwidth_hz))
        bandpass = MeasuredBandpass(alone=band, q=q, curve=curve, saturation=block.saturation, parasitics=False)
        return bandpass, bandpass_circuit, band.centre_hz[0]
    if block.behaviour == "lowpass":
        lowpass_circuit = ImportedLowpass.of(alone())
        low = lowpass_circuit.alone
        return MeasuredLowpass(alone=low, **block._effects()), lowpass_circuit, low.corner_hz[0]
    own_hz, largest_gain = np.full(channels, np.nan), 1.0
    if source == VOLTAGE and (block._port == VOLTAGE or (seeks_frequency and block._port != EVENTS)):
        with suppress(ConfigError, np.linalg.LinAlgError):  # a circuit that never rests has no small-signal response
            gain = PortResponse(alone()).searched_gain()
            largest_gain = max(float(np.abs(gain).max()), 1.0)
            if seeks_frequency:
                peaks_hz = peak_hz(gain)[0]
                own_hz = np.where(np.isfinite(peaks_hz) | (channels == 1), peaks_hz, corner_hz(gain)[0])
    return WithoutStep(block.settle, largest_gain, process.supply_v / 2), ImportedCircuit(devices), own_hz
