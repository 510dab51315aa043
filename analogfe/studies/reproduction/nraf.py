"""The experiment of Ravindran, Anderson and Slaney (2004): NRAF against MFCC, clean and in white noise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from analogfe.classifiers.metrics import Estimate
from analogfe.data import Columns, Dataset, DataSource, add_white_noise
from analogfe.design import Design, DesignLike, change, chip_of, load_design
from analogfe.design.storage import check_changes, single_values
from analogfe.errors import ConfigError, unknown
from analogfe.experiment import Experiment, Score
from analogfe.experiment.conditions import Conditions
from analogfe.experiment.readout import warn_of_readout
from analogfe.experiment.scoring import scores_in
from analogfe.frontends.extractor import MFCC_WINDOW_S, output_label
from analogfe.progress import track
from analogfe.report import Chart, Part, Table, interval, percent, points
from analogfe.report.plots import COLOURS, confusion_table, draw_spectrum, literal
from analogfe.studies.extraction import features
from analogfe.studies.inputs import check_conditions, checked_data, problems_with
from analogfe.studies.reproduction import published
from analogfe.studies.reproduction.common import (
    Reproduction,
    figures_of,
    score_figures,
    scored_on,
    verdict,
)
from analogfe.studies.result import Origin

METHODS = "mean-variance", "all-frames", "stacked"
SNRS_DB = None, 15, 10, 5
PAIR = "speech", "music"
_PICTURE_SNR_DB = 10
_PICTURE_S = 5.0
_PICTURE_RANGE_DB = 60


@dataclass(frozen=True)
class Comparison:
    """Both front ends on the same clips. `lead` is NRAF's accuracy minus MFCC's."""

    mfcc: Score
    nraf: Score
    lead: Estimate

    def figures(self) -> dict[str, Any]:
        return {"mfcc": score_figures(self.mfcc), "nraf": score_figures(self.nraf), **figures_of("lead", self.lead)}


@dataclass(frozen=True)
class NoiseTest:
    """Two `classes`, trained clean and tested at each SNR in dB. None stands for clean."""

    classes: tuple[str, ...]
    conditions: str
    majority_error: float
    by_snr: dict[int | None, Comparison]


@dataclass(frozen=True, repr=False)
class NrafReproduction(Reproduction):
    """A comparison for each of `methods`, and the `noise` test if the data has its classes. Intervals are 95 %."""

    paper = "nraf"

    origin: Origin
    design: Design
    conditions: str
    classes: tuple[str, ...]
    methods: dict[str, Comparison]
    noise: NoiseTest | None
    problems: list[str]
    example: Dataset  # one clip, for the pictures

    def figures(self) -> dict[str, Any]:
        found: dict[str, Any] = {name: getattr(self, name) for name in ("paper", "classes", "conditions", "problems")}
        found |= {"methods": {method: pair.figures() for method, pair in self.methods.items()}, "noise": None}
        if noise := self.noise:
            rows = [{"snr_db": snr, **pair.figures()} for snr, pair in noise.by_snr.items()]
            found["noise"] = {"classes": noise.classes, "majority_error": noise.majority_error, "by_snr": rows}
        found["published"] = {
            "source": f"{published.NRAF_PAPER}, on another corpus",
            "accuracy": published.NRAF_ACCURACY,
            "noise_error": [
                {"snr_db": snr} | {side: errors[snr] for side, errors in published.NRAF_NOISE_ERROR.items()}
                for snr in SNRS_DB
            ],
            "majority_error": published.NRAF_MAJORITY_ERROR,
        }
        return found

    def parts(self) -> list[Part]:
        method = (
            f"{self.conditions}. NRAF is the design {self.design.name}. This replicates the method only: "
            f"figures marked * were published by {published.NRAF_PAPER} for another corpus ({published.NRAF_CORPUS})."
        )
        parts: list[Part] = [self._answer(), method]
        parts += [f"Problem in {problem}." for problem in self.problems]
        parts.append(self._accuracy())
        if self.noise:
            parts += [_noise_table(self.noise), _noise_chart(self.noise)]
        parts.append(self._pictures())
        return parts + [self._confusion(side, method) for side in ("mfcc", "nraf") for method in METHODS]

    def _answer(self) -> str:
        clean = ", ".join(f"{verdict(pair.lead)} ({method})" for method, pair in self.methods.items())
        answer = f"NRAF against MFCC on {self.origin.data}: {clean}. "
        if not self.noise:
            return f"{answer}The noise test was left out, as there is no speech and music; name two classes as `pair`."
        noisy = (f"{verdict(pair.lead)} at {snr} dB" for snr, pair in self.noise.by_snr.items() if snr is not None)
        return f"{answer}In noise: {', '.join(noisy)}."

    def _accuracy(self) -> Table:
        rows = [
            [
                method,
                interval(*pair.mfcc.accuracy),
                interval(*pair.nraf.accuracy),
                points(*pair.lead),
                *(_as_printed(figures.get(method)) for figures in published.NRAF_ACCURACY.values()),
            ]
            for method, pair in self.methods.items()
        ]
        return Table("Accuracy, with 95 % intervals", ["method", *_COLUMNS], rows, _NOTE)

    def _confusion(self, side: str, method: str) -> Table:
        counts = getattr(self.methods[method], side).confusion
        table = confusion_table(self.classes, counts, f"Confusion matrix: {side.upper()}, {method}")
        theirs, names = published.NRAF_CONFUSION[side].get(method), [name.lower() for name in self.classes]
        if theirs is None or sorted(names) != sorted(published.NRAF_CLASSES):
            return table
        order = [published.NRAF_CLASSES.index(name) for name in names]
        return replace(
            table,
            columns=[*table.columns, *(f"{name}*" for name in names)],
            rows=[[*row, *(str(theirs[i][j]) for j in order)] for row, i in zip(table.rows, order, strict=True)],
            note=f"{table.note} {_MARK} {published.NRAF_ERRATA.get((side, method), '')}".strip(),
        )

    def _pictures(self) -> Chart:
        def draw(figure: Any) -> None:
            rate_hz, noise_seed = self.design.sample_rate, self.origin.settings["noise_seed"]
            clip = self.example.load([0], rate_hz)[0][: round(_PICTURE_S * rate_hz)]
            noisy = add_white_noise(clip, rate_hz, _PICTURE_SNR_DB, noise_seed)
            spectrum = features(self.design, noisy, rate_hz=rate_hz, noise_seed=noise_seed, changes={"features.dct": 0})
            left, right = figure.subplots(1, 2)
            _draw_spectrogram(left, noisy, rate_hz)
            label = output_label(chip_of(self.design))
            draw_spectrum(right, spectrum.values, spectrum.frame_rate_hz, spectrum.frequency_hz, label)
            left.set_title("spectrogram")
            right.set_title("auditory spectrum")

        title = f"One '{self.example.labels[0]}' clip in white noise at {_PICTURE_SNR_DB} dB SNR"
        return Chart(title, draw, (9.0, 3.4))


_COLUMNS = "MFCC", "NRAF", "NRAF's lead, points", "MFCC*", "NRAF*"
_MARK = "* Published, from another corpus."
_NOTE = f"A lead whose interval contains zero is inconclusive. {_MARK}"


def _as_printed(fraction: float | None) -> str:
    return "not tried" if fraction is None else f"{100 * fraction:.2f} %"


def _noise_table(noise: NoiseTest) -> Table:
    rows = [
        [
            "clean" if snr is None else f"{snr} dB",
            interval(*pair.mfcc.error),
            interval(*pair.nraf.error),
            points(*pair.lead),
            *(_as_printed(errors[snr]) for errors in published.NRAF_NOISE_ERROR.values()),
        ]
        for snr, pair in noise.by_snr.items()
    ]
    rows.append(
        ["majority class", *[percent(noise.majority_error)] * 2, "", *[_as_printed(published.NRAF_MAJORITY_ERROR)] * 2]
    )
    title = f"Error on {' against '.join(noise.classes)}, trained clean (mean-variance)"
    note = f"{noise.conditions}. The last row always answers with the larger class. {_NOTE}"
    return Table(title, ["SNR", *_COLUMNS], rows, note)


def _noise_chart(noise: NoiseTest) -> Chart:
    def draw(figure: Any) -> None:
        axes, labels = figure.subplots(), ["clean" if snr is None else f"{snr} dB" for snr in noise.by_snr]
        for colour, (side, theirs) in zip(COLOURS, published.NRAF_NOISE_ERROR.items(), strict=False):
            value, low, high = 100 * np.array([getattr(pair, side).error for pair in noise.by_snr.values()]).T
            axes.plot(labels, value, "o-", color=colour, label=side.upper())
            axes.fill_between(labels, low, high, color=colour, alpha=0.15, linewidth=0)
            errors = [100 * theirs[snr] for snr in noise.by_snr]
            axes.plot(labels, errors, "x:", color=colour, label=f"{side.upper()}, published (another corpus)")
        axes.axhline(100 * noise.majority_error, color="grey", linestyle="--", label="majority class")
        axes.set(xlabel="SNR of the test clips", ylabel=literal(f"error on {' and '.join(noise.classes)} (%)"))
        figure.legend(loc="outside lower center", ncols=3)

    return Chart("Error in white noise, with 95 % intervals", draw)


def _draw_spectrogram(axes: Any, clip: np.ndarray, rate_hz: float) -> None:
    from scipy.signal import spectrogram

    window = round(MFCC_WINDOW_S * rate_hz)
    clip = np.pad(clip, (0, max(window - len(clip), 0)))
    _, _, density = spectrogram(clip, rate_hz, "hann", nperseg=window, noverlap=3 * window // 4)
    level_db = 10 * np.log10(density + 1e-20)
    extent, least_db = (0, len(clip) / rate_hz, 0, rate_hz / 2e3), level_db.max() - _PICTURE_RANGE_DB
    image = axes.imshow(level_db, origin="lower", aspect="auto", extent=extent, vmin=least_db)
    axes.figure.colorbar(image, ax=axes, label="dBFS/Hz")
    axes.set(xlabel="time (s)", ylabel="frequency (kHz)")


def reproduce_nraf(
    data: DataSource,
    *,
    design: DesignLike = "nraf-ideal",
    test: DataSource | None = None,
    columns: Columns = None,
    pair: str | Sequence[str] | None = None,
    seed: int = 0,
    noise_seed: int = 0,
    jobs: int | None = None,
    device: str = "cpu",
    changes: Mapping[str, Any] | None = None,
) -> NrafReproduction:
    """Score MFCC and NRAF by each of the paper's methods, then on two classes in white noise.

    Parameters
    ----------
    data, test, columns : as for `evaluate`
    design, changes
        What stands for NRAF; "nraf" is the circuit. MFCC gets as many Gaussians as it does.
    pair : two class names, optional
        For the noise test. By default speech and music, or the only two classes there are.
    """
    if chosen := {"classifier.name", "classifier.spread", "classifier.window"} & set(single_values(changes or {})):
        raise ConfigError(
            f"{min(chosen)} has no effect, since the experiment runs the paper's three GMMs. Leave it out"
        )
    before = load_design(design)
    nraf = change(before, changes or {})
    check_changes([(before, nraf)], changes or {}, "gmm-mean-variance")  # of the three, it reads most keys
    if not nraf.stages:
        raise ConfigError(f"{nraf.name} has no stages, so it cannot stand for NRAF. Give nraf-ideal or nraf")
    check_conditions(nraf)
    mfcc = load_design("mfcc", {"classifier.components": nraf.classifier.components})
    dataset = checked_data(nraf, data, test, columns, seed=seed)
    pair = _pair(pair, dataset.classes)
    options: dict[str, Any] = {"seed": seed, "noise_seed": noise_seed, "jobs": jobs, "device": device}
    experiment = Experiment(dataset, **options)
    two = Experiment(dataset.subset(np.isin(dataset.labels, pair)), **options) if pair else None
    problems = problems_with(nraf, dataset) + warn_of_readout(experiment, Conditions(nraf))

    def compare(experiment: Experiment, method: str, snrs: Sequence[int | None]) -> list[Comparison]:
        designs = (change(front_end, {"classifier.name": f"gmm-{method}"}) for front_end in (mfcc, nraf))
        scores = [scores_in(experiment, [Conditions(own, snr) for snr in snrs]) for own in designs]
        return [Comparison(theirs, ours, ours.lead_over(theirs)) for theirs, ours in zip(*scores, strict=True)]

    methods = {method: compare(experiment, method, [None])[0] for method in track(METHODS, "Methods")}
    noise = None
    if two:
        by_snr = dict(zip(SNRS_DB, compare(two, "mean-variance", SNRS_DB), strict=True))
        noise = NoiseTest(two.data.classes, scored_on(two), 1 - np.bincount(two.true).max() / len(two.true), by_snr)
    shown = np.flatnonzero(dataset.labels == (pair or dataset.classes)[0])[:1]
    return NrafReproduction(
        origin=Origin.of("reproduce", nraf, dataset, pair=pair or None, seed=seed, noise_seed=noise_seed),
        design=nraf,
        conditions=scored_on(experiment),
        classes=dataset.classes,
        methods=methods,
        noise=noise,
        problems=problems,
        example=dataset.subset(shown).in_memory(nraf.sample_rate),
    )


def _pair(asked: str | Sequence[str] | None, classes: tuple[str, ...]) -> list[str]:
    """The classes of the noise test as the data spells them, or none."""
    spelling = {name.lower(): name for name in classes} | {name: name for name in classes}
    if asked is None:
        return [spelling[name] for name in PAIR] if set(PAIR) <= set(spelling) else list(classes) * (len(classes) == 2)
    found = []
    for name in map(str.strip, asked.split(",")) if isinstance(asked, str) else map(str, asked):
        if not (own := spelling.get(name) or spelling.get(name.lower())):
            raise ConfigError(f"pair: {unknown('class', name, classes)}")
        found.append(own)
    if len(found) != 2 or found[0] == found[1]:
        raise ConfigError(f"pair is {asked!r}; give two different classes, as in speech,music")
    return found
