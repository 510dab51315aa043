"""Choose the sizes to measure, run every bench, and compress the results into tables."""

import warnings
from functools import partial
from itertools import product
from operator import call

import numpy as np

from analogfe.errors import AnalogFEWarning, ConfigError
from analogfe.parallel import in_threads, thread_count
from analogfe.process.cards import Card
from analogfe.process.description import Description
from analogfe.process.measure import Bench
from analogfe.process.tables import TEMPERATURES_C, Table
from analogfe.process.transistors import Polarity, Size
from analogfe.progress import track
from analogfe.spice import find_ngspice
from analogfe.units import render

# The largest error that compression may add, in each table's own unit.
_TOLERANCES = {
    "reference": 1e-6,
    "current": 1e-4,
    "leakage": 1e-3,
    "capacitance": 5e-3,
    "noise": 1e-2,
    "flicker_exponent": 1e-3,
}
_POLARITIES: tuple[Polarity, ...] = ("n", "p")
_BESIDE_EDGE_M = 2e-9  # ngspice counts a size within 1 nm of a bin as inside it
_THRESHOLD_ERROR_V = 2e-4  # about 0.5 % of a subthreshold current
_MOST_KNOTS = 16  # per dimension, unless the bins need more
_BATCH = 32  # sizes per deck, because ngspice slows more than in proportion


def measure_tables(description: Description, card: Card, jobs: int | None) -> dict[str, Table]:
    """Every table of a process. `card` gives the size bins."""
    find_ngspice(), thread_count(jobs)
    corners = zip(description.corners, description.cards, strict=True)
    benches = [Bench(description, text, corner, celsius) for corner, text in corners for celsius in TEMPERATURES_C]
    widths = partial(_knots_m, card, "width", description.min_width_m, description.max_width_m)
    lengths = partial(_knots_m, card, "length", description.min_length_m, description.max_length_m)
    # Capacitance and noise are nearly linear in 1/W and 1/L, so they need few sizes.
    plans = [
        (_direct, "currents", _refined(benches[TEMPERATURES_C.index(27)], widths(ratio=4), lengths(ratio=2))),
        (_small_signal, "capacitance and noise", [widths(ratio=1e3), lengths(ratio=8)]),
    ]
    tables = {}
    for measure, title, (widths_m, lengths_m) in plans:
        sizes: list[Size] = list(product(_POLARITIES, widths_m, lengths_m))
        batches = [sizes[start : start + _BATCH] for start in range(0, len(sizes), _BATCH)]
        runs = [partial(measure, bench, batch) for bench in benches for batch in batches]
        results = list(track(in_threads(call, runs, jobs), f"Measuring {title}", len(runs)))
        for name in results[0]:
            values = np.concatenate([result[name] for result in results])
            values = values.reshape(-1, len(TEMPERATURES_C), 2, len(widths_m), len(lengths_m), *values.shape[1:])
            tables[name] = Table.compress(widths_m, lengths_m, values, _TOLERANCES[name])
    return tables


def _direct(bench: Bench, sizes: list[Size]) -> dict[str, np.ndarray]:
    reference_v = bench.reference(sizes)
    return {"reference": reference_v, "current": bench.current(sizes, reference_v), "leakage": bench.leakage(sizes)}


def _small_signal(bench: Bench, sizes: list[Size]) -> dict[str, np.ndarray]:
    reference_v = bench.reference(sizes)
    noise, exponent = bench.noise(sizes, reference_v)
    return {"capacitance": bench.capacitance(sizes, reference_v), "noise": noise, "flicker_exponent": exponent}


def _knots_m(card: Card, what: str, low_m: float, high_m: float, ratio: float) -> np.ndarray:
    """Sizes to measure: at most `ratio` apart, and on and beside each bin edge, where a model may jump."""
    if low_m >= high_m:
        low, high = render(low_m, "m"), render(high_m, "m")
        raise ConfigError(f"min_{what}_m is {low}, which is not below max_{what}_m, {high}.")
    edges_m = [edge for edge in card.bin_edges_m(what[0]) if low_m * 1.01 < edge < high_m / 1.01]
    knots_m = [low_m, *(edge + side * _BESIDE_EDGE_M for edge in edges_m for side in (-1, 1))]
    for start_m, stop_m in zip([low_m, *edges_m], [*edges_m, high_m], strict=True):
        steps = int(np.ceil(np.log(stop_m / start_m) / np.log(ratio)))
        knots_m += [*np.geomspace(start_m, stop_m, steps + 1)[1:]]
    return np.sort(knots_m)


def _refined(bench: Bench, *knots_m: np.ndarray) -> list[np.ndarray]:
    """Halve steps in width and length until thresholds interpolate well, as short and narrow channels need."""
    refined = list(knots_m)
    for axis, what in enumerate(("width", "length")):
        while True:
            middles_m = 2 / (1 / refined[axis][:-1] + 1 / refined[axis][1:])
            probes_m = [ends_m[[0, -1]] for ends_m in refined]
            probes_m[axis] = np.sort([*refined[axis], *middles_m])
            volts = bench.reference(list(product(_POLARITIES, *probes_m)))
            volts = np.moveaxis(volts.reshape(2, *map(len, probes_m), -1), axis + 1, 0)
            error_v = np.abs(volts[1::2] - (volts[:-1:2] + volts[2::2]) / 2).max(axis=(1, 2, 3))
            error_v[np.diff(refined[axis]) < 2 * _BESIDE_EDGE_M] = 0
            room = min(int((error_v > _THRESHOLD_ERROR_V).sum()), _MOST_KNOTS - len(refined[axis]))
            if room <= 0:
                break
            refined[axis] = np.sort([*refined[axis], *middles_m[np.argsort(-error_v)[:room]]])
        if error_v.max() > 3 * _THRESHOLD_ERROR_V:
            warnings.warn(
                f"{bench.description.name}: thresholds are off by up to {render(error_v.max(), 'V', 2)} between the "
                f"measured sizes, near a {what} of {render(middles_m[error_v.argmax()], 'm')}. "
                f"Narrow the range from min_{what}_m to max_{what}_m.",
                AnalogFEWarning,
                stacklevel=1,
            )
    return refined
