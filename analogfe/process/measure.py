"""The ngspice testers that measure a card's transistors at one corner and temperature."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from analogfe.errors import ConfigError
from analogfe.process.description import Description
from analogfe.process.junctions import JUNCTION_UNITS, standard_diffusion
from analogfe.process.osdi import loading_commands
from analogfe.process.tables import (
    DIODE_AXIS_V,
    FORWARD_AXIS,
    LEAKAGE_AXIS_C,
    REFERENCE_A,
    TOP_DRIVE,
    Axis,
    BodyAxis,
    ForwardAxis,
    Grid,
    StrongAxis,
    accumulation_axis,
    body_axis,
    junction_axis,
    saturation,
    strong_span,
    thermal_voltage,
)
from analogfe.process.transistors import CAPACITANCE_F_PER_M2, Size
from analogfe.spice import RAW_NAME, Plot, run

# Every terminal is driven by a source, so gmin can vanish and tolerances can be far tighter than in a circuit.
_OPTIONS = ".options gmin=1e-24 reltol=1e-6 abstol=1e-19 vntol=1e-10 noinit norefvalue"
_SIGN = {"n": 1, "p": -1}
# A drain this far above its gate stays saturated and reverse biased, even with a threshold below zero.
DRAIN_LIFT_V = 1.0
_FLOOR = 1e-60  # stands in for zero under a logarithm
_LEAST_BIAS_V = 1e-3  # at less, a junction has no current to compare
_AC_HZ = 1e3
_FLICKER = re.compile("1overf|flicker")  # in the name of a noise source: ngspice's own, and Verilog-A's
_WRITE = f"write {RAW_NAME}"


@dataclass(frozen=True)
class DeviceTester:
    """Measures lists of devices. Each result has one row per device, normalised as `Transistors` reads it.

    Current, capacitance and noise are values at a grid's points, shaped (device, quantity, body, drive, drain).
    Sources sit at 0 V and carry the measured current, which keeps rounding errors far below a femtoampere.
    """

    description: Description
    card: str
    corner: str
    temperature_c: float
    drain_lift_v: float = 0  # of the drain over the gate, where the reference voltage is measured

    @cached_property
    def _polarity(self) -> dict[str, str]:
        flavours = *self.description.default_flavours, *self.description.flavours
        return {flavour.kind: flavour.polarity for flavour in flavours}

    def _sign(self, size: Size) -> int:
        return _SIGN[self._polarity[size[0]]]

    @property
    def _thermal_v(self) -> float:
        return thermal_voltage(self.temperature_c)

    @property
    def _stage(self) -> str:
        return f"{self.description.name}, {self.corner} corner at {self.temperature_c:g} °C"

    def reference(self, sizes: list[Size]) -> np.ndarray:
        """The gate voltage of a diode at the reference current, as a polynomial in body bias."""
        return self._reference_along(body_axis(self.description.supply_v), sizes)

    def forward_reference(self, sizes: list[Size]) -> np.ndarray:
        """What forward body bias adds to the reference voltage."""
        return replace(self, drain_lift_v=DRAIN_LIFT_V)._reference_along(FORWARD_AXIS, sizes)

    def current(self, sizes: list[Size], reference_v: np.ndarray, grid: Grid) -> np.ndarray:
        """ln(channel current per square)."""
        width_m, length_m = _dimensions(sizes)
        channel_a = self._channel_a(sizes, self._gates_v(sizes, reference_v, grid), grid)
        return np.log(channel_a * length_m / width_m / _rise(grid))

    def leakage(self, sizes: list[Size], grid: Grid) -> np.ndarray:
        """Coefficients of ln(junction current per width), against temperature and reverse bias."""
        lines = [*self._rails(grid), "Ebn bn 0 dn 0 -1", "Ebp bp 0 dp 0 -1"]
        a_per_m = self._junction_a_per_m(
            sizes, [*lines, f".dc Vdrain {_sweep(grid.drain)} temp {_sweep(LEAKAGE_AXIS_C)}"]
        )
        levels = np.log(a_per_m.reshape(len(sizes), -1, grid.drain.size) / _rise(grid) + _FLOOR)
        return LEAKAGE_AXIS_C.fit() @ levels @ grid.drain.fit().T

    def forward_leakage(self, sizes: list[Size]) -> np.ndarray:
        """Coefficients of ln(junction current per width / an ideal diode's rise), against temperature and bias."""
        sweep = f".dc Vbn {_sweep(DIODE_AXIS_V)} temp {_sweep(LEAKAGE_AXIS_C)}"
        a_per_m = self._junction_a_per_m(sizes, ["Vbn bn 0 0", "Ebp bp 0 bn 0 -1", sweep])
        rise = np.array([np.expm1(DIODE_AXIS_V.points / thermal_voltage(celsius)) for celsius in LEAKAGE_AXIS_C.points])
        levels = np.log(a_per_m.reshape(len(sizes), *rise.shape) / rise + _FLOOR)
        return LEAKAGE_AXIS_C.fit() @ levels @ DIODE_AXIS_V.fit().T

    def junction(self, sizes: list[Size]) -> np.ndarray:
        """Coefficients, against reverse bias, of the quantities of `JUNCTION_UNITS`, from diffusions of three sizes."""
        axis, diffusion_m = junction_axis(self.description.supply_v), self.description.diffusion_m
        volts = np.expm1(axis.points)
        volts[np.abs(volts) < _LEAST_BIAS_V] = _LEAST_BIAS_V
        devices, diffusions, lines = [], [], []
        for k, (size, (areas, perimeters), reverse_v) in enumerate(product(sizes, [(1, 1), (2, 1), (1, 2)], volts)):
            standard_m2, standard_m = standard_diffusion(size[1], diffusion_m)
            m2, m = areas * standard_m2, perimeters * standard_m
            devices.append((size, (f"s{k}", "0", f"s{k}", f"b{k}")))
            diffusions.append({"ad": m2, "as": m2, "pd": m, "ps": m})
            lines += [f"Vs{k} s{k} 0 0", f"Vb{k} b{k} 0 {-self._sign(size) * reverse_v} ac 1"]
        analyses = [".op", f".ac lin 1 {_AC_HZ} {_AC_HZ}"]
        plots = {plot.analysis: plot for plot in self._run(devices, lines + analyses, diffusions)}
        amps, siemens = (
            np.reshape([plots[analysis][f"vs{k}"][0] / 2 for k in range(len(devices))], (len(sizes), 3, -1))
            for analysis in ("op", "ac")
        )
        farads, amps = siemens.imag / (2 * np.pi * _AC_HZ), np.abs(amps) + _FLOOR
        width_m = np.array([[size[1]] for size in sizes])
        area_m2, perimeter_m = standard_diffusion(width_m, diffusion_m)
        (f_per_m2, f_per_m), (a_per_m2, a_per_m) = (
            ((values[:, 1] - values[:, 0]) / area_m2, (values[:, 2] - values[:, 0]) / perimeter_m)
            for values in (farads, amps)
        )
        a_per_gate_m = (amps[:, 0] - a_per_m2 * area_m2 - a_per_m * (perimeter_m - width_m)) / width_m
        densities = np.stack([f_per_m2, f_per_m, a_per_m2, a_per_m, a_per_gate_m], axis=1) / JUNCTION_UNITS[:, None]
        densities[:, 2:] /= np.abs(densities[:, 2:]).sum(axis=1, keepdims=True)
        return densities @ axis.fit().T

    def capacitance(self, sizes: list[Size], reference_v: np.ndarray, grid: Grid) -> np.ndarray:
        """dQ_i/dV_j per gate area, for drain, gate and source."""
        devices, lines = self._biased(sizes, self._gates_v(sizes, reference_v, grid), grid, ["d", "g", "s"])
        names = [f"i(v{terminal}{k})" for k in range(len(devices)) for terminal in "dgs"]
        lines += [f".save {name}" for name in names]
        plots = self._run(devices, lines + _at_each_point(grid, [f"ac lin 1 {_AC_HZ} {_AC_HZ}", _WRITE]))
        farads = np.array([[plot.vectors[name][0] for plot in plots] for name in names]).imag / (-2 * np.pi * _AC_HZ)
        farads = farads.reshape(len(sizes), grid.body.size, 3, 3, -1).transpose(0, 3, 2, 1, 4)
        farads = farads.reshape(len(sizes), 9, grid.body.size, grid.drive.size, grid.drain.size)
        return farads / (np.prod(_dimensions(sizes), axis=0) * CAPACITANCE_F_PER_M2)

    def accumulation(self, sizes: list[Size]) -> np.ndarray:
        """Coefficients of the capacitance per area from gate to bulk. Drain and source, at the supply, keep it off."""
        axis = accumulation_axis(self.description.supply_v)
        devices, lines = [], [f"V{polarity} {polarity} 0 {sign * axis.stop}" for polarity, sign in _SIGN.items()]
        for k, (size, gate_v) in enumerate(product(sizes, axis.points)):
            devices.append((size, (self._polarity[size[0]], f"g{k}", self._polarity[size[0]], "b")))
            lines.append(f"Vg{k} g{k} 0 {self._sign(size) * gate_v}")
        (plot,) = self._run(devices, [*lines, "Vb b 0 0 ac 1", f".ac lin 1 {_AC_HZ} {_AC_HZ}"])
        farads = np.array([plot[f"vg{k}"][0].imag for k in range(len(devices))]) / (2 * np.pi * _AC_HZ)
        areas_m2 = np.array([[size[1] * size[2]] for size in sizes])
        return farads.reshape(len(sizes), -1) / (areas_m2 * CAPACITANCE_F_PER_M2) @ axis.fit().T

    def noise(self, sizes: list[Size], reference_v: np.ndarray, grid: Grid) -> tuple[np.ndarray, np.ndarray]:
        """ln(white noise / current) and ln(flicker noise × area / current²); then the exponent of flicker noise."""
        gates_v = self._gates_v(sizes, reference_v, grid)
        devices, lines = self._biased(sizes, gates_v, grid, ["none"])
        at_1_hz, at_10_hz = ([f"noise v(noise) Vdrive lin 1 {hz} {hz} 1", _WRITE] for hz in (1, 10))
        plots = self._run(devices, lines + _at_each_point(grid, at_1_hz, lastly=at_10_hz))
        # ngspice lists each element's noise sources and then their sum, so the vectors add up to twice the total.
        total, flicker = np.zeros((2, len(devices), len(plots)))
        for name in plots[0].vectors:
            if owner := re.search(r"onoise.*?dut(\d+)_", name):
                density = np.array([plot.vectors[name][0] for plot in plots]) ** 2
                total[int(owner[1])] += density / 2
                if _FLICKER.search(name):
                    flicker[int(owner[1])] += density
        self._check_white_noise(*(total - flicker)[:, -2:].T)
        channel_a = self._channel_a(sizes, gates_v, grid)
        white = np.maximum(total - flicker, 0)[:, :-1].reshape(channel_a.shape) * _rise(grid) / channel_a
        per_area = flicker[:, :-1].reshape(channel_a.shape) * np.prod(_dimensions(sizes), axis=0) / channel_a**2
        decade = flicker[:, -2:].reshape(len(sizes), -1, 2).sum(1) + np.array([_FLOOR, _FLOOR / 10])
        return np.log(np.concatenate([white, per_area], axis=1) + _FLOOR), np.log10(decade[:, :1] / decade[:, 1:])

    def _reference_along(self, body: BodyAxis | ForwardAxis, sizes: list[Size]) -> np.ndarray:
        devices, lines = [], []
        for k, (size, vsb) in enumerate(product(sizes, body.volts)):
            sign, drain = self._sign(size), f"d{k}" if self.drain_lift_v else f"g{k}"
            devices.append((size, (drain, f"g{k}", "0", f"b{k}")))
            lines += [f"I{k} 0 g{k} {sign * REFERENCE_A * size[1] / size[2]}", f"Vb{k} b{k} 0 {-sign * vsb}"]
            if self.drain_lift_v:
                lines.append(f"Vd{k} d{k} g{k} {sign * self.drain_lift_v}")
        (plot,) = self._run(devices, [*lines, ".options gmin=1e-18 abstol=1e-16", ".op"])
        volts = np.array([self._sign(size) * plot[f"g{k}"][0] for k, (size, _) in enumerate(devices)])
        return volts.reshape(len(sizes), -1) @ body.fit().T

    def _gates_v(self, sizes: list[Size], reference_v: np.ndarray, grid: Grid) -> np.ndarray:
        """The reference voltage at each of a grid's body biases."""
        gates_v = reference_v @ body_axis(self.description.supply_v).weights(grid.body.volts)[0]
        return gates_v[:, :1] + self.forward_reference(sizes) if isinstance(grid.body, ForwardAxis) else gates_v

    def _junction_a_per_m(self, sizes: list[Size], lines: list[str]) -> np.ndarray:
        """One diffusion's current per width, while `lines` sweep the bulks `bn` and `bp`."""
        devices = [(size, (f"s{k}", "0", f"s{k}", f"b{self._polarity[size[0]]}")) for k, size in enumerate(sizes)]
        (plot,) = self._run(devices, [*(f"Vs{k} s{k} 0 0" for k in range(len(sizes))), *lines])
        return np.array([np.abs(plot[f"vs{k}"]) / (2 * size[1]) for k, size in enumerate(sizes)])

    def _channel_a(self, sizes: list[Size], gates_v: np.ndarray, grid: Grid) -> np.ndarray:
        drive, drain = grid.drive, grid.drain
        devices, lines = self._biased(sizes, gates_v, grid, ["none"])
        # Extra steps at vds = 0 and with the gate far off find what is not channel current. The first is dropped.
        sweep = f".dc Vdrain {_sweep(drain, extra=1)} Vdrive {_sweep(drive, extra=2)}"
        (plot,) = self._run(devices, [*lines, *(f".save i(Vs{k})" for k in range(len(devices))), sweep])
        source_a = np.array([self._sign(size) * plot[f"vs{k}"] for k, (size, _) in enumerate(devices)])
        source_a = source_a.reshape(len(sizes), 1, grid.body.size, drive.size + 2, drain.size + 1)
        gated_a = source_a[..., 2:, :] - source_a[..., 1:2, :]
        channel_a = gated_a[..., 1:] - gated_a[..., :1]
        if not isinstance(drive, StrongAxis):  # there, falling mobility may outweigh the gate
            self._check_weak_inversion(sizes, channel_a)
        return channel_a

    def _rails(self, grid: Grid) -> list[str]:
        """Sources whose values are the table's coordinates, and the voltages that follow for each polarity."""
        lines = ["Vdrive drive 0 0 ac 0", "Vdrain drain 0 0"]
        is_below = f"u({grid.drive.start - grid.drive.step / 2}-v(drive))"  # below the table the gate is far off
        drive = f"v(drive)-20*{is_below}"
        if isinstance(grid.drive, StrongAxis):
            span = strong_span(self.description.supply_v, self._thermal_v)
            drive = f"{TOP_DRIVE}*(exp({span}*v(drive))-2*{is_below})"
        for polarity, sign in _SIGN.items():
            lines.append(f"Bg{polarity} g{polarity} 0 v={sign * self._thermal_v}*({drive})")
            lines.append(f"Bd{polarity} d{polarity} 0 v={sign * self._thermal_v}*(exp(max(v(drain),0))-1)")
        return lines

    def _biased(
        self, sizes: list[Size], gates_v: np.ndarray, grid: Grid, excited: list[str]
    ) -> tuple[list[tuple[Size, tuple[str, ...]]], list[str]]:
        """A device for each size, body bias and excited terminal, with a source in series with each terminal."""
        devices: list[tuple[Size, tuple[str, ...]]] = []
        lines = [*self._rails(grid), "Vsum sum 0 0", "Hsum noise 0 Vsum 1"]
        for k, (row, column, terminal) in enumerate(product(range(len(sizes)), range(grid.body.size), excited)):
            polarity, sign = self._polarity[sizes[row][0]], self._sign(sizes[row])
            devices.append((sizes[row], (f"d{k}", f"g{k}", f"s{k}", f"b{k}")))
            lines += [
                f"Vd{k} d{k} d{polarity} 0 ac {int(terminal == 'd')}",
                f"Vg{k} g{k} g{polarity} {sign * gates_v[row, column]} ac {int(terminal == 'g')}",
                f"Vs{k} s{k} sum 0 ac {int(terminal == 's')}",
                f"Vb{k} b{k} 0 {-sign * grid.body.volts[column]}",
            ]
        return devices, lines

    def _run(self, devices: list, lines: list[str], diffusions: Sequence[Mapping[str, float]] = ()) -> list[Plot]:
        from analogfe.spice.circuits import Circuit

        circuit = Circuit("device tables")
        for k, (size, nodes) in enumerate(devices):
            self.description.add_transistor(
                circuit, f"dut{k}_", nodes, *size, diffusions=diffusions[k] if diffusions else None
            )
        models = loading_commands(self.description.osdi) + self.card
        deck = [str(circuit), models, _OPTIONS, f".temp {self.temperature_c}", *lines, ".end\n"]
        return run("\n".join(deck), stage=self._stage, timeout_s=3600)

    def _check_white_noise(self, at_1_hz: np.ndarray, at_10_hz: np.ndarray) -> None:
        if at_1_hz.min() <= 0:
            raise ConfigError(
                f"{self._stage}: ngspice finds no noise in the transistors. For an OSDI model, use a newer ngspice."
            )
        if not np.allclose(at_10_hz / at_1_hz, 1, atol=0.05):
            raise ConfigError(
                f"{self._stage}: the transistors have noise that is neither white nor from a source named 'flicker' or "
                "'1overf', so it cannot be tabulated."
            )

    def _check_weak_inversion(self, sizes: list[Size], channel_a: np.ndarray) -> None:
        for (kind, width_m, length_m), amperes in zip(sizes, channel_a, strict=True):
            if amperes.min() <= 0 or np.diff(amperes, axis=-2).min() <= 0:
                model = self.description.required_flavour(kind)
                raise ConfigError(
                    f"{self._stage}: the current of {model.model} at {width_m * 1e6:.4g}/{length_m * 1e6:.4g} µm does "
                    "not rise steadily with gate voltage from weak inversion. Check that its pins are d, g, s, b, that "
                    "its model covers weak inversion, as BSIM3 and BSIM4 do, and that its gate does not leak (choose "
                    "a thick-oxide device)."
                )


def _sweep(axis: Axis, extra: int = 0) -> str:
    return f"{axis.start - extra * axis.step} {axis.stop + axis.step / 2} {axis.step}"


def _at_each_point(grid: Grid, commands: list[str], lastly: Sequence[str] = ()) -> list[str]:
    """A control block that runs `commands` at every drive and drain, and `lastly` once more at the last of them."""
    lines = [".control", "set appendwrite"]
    for drive, drain in product(grid.drive.points, grid.drain.points):
        lines += [f"alter Vdrive = {drive}", f"alter Vdrain = {drain}", *commands, "destroy all"]
    return [*lines, *lastly, "quit", ".endc"]


def _dimensions(sizes: list[Size]) -> np.ndarray:
    """Widths and lengths, shaped to divide a table."""
    return np.array([size[1:] for size in sizes]).T.reshape(2, -1, 1, 1, 1, 1)


def _rise(grid: Grid) -> np.ndarray:
    return saturation(np.expm1(grid.drain.points), 1.0)
