"""Fill a strip's rows for one die, so that at rest the engine has the currents and capacitances of the solved cell."""

from itertools import islice
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from analogfe.behaviours import Clock
from analogfe.behaviours.clock import FLICKER_SHIFT_BITS
from analogfe.circuit import Array, Cell, Fet
from analogfe.circuit.devices import Diffusion
from analogfe.circuit.instability import escape
from analogfe.circuit.network import GMIN_S
from analogfe.engine.noise import text_key
from analogfe.engine.transistor import model
from analogfe.engine.transistor import rows as at
from analogfe.engine.transistor.capacitance import TRIODE_V, switch_change_f
from analogfe.engine.transistor.fitting import NANO, PICO, log_current
from analogfe.engine.transistor.layout import Layout
from analogfe.engine.transistor.model import LN_2, MODEL, UNCORRECTED
from analogfe.engine.transistor.pace import grounded_f
from analogfe.engine.transistor.rows import Circuit
from analogfe.engine.transistor.stamps import bias, stamp_devices
from analogfe.engine.transistor.stepping import MOST_HALVINGS, as_float
from analogfe.engine.transistor.strip import Strip

_LEAST_VDS = 1e-3
_LEAST_MATCHED_A = 1e-15  # a transistor that is further off at rest is a switch, and keeps the fit that suits it on
_MOST_LEVEL_CORRECTION = 0.2  # octaves
_USUAL_HZ = 500.0
_USUAL_REVERSE_V = 0.7


class Numbers(NamedTuple):
    """(channel, number) for the circuit's `constants`, for its `states` at rest, and for its supplies' nanoamperes."""

    constants: Array
    rest: Array
    supplies_na: Array


def numbers_of(strip: Strip, layout: Layout, cell: Cell, step_s: Array, zero_level: float) -> Numbers:
    """One die's numbers, for each channel's base step."""
    circuit = Circuit(*(items.view(np.recarray) if items.dtype.names else items for items in layout.circuit))
    w, keys = np.zeros((layout.rows, strip.channels)), _Keys(strip)
    for net, row in layout.nets.items():
        w[row + at.VOLTS] = w[row + at.START_V] = cell.volts(net)[0]
        w[row + at.HEIGHT_V] = cell.ties[net].above_v
    for net, amps in cell.fed:
        w[layout.drawn_from(net) + at.FIXED] -= NANO * amps
    _fill_transistors(w, strip, layout, cell, circuit, step_s, keys)
    _fill_layers(w, layout, cell)
    thermal = cell.noise.white[len(cell.fets) :, 0]
    for resistor, row, density in zip(cell.resistors, layout.resistor_rows, thermal, strict=True):
        w[row + at.CONDUCTANCE] = NANO / cell.values[resistor.name]
        w[row + at.THERMAL] = _white(density, step_s) * keys.is_noisy(resistor.name)
        w[row + at.RESISTOR_KEY] = keys.of(resistor.name)

    w[circuit.unknowns.row + at.GROUNDED] = PICO * grounded_f(cell).T
    stamp_devices(circuit, w, 0.0)
    places = {layout.nets[net]: i for i, net in enumerate(cell.roots)}
    capacitance_f = _capacitance_f(w, layout, cell, circuit)
    couplings = iter(circuit.couplings)
    for net in (*circuit.unknowns.row, *circuit.meters.row):
        for c in islice(couplings, len(layout.coupled[net])):
            w[c.constant] = PICO * capacitance_f[:, places[net], places[c.by]] - w[c.varying]
        w[net + at.LAST_CHARGE] = w[net + at.CHARGE]
        w[net + at.CURRENT] += w[net + at.FIXED]
    for net in circuit.inlets:
        w[net + at.HEIGHT_V], w[net + at.START_V] = w[net + at.VOLTS], 0
    push_v, rates = escape(cell)
    w[circuit.unknowns.row + at.START_V] += push_v
    w[at.HALVINGS] = np.minimum(np.ceil(np.log2(np.maximum(4 * rates * step_s, 1))), MOST_HALVINGS)
    w[at.LAST_STEP_MS] = 1000 * step_s / 2 ** w[at.HALVINGS]
    w[at.LAST_READING] = sum(term.weight * w[term.row] for term in circuit.reading) - zero_level
    return Numbers(w[circuit.constants].T, w[circuit.states].T, w[circuit.supplies + at.CURRENT].T)


def _capacitance_f(w: Array, layout: Layout, cell: Cell, circuit: Circuit) -> Array:
    """The cell's matrix, with its switches' share as it should be once they open."""
    farads, channels = cell.capacitance.copy(), np.arange(cell.shape[1])[:, None, None]
    for fet, transistor in zip(cell.fets, circuit.transistors, strict=False):
        *bias_v, is_forward = bias(w, transistor)
        if np.min(bias_v[1]) < TRIODE_V:
            tables = cell.technology.transistors((fet.kind_and_size,))
            drain, gate, source, bulk = (cell.index[net] for net in fet.nets)
            nets = np.where(is_forward[:, None], [drain, gate, source, bulk], [source, gate, drain, bulk])
            change_f = switch_change_f(cell, fet, tables, layout.fit_of(fet), np.array(bias_v))
            np.add.at(farads, (channels, nets[:, :, None], nets[:, None]), change_f)
    return farads


class _Keys:
    """Each device's noise source. A channel's is the same in every strip that has a copy of it."""

    def __init__(self, strip: Strip) -> None:
        self._strip, self._parts = strip, {part.device.name: part for part in strip.joined.parts}

    def is_noisy(self, name: str) -> bool:
        return name in self._parts and self._strip.chip.stages[self._parts[name].copy.stage].block.noise

    def of(self, name: str) -> Array:
        if name not in self._parts:
            return np.zeros(1)
        _, original, copy = self._parts[name]
        channels = [0] if original.shared else self._strip.joined.own_channels(copy).tolist()
        keys = (np.uint32(text_key(f"{copy.stage}/{original.name}/{channel}") | 1) for channel in channels)
        return np.array([as_float(key) for key in keys], float)


def _white(density: Array, step_s: Array) -> Array:
    """What turns a draw into nanoamperes of this density."""
    return NANO * Clock(step_s).white(density) * 2**FLICKER_SHIFT_BITS  # type: ignore[arg-type]


def _fill_transistors(
    w: Array, strip: Strip, layout: Layout, cell: Cell, circuit: Circuit, step_s: Array, keys: _Keys
) -> None:
    fets, rows = layout.fets, np.array(layout.fet_rows)
    w[rows + at.OFFSET_V] = [np.broadcast_to(cell.values[fet.name], strip.channels) for fet in fets]
    copies = np.array([np.broadcast_to(fet.copies, strip.channels) for fet in fets])
    bias_v = np.array([bias(w, transistor)[:3] for transistor in circuit.transistors]).swapaxes(0, 1)
    bias_v[1] = np.maximum(bias_v[1], _LEAST_VDS)
    models = circuit.models[circuit.transistors.model]
    m = SimpleNamespace(**{name: models[name][:, None].astype(float) for name in MODEL.names or ()})
    tables = cell.technology.transistors(tuple(fet.kind_and_size for fet in fets))
    amps, gm, gds, _ = current = tables.current(*bias_v)

    with np.errstate(divide="ignore", invalid="ignore"):
        misses = (
            np.array([np.log(NANO * amps), gm / amps, gds / amps]) - log_current(m, UNCORRECTED, bias_v)[:3]
        ) / LN_2
    level, by_vgs, by_vds = np.where(amps > _LEAST_MATCHED_A * np.minimum(bias_v[1] / 0.03, 1), misses, 0)
    w[rows + at.LEVEL] = np.clip(level, -_MOST_LEVEL_CORRECTION, _MOST_LEVEL_CORRECTION) + np.log2(copies)
    w[rows + at.PLANE] = -by_vgs * bias_v[0] - by_vds * bias_v[1]
    w[rows + at.PLANE_BY_VGS], w[rows + at.PLANE_BY_VDS], w[rows + at.PER_COPY] = by_vgs, by_vds, 1 / copies

    # The noise of a transistor that is far off is taken per ampere, so that it is right once it turns on.
    saturated, pinch = model.channel(m, UNCORRECTED, *bias_v)
    whole, weakness = model.inversion(m, saturated, 1.0)
    white, flicker = tables.noise(bias_v[0], bias_v[1], bias_v[2], current)
    amps = np.maximum(amps, 1e-100)
    per_charge = white / amps * model.current(m, saturated, pinch).value / NANO / (whole.value * (2 - pinch.value))
    # Voss's sum goes as 1 / f. It meets a kit's other slope at the channel's frequency.
    hertz = strip.plan.output.frequency_hz[strip.joined.channels]
    flicker = flicker * np.where(hertz > 0, hertz, _USUAL_HZ) ** (1 - tables.flicker_exponent[:, None])
    is_noisy = np.array([[keys.is_noisy(fet.name)] for fet in fets])
    w[rows + at.WHITE] = _white(per_charge, step_s) * is_noisy
    w[rows + at.FLICKER] = Clock(1.0).flicker(flicker / amps**2 / copies) / weakness * is_noisy
    w[rows + at.KEY] = [np.broadcast_to(keys.of(fet.name), strip.channels) for fet in fets]


def _fill_layers(w: Array, layout: Layout, cell: Cell) -> None:
    for ((net, bulk, _), layer), row in zip(layout.layers.items(), layout.layer_rows, strict=True):
        w[row + at.CAPACITY] = sum(layout.fit_of(fet).gate_pf * fet.copies for fet in layer.gates)
        for fet in {fet.name: fet for fet in layer.diffusions}.values():
            for end, diffusion in zip((fet.drain, fet.source), fet.diffusions or (None, None), strict=True):
                if end == net:
                    _add_junction(w, row, layout, cell, fet, (net, bulk), diffusion)


def _add_junction(
    w: Array, row: int, layout: Layout, cell: Cell, fet: Fet, nets: tuple[str, str], diffusion: Diffusion | None
) -> None:
    """Add a drain or a source to the layer between two `nets`. The fit is for the usual diffusion."""
    fit, tables = layout.fit_of(fet), cell.technology.transistors((fet.kind_and_size,))
    reverse_v = fet.sign * (cell.volts(nets[0]) - cell.volts(nets[1]))[0]
    capacity_pf, diode_na, leak_ns = fit.diffusion_pf, fit.diode_na, fit.leak_ns
    if diffusion:
        extra_pf = PICO * tables.extra_junction_f(_USUAL_REVERSE_V, *diffusion).item()
        capacity_pf = max(capacity_pf + extra_pf / model.depletion(_USUAL_REVERSE_V)[1], 0)
        ratio = (tables.leakage(_USUAL_REVERSE_V, diffusion) / tables.leakage(_USUAL_REVERSE_V)).item()
        diode_na, leak_ns = ratio * diode_na, ratio * (leak_ns - NANO * GMIN_S) + NANO * GMIN_S
    w[row + at.CAPACITY] += capacity_pf * fet.copies
    w[row + at.DIODE] += diode_na * fet.copies
    w[row + at.LEAK] += leak_ns * fet.copies
    # What the diode's law misses at rest is drawn as a steady current.
    missed_na = NANO * (tables.leakage(reverse_v[None], diffusion)[0] + GMIN_S * reverse_v) - leak_ns * reverse_v
    missed_na -= diode_na * (1 - np.exp2(-fit.diode_per_v * reverse_v))
    for net, sign in zip(nets, (1, -1), strict=True):
        w[layout.drawn_from(net) + at.FIXED] += sign * fet.sign * fet.copies * missed_na
