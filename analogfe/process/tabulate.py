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
from analogfe.process.corners import BinnedCorners
from analogfe.process.description import Description, Flavour
from analogfe.process.knots import knots_m, refined
from analogfe.process.measure import DRAIN_LIFT_V, DeviceTester
from analogfe.process.packing import PackedTable
from analogfe.process.representatives import representatives
from analogfe.process.tables import (
    MAIN_TABLES,
    TEMPERATURES_C,
    Grid,
    Table,
    forward_grids,
    grids,
    strong_grid,
    table_key,
)
from analogfe.process.transistors import Size
from analogfe.progress import track

# The largest error that compression may add, and packing again, in each table's own unit.
_TOLERANCES = {
    "reference": 1e-6,
    "current": 1e-4,
    "leakage": 1e-3,
    "capacitance": 5e-3,
    "noise": 1e-2,
    "flicker_exponent": 1e-3,
    "forward_reference": 1e-6,
    "forward_current": 3e-4,
    "forward_capacitance": 1e-2,
    "forward_leakage": 1e-3,
    "junction": 2e-4,
    "accumulation": 5e-3,
    "strong_current": 2e-3,
}
# The largest error with which a sum of other sizes may stand for a size's sketch.
_SKETCH_TOLERANCES = {
    "current": 2e-4,
    "forward_current": 5e-4,
    "strong_current": 2e-3,
    "forward_capacitance": 2e-2,
    "capacitance": 5e-3,
    "noise": 3e-2,
    "flicker_exponent": 1e-3,
}
_FEW_SIZES = 32  # up to this many, a sketch would save nothing
_ROOM_C = 27.0


@dataclass(frozen=True)
class _Plan:
    """One kind of measurement, for sizes of the flavours that share tables.

    ngspice slows more than in proportion to a deck's size, so each run takes only `batch` sizes.
    """

    title: str
    measure: Callable[[DeviceTester, list[Size], Grid], Arrays]
    kinds: Sequence[str]
    knots_m: Sequence[np.ndarray]  # widths, then lengths
    grid: Grid
    batch: int
    sketch_grid: Grid | None = None
    sketch_temperatures_c: Sequence[float] = (_ROOM_C,)

    @property
    def sizes(self) -> list[Size]:
        return list(product(self.kinds, *(sizes_m.tolist() for sizes_m in self.knots_m)))  # type: ignore[arg-type]


def measure_tables(
    description: Description, kit: BinnedCorners, checkpoints: Checkpoints, jobs: int | None
) -> dict[str, Table | PackedTable]:
    """Every table of a process, by `table_key`: those that the default devices share, then each flavour's own."""
    corners = zip(description.corners, description.cards, strict=True)
    testers = [DeviceTester(description, card, corner, _ROOM_C) for corner, card in corners]
    for tester in testers:
        _require_repeatable(tester)
    tables = _tables_of(description.default_flavours, testers, kit, checkpoints, jobs)
    lifted = [replace(tester, drain_lift_v=DRAIN_LIFT_V) for tester in testers]  # a flavour may be a native one
    for flavour in description.flavours:
        tables |= _tables_of([flavour], lifted, kit, checkpoints, jobs)
    return tables


def _tables_of(
    flavours: Sequence[Flavour],
    testers: list[DeviceTester],
    kit: BinnedCorners,
    checkpoints: Checkpoints,
    jobs: int | None,
) -> dict[str, Table | PackedTable]:
    owner = flavours[0].kind if len(flavours) == 1 else None
    plans = _plans(testers[0], flavours, kit)
    by_corner = [[_measure_corner(tester, plan, checkpoints, jobs) for plan in plans] for tester in testers]
    tables: dict[str, Table | PackedTable] = {}
    for plan, results in zip(plans, zip(*by_corner, strict=True), strict=True):
        widths_m, lengths_m = plan.knots_m
        for name in results[0]:
            values = np.array([result[name] for result in results])
            values = values.reshape(*values.shape[:2], len(flavours), len(widths_m), len(lengths_m), *values.shape[3:])
            key, table = table_key(name, owner), Table.compress(widths_m, lengths_m, values, _TOLERANCES[name])
            tables[key] = table if key in MAIN_TABLES else PackedTable.of(table, _TOLERANCES[name])
    return tables


def _plans(tester: DeviceTester, flavours: Sequence[Flavour], kit: BinnedCorners) -> list[_Plan]:
    kinds, limits, supply_v = [flavour.kind for flavour in flavours], flavours[0], tester.description.supply_v
    bins = [size_bin for bins in kit.of(kinds) for size_bin in bins.values()]
    widths = partial(knots_m, [e for b in bins for e in b.widths_m], limits.min_width_m, limits.max_width_m)
    lengths = partial(knots_m, [e for b in bins for e in b.lengths_m], limits.min_length_m, limits.max_length_m)
    close_m = refined(tester, kinds, widths(ratio=4), lengths(ratio=2))
    # Capacitance and noise are nearly linear in 1/W and 1/L, though less so at a flavour's smallest sizes.
    own = len(flavours) == 1
    apart_m = (widths(ratio=10), lengths(ratio=3)) if own else (widths(ratio=1e3), lengths(ratio=8))
    forward_m = close_m if own else apart_m
    strong_m, strong = (widths(ratio=4), lengths(ratio=2)), strong_grid(supply_v)
    fine, coarse = grids(supply_v)
    forward, forward_coarse = forward_grids(supply_v)
    of = f" of {limits.model}" if own else ""
    return [
        _Plan(f"thresholds and leakage{of}", _thresholds, kinds, close_m, fine, 64),
        _Plan(f"currents{of}", _currents, kinds, close_m, fine, 16, fine.thinned(8, 5), TEMPERATURES_C),
        _Plan(f"capacitances{of}", _capacitances, kinds, apart_m, coarse, 4, coarse.thinned(5, 3)),
        _Plan(f"noise{of}", _noise, kinds, apart_m, coarse, 8, coarse.thinned(10, 2)),
        _Plan(f"junctions{of}", _junctions, kinds, apart_m, forward, 16),
        _Plan(f"forward-biased currents{of}", _forward_currents, kinds, forward_m, forward, 16, forward.thinned(6, 4)),
        _Plan(
            f"forward-biased capacitances{of}",
            _forward_capacitances,
            kinds,
            apart_m,
            forward_coarse,
            4,
            forward_coarse.thinned(4, 2),
        ),
        _Plan(f"strong inversion{of}", _strong_currents, kinds, strong_m, strong, 16, strong.thinned(4, 8)),
        _Plan(f"accumulation{of}", _accumulation, kinds, apart_m, coarse, 8),
    ]


def _measure_corner(tester: DeviceTester, plan: _Plan, checkpoints: Checkpoints, jobs: int | None) -> Arrays:
    """The coefficients of a plan's tables at one corner, each shaped (temperature, size, ...)."""
    sweep = partial(_sweep, tester, plan, checkpoints, jobs)
    sizes = plan.sizes
    if plan.sketch_grid and len(sizes) > _FEW_SIZES:
        sketches = sweep(f"sketching {plan.title}", sizes, plan.sketch_grid, plan.sketch_temperatures_c)
        chosen, weights = _representative_sizes(sketches, len(sizes), len(plan.kinds))
        measured = sweep(f"measuring {plan.title}", [sizes[index] for index in chosen], plan.grid, TEMPERATURES_C)
        measured = {name: np.einsum("sc,tc...->ts...", weights, values) for name, values in measured.items()}
    else:
        measured = sweep(f"measuring {plan.title}", sizes, plan.grid, TEMPERATURES_C)
    on_the_grid = measured.keys() & {
        "current",
        "strong_current",
        "forward_current",
        "capacitance",
        "forward_capacitance",
        "noise",
    }
    return measured | {name: plan.grid.fit(measured[name]) for name in on_the_grid}


def _representative_sizes(sketches: Arrays, count: int, kinds: int) -> tuple[list[int], np.ndarray]:
    """Which sizes to measure, and every size's weights on them. Each kind has an equal share, and they never mix."""
    rows = np.hstack([v.swapaxes(0, 1).reshape(count, -1) / _SKETCH_TOLERANCES[name] for name, v in sketches.items()])
    chosen, weights = [], np.zeros((count, count))
    for share in np.split(np.arange(count), kinds):
        indices, within_share = representatives(rows[share])
        weights[np.ix_(share, share[indices])] = within_share
        chosen += share[indices].tolist()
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
    references = {"reference": tester.reference(sizes), "forward_reference": tester.forward_reference(sizes)}
    return references | {"leakage": tester.leakage(sizes, grid), "forward_leakage": tester.forward_leakage(sizes)}


def _junctions(tester: DeviceTester, sizes: list[Size], _grid: Grid) -> Arrays:
    return {"junction": tester.junction(sizes)}


def _accumulation(tester: DeviceTester, sizes: list[Size], _grid: Grid) -> Arrays:
    return {"accumulation": tester.accumulation(sizes)}


def _forward_currents(tester: DeviceTester, sizes: list[Size], grid: Grid) -> Arrays:
    return {"forward_current": tester.current(sizes, tester.reference(sizes), grid)}


def _forward_capacitances(tester: DeviceTester, sizes: list[Size], grid: Grid) -> Arrays:
    return {"forward_capacitance": tester.capacitance(sizes, tester.reference(sizes), grid)}


def _currents(tester: DeviceTester, sizes: list[Size], grid: Grid) -> Arrays:
    return {"current": tester.current(sizes, tester.reference(sizes), grid)}


def _strong_currents(tester: DeviceTester, sizes: list[Size], grid: Grid) -> Arrays:
    levels = tester.current(sizes, tester.reference(sizes), grid)
    return {"strong_current": levels - levels[..., :1, :]}


def _capacitances(tester: DeviceTester, sizes: list[Size], grid: Grid) -> Arrays:
    return {"capacitance": tester.capacitance(sizes, tester.reference(sizes), grid)}


def _noise(tester: DeviceTester, sizes: list[Size], grid: Grid) -> Arrays:
    noise, exponent = tester.noise(sizes, tester.reference(sizes), grid)
    return {"noise": noise, "flicker_exponent": exponent}


def _require_repeatable(tester: DeviceTester) -> None:
    """Refuse a corner whose transistors are drawn at random, since every run would measure another chip."""
    flavours = *tester.description.default_flavours, *tester.description.flavours
    sizes = [(flavour.kind, flavour.min_width_m, flavour.min_length_m) for flavour in flavours]
    first, second = (replace(tester, card=f"{tester.card}.options seed={seed}\n").reference(sizes) for seed in (1, 2))
    if np.abs(first - second).max() > _TOLERANCES["reference"]:
        raise ConfigError(
            f"{tester.description.name}: the transistors of corner {tester.corner} differ from run to run. "
            "Choose a section without Monte Carlo variation, or turn the kit's switches for it off."
        )
