"""Each stage's device list as SPICE subcircuits: one for a channel, and one for what the channels share."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from analogfe.circuit import Capacitor, Device, Fet, Reference, Resistor, VoltageSource, rails
from analogfe.design.chip import Chip, Dies
from analogfe.design.deliveries import is_floating_current
from analogfe.spice import spice_name, wrapped

_LETTERS = {Capacitor: "C", Resistor: "R", VoltageSource: "V"}


@dataclass(frozen=True, eq=False)
class Subcircuit:
    """The `shared` or the per-channel devices of a stage, on die number `row` of `dies`.

    What differs between channels or dies is a parameter: `i_` for a current, `code_` for its trim, `c_` for a
    capacitance, `r_` for a resistance, `v_` for a voltage, `m_` for a transistor's copies and `dv_` for its threshold
    offset. A kit's capacitors and resistors are written as plain ones, with the values that they have on the die.
    """

    chip: Chip
    dies: Dies
    row: int
    stage: str
    shared: bool

    @property
    def name(self) -> str:
        return spice_name(f"{'shared' if self.shared else 'channel'}_{self.stage}")

    @cached_property
    def devices(self) -> list[Device]:
        return [device for device in self.chip.devices[self.stage] if device.shared == self.shared]

    @cached_property
    def pins(self) -> list[str]:
        """Its ports, the nets that it has in common with the stage's other subcircuit, and its rails."""
        stage = self.chip.stages[self.stage]
        ports = [tap.net + wire for tap in stage.taps for wire in stage.source.port.wires]
        ports += [f"out{wire}" for wire in stage.signal.port.wires]
        own = dict.fromkeys(net for device in self.devices for net in device.nets)
        others = {
            net for device in self.chip.devices[self.stage] if device.shared != self.shared for net in device.nets
        }
        fixed = rails(self.chip.technology)
        common = [net for net in own if net in others and net not in fixed and net not in ports]
        if any(isinstance(device, Reference) and device.bias for device in self.devices):
            own["vbias"] = None
        inner = common + [net for net in fixed if net in own and net != "0"]
        return inner if self.shared else ports + inner

    def parameters(self, channel: int) -> dict[str, str]:
        """One channel's values."""
        return {name: f"{values[channel]:.6g}" for name, values in self._by_channel.items()}

    @cached_property
    def _by_channel(self) -> dict[str, list[float]]:
        cell, found = self.dies.cells[self.stage], {}
        for device in self.devices:
            value = cell.values[device.name]
            if isinstance(device, Reference):
                factor = self.dies.trims.get(self.stage, {}).get(device.name, 1.0)
                found[f"i_{device.name}"] = value / factor
                if device.trim.bits:
                    found[f"code_{device.name}"] = device.trim.code(factor)
            elif isinstance(device, Fet):
                if self.dies.numbers:
                    found[f"dv_{device.name}"] = value
                if np.ndim(device.copies):
                    found[f"m_{device.name}"] = device.copies
            elif np.ndim(value):
                found[f"{_LETTERS[type(device)].lower()}_{device.name}"] = value
        return {name: np.broadcast_to(value, cell.shape)[self.row].tolist() for name, value in found.items()}

    def text(self, for_noise: bool = False) -> str:
        """The definition. Its defaults, and its hints for the operating point, are those of the middle channel."""
        from analogfe.spice.circuits import SubCircuit

        cell = self.dies.cells[self.stage]
        middle = cell.shape[1] // 2
        defaults = self.parameters(middle)
        circuit = SubCircuit(self.name, *map(_node, self.pins), **defaults)
        for device in self.devices:
            self._add(circuit, device, defaults, for_noise)
        fixed = rails(self.chip.technology)
        nets = dict.fromkeys(net for device in self.devices for net in device.nets if net not in fixed)
        nets = {net: None for net in nets if cell.ties[net].root == net}  # a hint would fight a voltage source
        hinted = [net for net in nets if cell.is_free(net) and (self.shared or net not in self._shared_nets)]
        hints = " ".join(f"v({_node(net)})={cell.volts(net)[self.row, middle]:.2f}" for net in hinted)
        head, *body, end = str(circuit).splitlines()
        body = [_with_copies(line, defaults) for line in body]
        if hints:
            body.append(f".nodeset {hints}")
        return wrapped([head, *body, end])

    @cached_property
    def _shared_nets(self) -> set[str]:
        return {net for device in self.chip.devices[self.stage] if device.shared for net in device.nets}

    def _add(self, circuit: Any, device: Device, parameters: dict[str, str], for_noise: bool) -> None:
        name, nodes = spice_name(device.name), [_node(net) for net in device.nets]
        if isinstance(device, Fet):
            if name in (fet for fet, _ in self.chip.stages[self.stage].topology.sensed.values()):
                circuit.V(f"sense_{name}", nodes[0], f"{name}_drain", 0)
                nodes[0] = f"{name}_drain"
            offset = f"dv_{name}" if f"dv_{name}" in parameters else 0.0
            size = device.size.width, device.size.length
            copies = 1 if f"m_{name}" in parameters else device.copies
            self.chip.process.add_transistor(
                circuit,
                name,
                nodes,
                device.kind,
                *size,
                m=copies,
                offset_v=offset,
                for_noise=for_noise,
                diffusions=_diffusion_sizes(device),
            )
        elif not isinstance(device, Reference):
            letter, value = _LETTERS[type(device)], self.dies.cells[self.stage].values[device.name]
            key = f"{letter.lower()}_{name}"
            getattr(circuit, letter)(name, *nodes, f"{{{key}}}" if key in parameters else f"{value:.6g}")
        elif is_floating_current(device):  # with a source that meters it, as a voltage source meters itself
            circuit.I(name, nodes[0], f"{name}_sink", f"{{i_{name}}}")
            circuit.V(name, nodes[1], f"{name}_sink", 0)
        elif trim := device.trim.bits and device.trim:
            # A current-steering DAC: a fixed leg, a leg per bit, and the legs that are steered away.
            lsb, code = f"i_{name}*{trim.step:.9g}", f"code_{name}"
            circuit.I(f"{name}_fixed", *nodes, f"{{i_{name}*{1 - trim.range:.9g}}}")
            for bit in range(trim.bits):
                is_set = f"(floor({code}/{2**bit})-2*floor({code}/{2 ** (bit + 1)}))"
                circuit.I(f"{name}_bit{bit}", *nodes, f"{{{lsb}*{2**bit}*{is_set}}}")
            circuit.I(f"{name}_spare", "vbias", "0", f"{{{lsb}*({2**trim.bits - 1}-{code})}}")
        else:
            circuit.I(name, *nodes, f"{{i_{name}}}")


def _diffusion_sizes(fet: Fet) -> dict[str, float]:
    """Its own diffusions, by SPICE's names."""
    if not fet.diffusions:
        return {}
    drain, source = fet.diffusions
    return {"ad": drain.area_m2, "pd": drain.perimeter_m, "as": source.area_m2, "ps": source.perimeter_m}


def _with_copies(line: str, parameters: dict[str, str]) -> str:
    """An element's line, with its `m` if it is a transistor that has a parameter for that."""
    key = f"m_{line.partition(' ')[0][1:]}"
    return f"{line} m={{{key}}}" if key in parameters else line


def _node(net: str) -> str:
    return "in1" if net == "in" else spice_name(net)  # PySpice objects to a Python keyword
