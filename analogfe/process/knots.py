"""Choose the knots of the tables: the widths and lengths that they hold, and between which they interpolate."""

import warnings
from collections.abc import Sequence
from itertools import product

import numpy as np

from analogfe.errors import AnalogFEWarning
from analogfe.process.description import BIN_SLACK_M
from analogfe.process.measure import DeviceTester
from analogfe.units import render

_BESIDE_EDGE_M = 2e-9
_THRESHOLD_ERROR_V = 2e-4  # about 0.5 % of a subthreshold current
# Knots per dimension that refinement may add; twice as many for one flavour, whose sizes reach further.
_MOST_ADDED = 12


def knots_m(edges_m: Sequence[float], low_m: float, high_m: float, ratio: float) -> np.ndarray:
    """Sizes at most `ratio` apart, and on and beside each bin edge, where a model may jump."""
    between_bins_m = sorted(set(edges_m))[1:-1]
    inner_m = [edge for edge in between_bins_m if low_m + BIN_SLACK_M < edge < high_m - BIN_SLACK_M]
    found_m = [low_m, *(edge + side * _BESIDE_EDGE_M for edge in between_bins_m for side in (-1, 1))]
    for start_m, stop_m in zip([low_m, *inner_m], [*inner_m, high_m], strict=True):
        steps = int(np.ceil(np.log(stop_m / start_m) / np.log(ratio)))
        found_m += [*np.geomspace(start_m, stop_m, steps + 1)[1:]]
    return np.unique(np.clip(found_m, low_m, high_m).round(13))


def refined(
    tester: DeviceTester, kinds: Sequence[str], widths_m: np.ndarray, lengths_m: np.ndarray
) -> list[np.ndarray]:
    """Halve steps in width and length until thresholds interpolate well, as short and narrow channels need."""
    sizes_m = [widths_m, lengths_m]
    for axis, what in enumerate(("width", "length")):
        most = len(sizes_m[axis]) + _MOST_ADDED * (2 if len(kinds) == 1 else 1)
        while True:
            middles_m = 2 / (1 / sizes_m[axis][:-1] + 1 / sizes_m[axis][1:])
            probes_m = [ends_m[[0, -1]] for ends_m in sizes_m]
            probes_m[axis] = np.sort([*sizes_m[axis], *middles_m])
            volts = tester.reference(list(product(kinds, *probes_m)))
            volts = np.moveaxis(volts.reshape(len(kinds), *map(len, probes_m), -1), axis + 1, 0)
            error_v = np.abs(volts[1::2] - (volts[:-1:2] + volts[2::2]) / 2).max(axis=(1, 2, 3))
            error_v[np.diff(sizes_m[axis]) < 2 * _BESIDE_EDGE_M] = 0
            room = min(int((error_v > _THRESHOLD_ERROR_V).sum()), most - len(sizes_m[axis]))
            if room <= 0:
                break
            sizes_m[axis] = np.sort([*sizes_m[axis], *middles_m[np.argsort(-error_v)[:room]]])
        if error_v.max() > 3 * _THRESHOLD_ERROR_V:
            models = [tester.description.required_flavour(kind).model for kind in kinds]
            warnings.warn(
                f"{tester.description.name}: thresholds are off by up to {render(error_v.max(), 'V', 2)} between the "
                f"measured sizes, near a {what} of {render(middles_m[error_v.argmax()], 'm')}. "
                f"Narrow the range from min_{what}_m to max_{what}_m for {' and '.join(models)}.",
                AnalogFEWarning,
                stacklevel=1,
            )
    return sizes_m
