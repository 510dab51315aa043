"""Circuits that rest at a rail, beyond one, or not at all, against ngspice."""

from pathlib import Path

import numpy as np
import pytest

from analogfe.circuit import Cell, Fet, Reference, Resistor, rails, um
from analogfe.circuit.devices import drawn_value
from analogfe.circuit.homotopy import follow
from analogfe.design import chip_of, from_toml
from analogfe.errors import ConfigError
from analogfe.process import load_process
from analogfe.spice import OPTIONS, run
from analogfe.spice.circuits import Circuit

EXAMPLES = Path(__file__).parents[2] / "examples"
SIZE = um(4, 2)


def inverter(name, gate, drain):
    return [Fet(f"{name}n", "n", drain, gate, "0", SIZE), Fet(f"{name}p", "p", drain, gate, "vdd", SIZE)]


def current(name, source, sink, amps):
    return Reference(name, source, sink, amps, bias=False)


CIRCUITS = {
    "leak": [current("leak", "a", "0", 2e-12), Fet("off", "n", "a", "0", "0", SIZE), *inverter("i", "a", "b")],
    "latch": [*inverter("i", "a", "b"), *inverter("j", "b", "a")],
    "ring": [fet for k in range(5) for fet in inverter(f"i{k}", f"r{k}", f"r{(k + 1) % 5}")],
    # A Schmitt trigger that charges its own input. It balances only between its two states.
    "relaxation": [
        *inverter("i", "b", "c"),
        *inverter("j", "c", "d"),
        *inverter("k", "d", "e"),
        Resistor("into", "a", "b", 1e7),
        Resistor("back", "d", "b", 4e7),
        Resistor("charging", "e", "a", 1e9),
    ],
}


def solve(devices, process="c5", guess=None):
    values = {device.name: drawn_value(device) for device in devices}
    return Cell(load_process(process).at(), devices, values, (1, 1), {}, {}, guess)


def moved_in_ngspice_v(cell, lane=0):
    """How far ngspice moves the free nets of one lane, when it starts from the cell's solution."""
    technology, circuit = cell.technology, Circuit("rest")
    nodes = {net: "0" if net == "0" else f"n{k}" for k, net in enumerate(cell.ties)}
    volts = {net: cell.volts(net).flat[lane] for net in nodes if net != "0"}
    for k, device in enumerate(cell.devices):
        value, ends = np.broadcast_to(cell.values[device.name], cell.shape).flat[lane], [nodes[n] for n in device.nets]
        if isinstance(device, Fet):
            size = device.kind, device.size.width, device.size.length
            technology.process.add_transistor(circuit, f"t{k}", ends, *size, m=device.copies, offset_v=value)
        elif isinstance(device, Resistor):
            circuit.R(k, *ends, f"{value:.9g}")
    lines = [f"I{k} 0 {nodes[net]} {amps[lane]:.9g}" for k, (net, amps) in enumerate(cell.fed)]
    for net, rest_v in volts.items():
        node = nodes[net]
        lines.append(f".nodeset v({node})={rest_v:.9g}" if cell.is_free(net) else f"V{node} {node} 0 {rest_v:.9g}")
    lines += [technology.process.model_card(technology.corner), OPTIONS, f".temp {technology.temperature_c}"]
    (plot,) = run("\n".join([str(circuit), *lines, ".op", ".end"]), stage="rest")
    return max(abs(plot[f"v({nodes[net]})"][0] - rest_v) for net, rest_v in volts.items())


@pytest.mark.parametrize("name", CIRCUITS)
def test_a_circuit_balances_where_ngspice_does_and_stays_there(name):
    cell = solve(CIRCUITS[name])
    assert moved_in_ngspice_v(cell) < 0.02
    assert solve(CIRCUITS[name], guess=cell.voltages).voltages == pytest.approx(cell.voltages, abs=1e-4)
    cell.voltages[: cell.free] = 0.1  # the path must lead there from anywhere
    assert not len(follow(cell, cell.lanes))
    assert moved_in_ngspice_v(cell) < 0.02


def test_a_small_resistor_does_not_hide_the_leakage_that_sets_its_nets():
    off = [Fet("n", "n", "a", "0", "0", SIZE), Fet("p", "p", "a", "vdd", "vdd", SIZE)]
    joined = solve([*off, Resistor("wire", "a", "b", 200.0)], guess={"a": 2.0, "b": 2.0})
    assert joined.volts("b") == pytest.approx(solve(off).volts("a"), abs=1e-3)


def test_a_leak_pulls_its_net_below_ground_but_a_bias_may_not():
    assert solve(CIRCUITS["leak"]).volts("a") < -0.1
    for source in Reference("bias", "a", "0", 2e-12), current("large", "a", "0", 1e-3):
        with pytest.raises(ConfigError, match=r"net 'a' would have to fall below ground.*lacks headroom"):
            solve([source, *CIRCUITS["leak"][1:]])


def test_a_bulk_may_not_rest_beyond_the_tables():
    with pytest.raises(ConfigError, match=r"bulk of transistor m is forward biased by 2\.5 V"):
        solve([Fet("m", "n", "vdd", "ref", "0", SIZE, bulk="vdd")])


@pytest.mark.parametrize(("process", "top"), [("c5", "temperature = 85"), ("gf180mcu", 'corner = "slow"')])
def test_a_neurons_dies_rest_as_in_ngspice_whatever_their_batch(process, top):
    pins = '{ vin = "in", spike = "out", vp = "vdd", vn = "0", vref = "ref" }'
    stage = f"block = 'subcircuit'\nfile = '{EXAMPLES / process / 'neuron.spice'}'\nname = 'spiking'\npins = {pins}"
    chip = chip_of(from_toml(f'format = 2\nprocess = "{process}"\n{top}\n[neuron]\n{stage}\noutput = "events"'))
    cell = chip.dies(range(6)).cells["neuron"]
    assert max(moved_in_ngspice_v(cell, lane) for lane in (0, cell.volts("out").argmax())) < 0.005
    assert chip.dies([4]).cells["neuron"].voltages[:, 0] == pytest.approx(cell.voltages[:, 4], abs=1e-9)


def test_cells_without_a_free_net_or_a_free_transistor():
    technology, follower = load_process("c5").at(), Fet("m", "n", "vdd", "ref", "mid", SIZE)
    rail_v = rails(technology)
    bias_v = rail_v["ref"] - rail_v["mid"], rail_v["vdd"] - rail_v["mid"], rail_v["mid"]
    expected_a = technology.transistors((("n", SIZE.width, SIZE.length),)).current(*bias_v)[0]
    assert solve([follower]).amps("m") == pytest.approx(expected_a, rel=1e-9, abs=0)
    divided = solve([follower, Resistor("top", "vdd", "a", 3e8), Resistor("bottom", "a", "0", 1e8)])
    assert divided.volts("a") == pytest.approx(2.5 / 4, abs=1e-6)
