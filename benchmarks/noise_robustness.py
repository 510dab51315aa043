"""What makes NRAF robust to noise? Train on clean clips, and test with white noise added.

    python benchmarks/noise_robustness.py DATA [OTHER ...] [--pair speech,music]

Each remedy's settings are chosen on the pair of classes in the first three fifths of DATA's folds. They are then scored
on its other folds, and on all classes of each OTHER dataset. On 800 + 640 clips it takes about five CPU minutes.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from analogfe import Dataset, Design, load_design, open_dataset
from analogfe.behaviours.sections import Section, discretise_section, section_step, warped_hz
from analogfe.blocks import VOLTAGE, Block, Clock, Signal, register
from analogfe.classifiers import make_classifier, metrics
from analogfe.experiment import Experiment
from analogfe.experiment.conditions import Conditions
from analogfe.experiment.playback import Limits
from analogfe.experiment.scoring import scores_in
from analogfe.report import Table, interval, percent, points
from analogfe.report.terminal import as_text

SNRS_DB = (None, 15, 10, 5)
FLOORS_A = (1e-12, 10e-12, 100e-12, 1e-9, 10e-9)
MEL_FLOORS_DB = (-30, -20, -10, 0, 10)
GAINS_DB = (49, 59, 69)
LOWEST_FLOOR_A = 1e-13
STEEP_SECTIONS = 4


@register
class Skirt(Block):
    """An ideal low-pass section with a notch above its channel, and unity gain at the channel's centre."""

    kind = "skirt"
    takes = (VOLTAGE,)

    corner: float = 1.1  # times the centre, as is the notch
    notch: float = 1.5

    def fastest_hz(self, signal: Signal) -> Any:
        return signal.frequency_hz

    def ideal(self, signal: Signal) -> Any:
        return (signal.frequency_hz,)

    def discretise(self, model: Any, clock: Clock) -> tuple[Any, Any]:
        corner_hz = self.corner * warped_hz(model[0], 1 / clock.step_s)
        gain = abs((1 - self.notch**-2) / (1 - self.corner**-2 + 1j / self.corner))
        section = Section(corner_hz, corner_hz, high=(self.corner / self.notch) ** 2 / gain, low=1 / gain)
        return discretise_section(section, clock.step_s), (0.0, 0.0)

    @staticmethod
    def step(c: Any, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        return section_step(c, state, x)


class Variant(NamedTuple):
    """`floor` is in amperes, or for MFCC in dB of mel power. Without `dct`, 64 principal components are kept."""

    preset: str = "nraf-ideal"
    steep: bool = False
    gain_db: float = 29
    floor: float = 10e-12
    dct: int = 0

    def __str__(self) -> str:
        if self.preset == "mfcc":
            return f"floor {self.floor:g} dB" if np.isfinite(self.floor) else ""
        return f"gain {self.gain_db:g} dB, floor {1e12 * self.floor:g} pA"

    @property
    def design(self) -> Design:
        """The part that must be simulated. Floors are applied afterwards, so that they share one simulation."""
        if self.preset == "mfcc":
            return load_design("mfcc")
        keys = {"ideal": True, "channels": 128, "preamplifier.gain": self.gain_db, "readout.floor": LOWEST_FLOOR_A}
        design = load_design(self.preset, keys)
        stages = list(design.stages.items())
        stages[2:2] = [(f"skirt{i}", Skirt()) for i in range(STEEP_SECTIONS * self.steep)]
        return design.model_copy(update={"stages": dict(stages)})

    def floored(self, frames: np.ndarray) -> np.ndarray:
        if self.preset == "mfcc":
            return np.log10(10 ** (frames / 10) + 10 ** (self.floor / 10))
        return np.log10(1 + (10**frames - 1) * (LOWEST_FLOOR_A / self.floor))


REMEDIES = {
    "MFCC": [Variant("mfcc", floor=-np.inf, dct=13)],
    "MFCC, floor": [Variant("mfcc", floor=floor, dct=13) for floor in MEL_FLOORS_DB],
    "NRAF": [Variant()],
    "floor": [Variant(floor=floor) for floor in FLOORS_A],
    "compression": [Variant(gain_db=gain) for gain in GAINS_DB],
    "steep": [Variant(steep=True)],
    "steep, compression": [Variant(steep=True, gain_db=gain) for gain in GAINS_DB],
    "13 coefficients": [Variant(dct=13)],
    "13 coefficients, floor": [Variant(floor=floor, dct=13) for floor in FLOORS_A],
    "the same, no inhibition": [Variant("mfcc-analog", floor=floor, dct=13) for floor in FLOORS_A],
}
CIRCUITS: dict[str, dict[str, Any]] = {
    "circuit": {},
    "circuit, no noise of its own": {"noise": False},
    "circuit, 13 coefficients, 1 nA floor": {"features.dct": 13, "features.pca": 0, "readout.floor": 1e-9},
}


class Task:
    """Clips and their splits. Answers are conditions × tested clips."""

    def __init__(self, name: str, data: Dataset, splits: Any = None) -> None:
        self.name, self.data, self.splits = name, data.in_memory(16_000), splits or data.splits()
        tested = np.concatenate([test for _, test in self.splits])
        self.true, self.groups = data.labels[tested], data.groups[tested]

    def answers(self, variants: list[Variant]) -> dict[Variant, np.ndarray]:
        found = {}
        for design in dict.fromkeys(variant.design for variant in variants):
            by_snr = list(self._frames(design))
            for variant in (variant for variant in variants if variant.design == design):
                found[variant] = self._classify(variant, [variant.floored(frames) for frames in by_snr])
        return found

    def _frames(self, design: Design) -> Iterator[np.ndarray]:
        experiment = Experiment(self.data, self.splits)
        source = experiment.extractor(design)
        for snr in SNRS_DB:
            playback = experiment.playback(Conditions(design, snr), Limits.of(source), np.arange(len(self.data)))
            parts = [frames for part in range(len(playback.parts)) for _, frames in playback.play(part, source)]
            yield np.concatenate(parts)[np.argsort(np.concatenate(playback.parts))]

    def _classify(self, variant: Variant, by_snr: list[np.ndarray]) -> np.ndarray:
        kept = {"dct": variant.dct} if variant.dct else {"dct": 128, "pca": 64}
        answers = []
        for train, test in self.splits:
            model = make_classifier("gmm-mean-variance", frame_s=0.008, **kept)
            model.fit(by_snr[0][train], self.data.labels[train])
            answers.append([model.predict(frames[test]) for frames in by_snr])
        return np.concatenate(answers, axis=1)

    def circuit_answers(self, keys: dict[str, Any]) -> np.ndarray:
        """Those of the circuit `nraf`, with its noise and its ADC."""
        design = load_design("nraf", keys | {"classifier.name": "gmm-mean-variance"})
        scores = scores_in(Experiment(self.data, self.splits, jobs=1), [Conditions(design, snr) for snr in SNRS_DB])
        return np.array([score.predicted for score in scores])

    def table(self, answers: dict[str, np.ndarray]) -> Table:
        true, groups = (np.tile(column, len(SNRS_DB) - 1) for column in (self.true, self.groups))
        rows = []
        for name, own in answers.items():
            noisy, rivals = own[1:].ravel(), (answers[rival][1:].ravel() for rival in ("MFCC", "MFCC, floor"))
            scores = metrics.accuracy(self.true, own[0], self.groups), metrics.accuracy(true, noisy, groups)
            errors = [interval(1 - right.value, 1 - right.high, 1 - right.low) for right in scores]
            leads = [points(*metrics.paired_difference(true, noisy, rival, groups)) for rival in rivals]
            rows.append([name, *errors, *leads, *map(percent, (own[1:] != self.true).mean(axis=1))])
        columns = ["clean", "in noise", "lead on MFCC", "on MFCC with a floor", *(f"{snr} dB" for snr in SNRS_DB[1:])]
        return Table(f"Error on {self.name}", ["remedy", *columns], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("others", nargs="*")
    parser.add_argument("--pair", default="speech,music", help="two classes of DATA")
    options = parser.parse_args()
    everything = open_dataset(options.data)
    two = everything.subset(np.isin(everything.labels, options.pair.split(",")))
    folds = [test for _, test in two.splits()]
    early = np.isin(np.arange(len(two)), np.concatenate(folds[: round(0.6 * len(folds))]))

    choice = Task(f"{options.pair}, early folds", two.subset(early))
    tried = choice.answers([variant for variants in REMEDIES.values() for variant in variants])
    chosen = {name: max(own, key=lambda v: (tried[v] == choice.true).mean()) for name, own in REMEDIES.items()}
    print(as_text([Table("Chosen", ["remedy", "settings"], [[k, str(v)] for k, v in chosen.items()], labels=2)]))

    later = [(np.flatnonzero(early), np.flatnonzero(~early))]
    others = [(Path(path).name, open_dataset(path), None) for path in options.others]
    for name, data, splits in [(f"{options.pair}, later folds", two, later), *others]:
        task = Task(name, data, splits)
        found = task.answers(list(chosen.values()))
        answers = {remedy: found[variant] for remedy, variant in chosen.items()}
        if data is two:
            answers |= {circuit: task.circuit_answers(keys) for circuit, keys in CIRCUITS.items()}
        print(as_text([task.table(answers)], 200), flush=True)


if __name__ == "__main__":
    main()
