"""Seeded random variations of nraf, for showing that the limits hold beyond the presets."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from analogfe.design import Design, chip_of, load_design, region

# Each key's range, for a full-sized bank and for a lean one. Sizes are widths and lengths in micrometres.
_RANGES = {
    "channels": ((24, 160), (6, 24)),
    "bandpass.q": ((2, 8), (1, 3)),
    "bandpass.capacitor": ((3e-12, 16e-12), (0.3e-12, 3e-12)),
    "compressor.bias": ((8e-9, 40e-9), (0.5e-9, 6e-9)),
    "rectifier.capacitor": ((5e-12, 20e-12), (2e-12, 10e-12)),
    "rectifier.rest": ((5e-12, 20e-12), (5e-12, 20e-12)),
    "smoother.capacitor": ((5e-12, 20e-12), (3e-12, 20e-12)),
    "smoother.tau": ((5e-3, 12e-3), (5e-3, 12e-3)),
}
_SIZES = {
    ("bandpass.pair",): (((12, 48), (3, 9)), ((2, 12), (1.8, 5))),
    ("bandpass.mirror",): (((6, 18), (6, 18)), ((2, 8), (3, 12))),
    ("bandpass.tail",): (((8, 30), (8, 30)), ((3, 20), (10, 60))),
    ("compressor.pair",): (((12, 48), (3, 12)), ((6, 40), (3, 12))),
    ("compressor.mirror", "inhibition.copy_size"): (((6, 18), (6, 18)), ((2, 8), (3, 12))),
    ("inhibition.mirror",): (((6, 18), (6, 18)), ((2, 8), (4, 16))),
    ("rectifier.diode", "smoother.loop"): (((12, 30), (6, 14)), ((10, 40), (5, 20))),
    ("smoother.mirror",): (((8, 24), (8, 24)), ((8, 40), (8, 40))),
}


def random_designs(lean: bool) -> Iterator[Design]:
    """The draws of seeds 0, 1, 2 and so on, without those that the region check warns of."""
    for seed in itertools.count():
        design = load_design("nraf", {"name": f"{'lean' if lean else 'random'} {seed}", **random_changes(seed, lean)})
        if not region.problems(chip_of(design)):
            yield design


def random_changes(seed: int, lean: bool) -> dict[str, Any]:
    """Changes to nraf, drawn log-uniformly."""
    rng = np.random.default_rng([seed, lean])

    def draw(low: float, high: float) -> float:
        return float(f"{np.exp(rng.uniform(np.log(low), np.log(high))):.3g}")

    changes: dict[str, Any] = {key: draw(*ranges[lean]) for key, ranges in _RANGES.items()}
    changes["channels"] = round(changes["channels"])
    changes["rectifier.servo_bias"] = changes["compressor.bias"] * draw(1, 2)
    for keys, ranges in _SIZES.items():
        size = {side: f"{draw(*span)} um" for side, span in zip(("width", "length"), ranges[lean], strict=True)}
        changes |= {f"{key}.{side}": value for key in keys for side, value in size.items()}
    return changes | {f"{stage}.trim.bits": int(rng.choice([0, 5])) for stage in ("bandpass", "compressor", "smoother")}
