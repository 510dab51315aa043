"""The error that the time step adds, over the whole legal range of every number in the presets' stages.

    python benchmarks/step_range.py --rounds 4

A round draws each number of each preset once, with up to three others, in a random process, corner and kind of bias.
Half of the circuits run on a mismatched die. It exits 1 if a design that is accepted passes the tolerance.
"""

import argparse
import sys

import numpy as np

from analogfe.design import change, load_design
from analogfe.errors import ConfigError
from analogfe.studies.validation.step_error import TOLERANCE, legal_ranges, random_changes, step_errors

PRESETS = ("nraf", "nraf-lean", "nraf-ideal", "mfcc-analog", "ams", "simple-ota")
VARIANTS = {"simple-ota": ("nraf", {"bandpass.topology": "simple-ota"})}
SWITCHED_SHARE = 0.1  # of the draws, for each of saturation and parasitics


def row(name: str, rounds: int, seed: int) -> list[object]:
    """Draw a preset's designs, and print those that pass the tolerance."""
    design, rng = load_design(*VARIANTS.get(name, [name])), np.random.default_rng([seed, *name.encode()])
    keys, errors, refused, for_steps = list(legal_ranges(design)), [], 0, 0
    for key in keys * rounds:
        changes = random_changes(design, rng, [key, *map(str, rng.choice(keys, rng.integers(4)))])
        changes |= {switch: False for switch in ("saturation", "parasitics") if rng.random() < SWITCHED_SHARE}
        die = int(rng.integers(1000)) if not design.ideal and rng.random() < 0.5 else None
        try:
            errors.append(step_errors(change(design, changes), die).max())
        except ConfigError as error:
            refused += 1
            for_steps += "step" in str(error)
            continue
        if not errors[-1] <= TOLERANCE:
            print(f"{errors[-1]:.1%}: {(name, changes, die)}", file=sys.stderr, flush=True)
    shares = (f"{100 * error:.1f} %" for error in np.quantile(errors, [0.5, 0.99, 1]))
    over = sum(not error <= TOLERANCE for error in errors)
    return [f"`{name}`", len(keys) * rounds, refused - for_steps, for_steps, *shares, over]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("presets", nargs="*", default=PRESETS)
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    refusals, passed = ["Refused as a circuit", "Refused for its steps"], True
    columns = ["From", "Drawn", *refusals, "Median error", "99th percentile", "Worst", f"Over {100 * TOLERANCE:.0f} %"]
    print(f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
    for name in arguments.presets:
        found = row(name, arguments.rounds, arguments.seed)
        print(f"| {' | '.join(map(str, found))} |", flush=True)
        passed = passed and not found[-1]
    sys.exit(not passed)


if __name__ == "__main__":
    main()
