"""Find the tuned constants of the behaviours again, and print them beside those in the source.

    python benchmarks/constants.py curves      the wide OTA's saturation curve, from its transistors
    python benchmarks/constants.py rectifier   the three numbers in the class-AB node's step
    python benchmarks/constants.py fastmath    the polynomials of log2 and exp2
    python benchmarks/constants.py region      ngspice's error on each side of the three bounds of the model's region

The bounds on the time step are checked by `step_range.py`.
"""

import argparse
import itertools
import warnings
from collections.abc import Callable
from unittest.mock import patch

import numpy as np
from scipy.optimize import least_squares, minimize

from analogfe.behaviours import class_ab, fastmath, saturation
from analogfe.circuit import Cell, Reference, rails, um
from analogfe.data import speech_like
from analogfe.design import chip_of, load_design
from analogfe.process import load_process
from analogfe.studies.validation import SpiceComparison, block_checks, chain
from analogfe.studies.validation.step_error import step_errors
from analogfe.topologies.otas import WideOtas

PROCESSES = ("c5", "gf180mcu")


def transistor_curve(otas: WideOtas, process: str, tail_a: float, z: np.ndarray) -> np.ndarray:
    """An OTA's output over its tail current, for inputs of `z` times its range."""
    technology = load_process(process).at()
    devices = otas.biased_ota(Reference("bias", "vbias", "bias", tail_a), "in", "ref", "out")
    values, ref_v = {device.name: 0.0 for device in devices} | {"bias": tail_a}, rails(technology)["ref"]
    rest = Cell(technology, devices, values, (1, 1), {"in": ref_v, "out": ref_v}, {})
    range_v = rest.amps("bias_ota_tail").item() / abs(rest.reduce("out", "in").g[0, 1].item())
    swept = Cell(technology, devices, values, (1, len(z)), {"in": ref_v + z * range_v, "out": ref_v}, {})
    return (-swept.drawn_a("out") / rest.amps("bias_ota_tail"))[0]


def curves() -> None:
    otas, z = WideOtas(um(24, 6), um(12, 12), um(12, 12)), np.linspace(-2, 2, 60)
    measured = np.array([transistor_curve(otas, p, amps, z) for p in PROCESSES for amps in (1e-10, 2e-9, 2e-8)])
    source = saturation.WIDE_LIMIT, saturation.WIDE_CENTRE, saturation.WIDE_DEPTH
    # The scale is held: with the other three numbers free, it hardly changes the curve.
    fitted = least_squares(lambda numbers: (saturation.wide_curve(z, *numbers) - measured).ravel(), source).x
    for name, numbers in (("source", source), ("fitted", fitted)):
        errors = np.abs(saturation.wide_curve(z, *numbers) - measured)
        print(f"limit, centre and depth, {name}: {np.round(numbers, 4)}, largest error {errors.max():.3f}")


def rectifier() -> None:
    current = np.linspace(-8, 8, 400)
    exact = current / (1 - 2**-current)

    def largest_error(numbers: tuple[float, float]) -> float:
        root = np.maximum(np.log(2) ** -0.25 - numbers[0] * np.abs(current), numbers[1])
        return np.abs(np.maximum(current, 0) + root**4 - exact).max()

    source = class_ab._WEIGHT_SLOPE, class_ab._LEAST_WEIGHT_ROOT
    for name, numbers in (("source", source), ("fitted", minimize(largest_error, (0.1, 0.5), method="Nelder-Mead").x)):
        print(f"weight, {name}: {numbers[0]:.3f} and {numbers[1]:.2f}, largest error {largest_error(numbers):.3f}")

    conditions = [{"process": p, "level": level, "channels": 64} for p in PROCESSES for level in (53, 65, 77)]
    designs = [load_design("nraf", changes) for changes in conditions]
    for units in sorted({0.5, 1.0, 1.4, class_ab._COUNTED_UNITS, 2.5, 4.0, 8.0}):
        with patch.object(class_ab, "_COUNTED_UNITS", units):
            errors = np.array([step_errors(design) for design in designs])
        print(f"counted units {units:g}: mean step error {errors.mean():.2%}, largest {errors.max():.2%}")


def polynomials() -> None:
    share = (1 - np.cos(np.pi * np.arange(200) / 199)) / 2  # on these nodes, least squares is nearly minimax
    rows: list[tuple[str, Callable, np.ndarray, np.ndarray, int, int]] = [
        ("log2(1 + m)", lambda m: fastmath.log2(1 + m), share, np.log2(1 + share), 1, 6),
        ("exp2(f) - 1", lambda f: fastmath.exp2(f) - 1, share, 2**share - 1, 1, 4),
        (
            "rough_log2(m) - (m - 1)",
            lambda m: fastmath.rough_log2(m) - m + 1,
            1 + share,
            np.log2(1 + share) - share,
            0,
            3,
        ),
    ]
    for name, source, x, exact, lowest, highest in rows:
        powers = x[:, None] ** np.arange(lowest, highest + 1)
        fitted = np.linalg.lstsq(powers, exact)[0]
        source_error = np.abs([source(value) for value in x] - exact).max()
        print(
            f"{name}: {fitted.round(7)}, error {np.abs(powers @ fitted - exact).max():.1e}; source {source_error:.1e}"
        )


def region() -> None:
    """Each scan moves one figure past its bound, on a bank of one channel."""
    sound = speech_like(0.4, 16_000)

    def own_checks(comparison: SpiceComparison, stage: str) -> list:
        behaviour = comparison.chip.stages[stage].behaviour
        return [check for job in block_checks(behaviour, comparison, stage, 0) for check in job()]

    def speech_checks(comparison: SpiceComparison, stage: str) -> list:
        return chain.speech(comparison, chain.excerpts(comparison, sound)[0], 6.0, "speech")[:1]

    scans = [
        ("bandpass", "capacitor", (8e-12, 4e-12, 3e-12, 2.4e-12, 2e-12), lambda f: f.stray, own_checks),
        ("compressor", "bias", (20e-9, 5e-9, 2e-9, 1e-9, 0.5e-9), lambda f: 2 * np.pi * 3000 * f.lag_s, speech_checks),
        (
            "smoother",
            "capacitor",
            (10e-12, 5e-12, 3e-12, 2e-12, 1e-12),
            lambda f: 2 * np.pi * f.corner_hz * f.lag_s,
            own_checks,
        ),
    ]
    warnings.simplefilter("ignore")
    for (stage, key, values, figure, checks), process in itertools.product(scans, PROCESSES):
        low_hz = 180 if stage == "bandpass" else 3000  # where each effect is at its worst
        for value in values:
            changes = {"process": process, "channels": 1, "bandpass.low": low_hz, "bandpass.high": 1.2 * low_hz}
            chip = chip_of(load_design("nraf", changes | {f"{stage}.{key}": value}))
            worst = max(checks(SpiceComparison(chip), stage), key=lambda check: check.error / check.limit)
            shown = np.max(figure(chip.nominal.figures[stage]))
            used = worst.error / worst.limit
            print(f"{stage} on {process}, at {shown:.3f}: {worst.quantity} at {used:.0%} of its limit")


if __name__ == "__main__":
    parts = {"curves": curves, "rectifier": rectifier, "fastmath": polynomials, "region": region}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=parts)
    parts[parser.parse_args().part]()
