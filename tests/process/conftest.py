from dataclasses import replace

import numpy as np
import pytest
from PySpice.Spice.Netlist import Circuit

from analogfe.process import tabulate
from analogfe.spice import OPTIONS, run


class Direct:
    """Single transistors in ngspice, each at one bias and read at the drain.

    The tables come from sweeps of source current at other sizes, so the two share only the card.
    """

    def __init__(self, technology, sizes, vgs, vds, vsb, **options):
        self.technology, self.sizes, self.options = technology, sizes, options
        self.sign = np.array([1 if technology.process.flavour(kind).polarity == "n" else -1 for kind, _, _ in sizes])
        self.volts = np.array([self.sign * np.ravel(v) for v in (vds, vgs, 0, -np.asarray(vsb))]).T

    def _run(self, copies, commands):
        process, circuit, lines = self.technology.process, Circuit("direct"), []
        for k, excited in copies:
            nodes = [f"{pin}{k}{excited}" for pin in "dgsb"]
            process.add_transistor(circuit, f"{k}{excited}", nodes, *self.sizes[k], **self.options)
            for node, volts in zip(nodes, self.volts[k], strict=True):
                lines.append(f"V{node} {node} 0 {volts} ac {int(node[0] == excited)}")
        lines += [OPTIONS, ".options gmin=1e-22 reltol=1e-6", f".temp {self.technology.temperature_c}"]
        deck = [str(circuit), process.model_card(self.technology.corner), *lines, *commands, ".end"]
        return run("\n".join(deck), stage="direct")[0]

    def drain_a(self):
        plot = self._run([(k, "d") for k in range(len(self.sizes))], [".op"])
        return -self.sign * [plot[f"vd{k}d"][0] for k in range(len(self.sizes))]

    def admittance(self):
        """Conductance and capacitance matrices, in the order d, g, s, b."""
        devices = range(len(self.sizes))
        plot = self._run([(k, pin) for k in devices for pin in "dgsb"], [".ac lin 1 100 100"])
        y = -np.array([[[plot[f"v{i}{k}{j}"][0] for j in "dgsb"] for i in "dgsb"] for k in devices])
        return y.real, y.imag / (2 * np.pi * 100)

    def noise(self, k):
        """Frequencies from 1 Hz to 10 kHz, and one device's drain noise there in A²/Hz."""
        plot = self._run([(k, "g")], [f"H1 out 0 Vd{k}g 1", f".noise v(out) Vg{k}g dec 1 1 1e4"])
        return plot.axis, plot["onoise_spectrum"] ** 2


@pytest.fixture
def direct():
    return Direct


@pytest.fixture
def only_currents_in_full(monkeypatch):
    """Measure capacitance, noise and forward bias at a few points only, for a test that reads none of them."""

    def thinned(*arguments, plans=tabulate._plans):
        thresholds, currents, *others = plans(*arguments)
        return [thresholds, currents, *(replace(plan, grid=plan.grid.thinned(4, 4)) for plan in others)]

    monkeypatch.setattr(tabulate, "_plans", thinned)


@pytest.fixture
def random_devices():
    def draw(technology, count=40, kinds="np", limits=None):
        """Sizes and biases between the table's points, from 10 pA to 1 µA per square, in triode and saturation."""
        process, rng = technology.process, np.random.default_rng(0)

        def spread(low, high):
            return np.exp(rng.uniform(np.log(low), np.log(high), (count, 1)))

        limits = limits or process
        width_m = spread(limits.min_width_m, limits.max_width_m)
        length_m = spread(limits.min_length_m, limits.max_length_m)
        sizes = tuple((kinds[k % len(kinds)], width_m[k, 0], length_m[k, 0]) for k in range(count))
        vds, vsb = spread(0.01, 0.4 * process.supply_v), rng.uniform(0, 0.4 * process.supply_v, (count, 1))
        return (
            sizes,
            technology.transistors(sizes).gate_voltage(spread(1e-11, 1e-6) * width_m / length_m, vsb),
            vds,
            vsb,
        )

    return draw
