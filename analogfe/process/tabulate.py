"""Run every tester on a kit, and compress the results into tables.

A kit with many bins has hundreds of sizes to tabulate, too many to measure at every bias. So each is first *sketched*
at a few bias points. Only the sizes whose sketches add up to all the others are then measured in full, and the same
weighted sums give the rest.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from operator import call

import numpy as np

from analogfe.errors import ConfigError
from analogfe.parallel import in_threads
from analogfe.process.checkpoints import Arrays, Checkpoints
from analogfe.process.description import Bin, Description
from analogfe.process.knots import knots_m, refined
from analogfe.process.measure import DeviceTester
from analogfe.process.representatives import representatives
from analogfe.process.tables import TEMPERATURES_C, Grid, Table, grids
from analogfe.process.transistors import POLARITIES, Size
from analogfe.progress import track

# The largest error that compression may add, in each table's own unit.
_TOLERANCES = {
    "reference": 1e-6,
    "current": 1e-4,
    "leakage": 1e-3,
    "capacitance": 5e-3,
    "noise": 1e-2,
    "flicker_exponent": 1e-3,
}
# The largest error with which a sum of other sizes may stand for a size's sketch.
_SKETCH_TOLERANCES = {"current": 2e-4, "capacitance": 5e-3, "noise": 3e-2, "flicker_exponent": 1e-3}
_FEW_SIZES = 32  # up to this many, a sketch would save nothing
_ROOM_C = 27.0


@dataclass(frozen=True)
class _Plan:
    """One kind of measurement, for sizes of both polarities.

    ngspice slows more than in proportion to a deck's size, so each run takes only `batch` sizes.
    """

    title: str
    measure: Callable[[DeviceTester, list[Size], Grid], Arrays]
    knots_m: Sequence[np.ndarray]  # widths, then lengths
    grid: Grid
    batch: int
    sketch_grid: Grid | None = None
    sketch_temperatures_c: Sequence[float] = (_ROOM_C,)

    @property
    def sizes(self) -> list[Size]:
        return list(product(POLARITIES, *(sizes_m.tolist() for sizes_m in self.knots_m)))  # type: ignore[arg-type]


def measure_tables(
    description: Description, bins: Sequence[Bin], checkpoints: Checkpoints, jobs: int | None
) -> dict[str, Table]:
    """Every table of a process whose transistors have these size bins."""
    corners = zip(description.corners, description.cards, strict=True)
    testers = [DeviceTester(description, card, corner, _ROOM_C) for corner, card in corners]
    for tester in testers:
        _require_repeatable(tester)
    plans = _plans(testers[0], bins)
    by_corner = [[_measure_corner(tester, plan, checkpoints, jobs) for plan in plans] for tester in testers]
    tables = {}
    for plan, results in zip(plans, zip(*by_corner, strict=True), strict=True):
        widths_m, lengths_m = plan.knots_m
        for name in results[0]:
            values = np.array([result[name] for result in results])
            values = values.reshape(*values.shape[:2], 2, len(widths_m), len(lengths_m), *values.shape[3:])
            tables[name] = Table.compress(widths_m, lengths_m, values, _TOLERANCES[name])
    return tables


def _plans(tester: DeviceTester, bins: Sequence[Bin]) -> list[_Plan]:
    figures = tester.description
    widths = partial(knots_m, [e for b in bins for e in b.widths_m], figures.min_width_m, figures.max_width_m)
    lengths = partial(knots_m, [e for b in bins for e in b.lengths_m], figures.min_length_m, figures.max_length_m)
    close_m = refined(tester, widths(ratio=4), lengths(ratio=2))
    apart_m = widths(ratio=1e3), lengths(ratio=8)  # capacitance and noise are nearly linear in 1/W and 1/L
    fine, coarse = grids(figures.supply_v)
    return [
        _Plan("thresholds and leakage", _thresholds, close_m, fine, 64),
        _Plan("currents", _currents, close_m, fine, 16, fine.thinned(8, 5), TEMPERATURES_C),
        _Plan("capacitances", _capacitances, apart_m, coarse, 4, coarse.thinned(5, 3)),
        _Plan("noise", _noise, apart_m, coarse, 8, coarse.thinned(10, 2)),
    ]


def _measure_corner(tester: DeviceTester, plan: _Plan, checkpoints: Checkpoints, jobs: int | None) -> Arrays:
    """The coefficients of a plan's tables at one corner, each shaped (temperature, size, ...)."""
    sweep = partial(_sweep, tester, plan, checkpoints, jobs)
    sizes = plan.sizes
    if plan.sketch_grid and len(sizes) > _FEW_SIZES:
        sketches = sweep(f"sketching {plan.title}", sizes, plan.sketch_grid, plan.sketch_temperatures_c)
        chosen, weights = _representative_sizes(sketches, len(sizes))
        measured = sweep(f"measuring {plan.title}", [sizes[index] for index in chosen], plan.grid, TEMPERATURES_C)
        measured = {name: np.einsum("sc,tc...->ts...", weights, values) for name, values in measured.items()}
    else:
        measured = sweep(f"measuring {plan.title}", sizes, plan.grid, TEMPERATURES_C)
    on_the_grid = measured.keys() & {"current", "capacitance", "noise"}
    return measured | {name: plan.grid.fit(measured[name]) for name in on_the_grid}


def _representative_sizes(sketches: Arrays, count: int) -> tuple[list[int], np.ndarray]:
    """Which sizes to measure, and every size's weights on them. NMOS fill the first half, and never mix with PMOS."""
    rows = np.hstack([v.swapaxes(0, 1).reshape(count, -1) / _SKETCH_TOLERANCES[name] for name, v in sketches.items()])
    chosen, weights = [], np.zeros((count, count))
    for half in np.split(np.arange(count), 2):
        indices, within_half = representatives(rows[half])
        weights[np.ix_(half, half[indices])] = within_half
        chosen += half[indices].tolist()
    return chosen, weights[:, chosen]


def _sweep(
    tester: DeviceTester,
    plan: _Plan,
    checkpoints: Checkpoints,
    jobs: int | None,
    doing: str,
    sizes: list[Size],
    grid: Grid,
    temperatures_c: Sequence[float],
) -> Arrays:
    """Measure some sizes at some temperatures, in as many runs of ngspice as that takes."""
    batch = plan.batch if grid is plan.grid else 2 * plan.batch
    kit = tester.description.model_dump_json(exclude={"cards"}) + tester.card

    def measure(temperature_c: float, some: list[Size]) -> Arrays:
        warmed = replace(tester, temperature_c=temperature_c)
        request = f"{plan.title} {temperature_c} {some} {grid} {kit}"
        return checkpoints.measured(request, partial(plan.measure, warmed, some, grid))

    starts = range(0, len(sizes), batch)
    runs = [partial(measure, celsius, sizes[start : start + batch]) for celsius in temperatures_c for start in starts]
    corners = tester.description.corners
    title = f"Corner {tester.corner} ({corners.index(tester.corner) + 1} of {len(corners)}), {doing}"
    results = list(track(in_threads(call, runs, jobs), title, len(runs), logged=True))
    joined = {name: np.concatenate([result[name] for result in results]) for name in results[0]}
    return {name: values.reshape(len(temperatures_c), len(sizes), *values.shape[1:]) for name, values in joined.items()}


def _thresholds(tester: DeviceTester, sizes: list[Size], grid: Grid) -> Arrays:
    return {"reference": tester.reference(sizes), "leakage": tester.leakage(sizes, grid)}


def _currents(tester: DeviceTester, sizes: list[Size], grid: Grid) -> Arrays:
    return {"current": tester.current(sizes, tester.reference(sizes), grid)}


def _capacitances(tester: DeviceTester, sizes: list[Size], grid: Grid) -> Arrays:
    return {"capacitance": tester.capacitance(sizes, tester.reference(sizes), grid)}


def _noise(tester: DeviceTester, sizes: list[Size], grid: Grid) -> Arrays:
    noise, exponent = tester.noise(sizes, tester.reference(sizes), grid)
    return {"noise": noise, "flicker_exponent": exponent}


def _require_repeatable(tester: DeviceTester) -> None:
    """Refuse a corner whose transistors are drawn at random, since every run would measure another chip."""
    sizes = [(polarity, tester.description.min_width_m, tester.description.min_length_m) for polarity in POLARITIES]
    first, second = (replace(tester, card=f"{tester.card}.options seed={seed}\n").reference(sizes) for seed in (1, 2))
    if np.abs(first - second).max() > _TOLERANCES["reference"]:
        raise ConfigError(
            f"{tester.description.name}: the transistors of corner {tester.corner} differ from run to run. "
            "Choose a section without Monte Carlo variation, or turn the kit's switches for it off."
        )
