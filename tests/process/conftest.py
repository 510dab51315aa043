import numpy as np
import pytest
from PySpice.Spice.Netlist import Circuit

from analogfe.spice import OPTIONS, run


class Direct:
    """Single transistors in ngspice, each at one bias and read at the drain.

    The tables come from sweeps of source current at other sizes, so the two share only the card.
    """

    def __init__(self, technology, sizes, vgs, vds, vsb, **options):
        self.technology, self.sizes, self.options = technology, sizes, options
        self.sign = np.array([1 if polarity == "n" else -1 for polarity, _, _ in sizes])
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
def random_devices():
    def draw(technology, count=40):
        """Sizes and biases between the table's points, from 10 pA to 1 µA per square, in triode and saturation."""
        process, rng = technology.process, np.random.default_rng(0)

        def spread(low, high):
            return np.exp(rng.uniform(np.log(low), np.log(high), (count, 1)))

        width_m = spread(process.min_width_m, process.max_width_m)
        length_m = spread(process.min_length_m, process.max_length_m)
        sizes = tuple(("np"[k % 2], width_m[k, 0], length_m[k, 0]) for k in range(count))
        vds, vsb = spread(0.01, 0.4 * process.supply_v), rng.uniform(0, 0.4 * process.supply_v, (count, 1))
        return (
            sizes,
            technology.transistors(sizes).gate_voltage(spread(1e-11, 1e-6) * width_m / length_m, vsb),
            vds,
            vsb,
        )

    return draw
