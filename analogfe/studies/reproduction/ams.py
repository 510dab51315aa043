"""The experiment of Ağcaer, Schlesinger, Hoffmann and Martin (2015): AMS features, as published and optimised."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from analogfe.behaviours.sections import warped_hz
from analogfe.blocks.ams_ideal import Bank
from analogfe.classifiers.metrics import Estimate
from analogfe.data import Columns, DataSource
from analogfe.design import Design, chip_of, load_design
from analogfe.design.graph import Stage
from analogfe.experiment import Experiment, Score, run_trial
from analogfe.report import Chart, Part, Table, interval, percent, points
from analogfe.report.plots import COLOURS, confusion_chart, confusion_table
from analogfe.studies.inputs import checked_data
from analogfe.studies.optimization import Optimization, optimize
from analogfe.studies.reproduction import published
from analogfe.studies.reproduction.common import (
    Reproduction,
    figures_of,
    score_figures,
    scored_on,
    verdict,
)
from analogfe.studies.result import Origin, PathLike

PRESET = "ams-ideal"


@dataclass(frozen=True, repr=False)
class AmsReproduction(Reproduction):
    """Held-out scores of the `paper_parameters`, of `optimised` ones and of `mfcc`. Intervals are 95 %.

    Each fold of `optimised` is scored by a search that never saw it. `search` holds the design and the history.
    """

    paper = "ams"

    origin: Origin
    conditions: str
    same_corpus: bool
    classes: tuple[str, ...]
    paper_parameters: Score
    optimised: Score
    mfcc: Score
    lead_on_mfcc: Estimate
    search: Optimization

    @property
    def _designs(self) -> dict[str, Design]:
        start = self.search.space.design
        name = "paper's parameters" if start == load_design(PRESET) else "paper's parameters, as changed"
        return {name: start, "optimised": self.search.design}

    @property
    def _source(self) -> str:
        corpus = "this corpus, with folds of its own" if self.same_corpus else "another corpus (DCASE 2013 scenes)"
        return f"{published.AMS_PAPER}, on {corpus}"

    def figures(self) -> dict[str, Any]:
        search = self.search
        return {
            **{name: getattr(self, name) for name in ("paper", "classes", "conditions")},
            **{name: score_figures(getattr(self, name)) for name in ("paper_parameters", "optimised", "mfcc")},
            **figures_of("lead_on_paper_parameters", search.difference),
            **figures_of("lead_on_mfcc", self.lead_on_mfcc),
            "optimistic_accuracy": search.optimistic_accuracy,
            "values": search.values,
            "published": {"source": self._source, "optimistic_accuracy": published.AMS_ACCURACY},
        }

    def parts(self) -> list[Part]:
        answer = (
            f"{self.title}: {interval(*self.optimised.accuracy)} accuracy with optimised parameters, on clips that the "
            f"search never saw. Against the {next(iter(self._designs))}: {verdict(self.search.difference)}. "
            f"Against MFCC: {verdict(self.lead_on_mfcc)}."
        )
        parts: list[Part] = [answer, self._method(), self._accuracy(), responses_chart(self._designs)]
        searched = self.search.parts()
        parts += [part for part in searched if isinstance(part, Table) and part.columns[0] == "key"]
        parts += [part for part in searched if isinstance(part, Chart)]
        for name, own in zip(self._designs, (self.paper_parameters, self.optimised), strict=True):
            parts.append(confusion_table(self.classes, own.confusion, f"Confusion matrix: {name}"))
        return [
            *parts,
            confusion_chart(self.classes, self.optimised.confusion, "Share of each class's clips, optimised"),
        ]

    def _method(self) -> str:
        settings, searches = self.origin.settings, len(self.search.searches)
        words = f"{self.conditions}. CMA-ES started from the paper's parameters and ran {settings['generations']} "
        words += "generations of {} (the paper: {} of {})".format(settings["population"], *published.AMS_SEARCH)
        if searches > 1:
            words += ", once without each fold, and once on every clip for the optimistic figure and the filters shown"
        if self.same_corpus:
            return f"{words}."
        return f"{words}. This replicates the method only, as the corpus is not the paper's."

    def _accuracy(self) -> Table:
        search = self.search
        count = list(chip_of(search.design).stages.values())[-1].signal.channels
        rows = [
            [f"{count} features, optimised without the clips scored", interval(*self.optimised.accuracy), "", ""],
            [f"{count} features, {next(iter(self._designs))}", interval(*search.start), points(*search.difference), ""],
            ["means and deviations of 13 MFCCs", interval(*self.mfcc.accuracy), points(*self.lead_on_mfcc), ""],
            [
                "optimistic: optimised on the clips scored",
                percent(search.optimistic_accuracy),
                "",
                f"{100 * published.AMS_ACCURACY:g} %",
            ],
        ]
        note = f"A lead whose interval contains zero is inconclusive. * By {self._source}."
        columns = ["", "accuracy", "first row's lead, points", "published*"]
        return Table("Accuracy, with 95 % intervals", columns, rows, note)


def response_db(stage: Stage, hertz: np.ndarray) -> np.ndarray:
    """The gain of an ideal filter bank, as frequencies × channels."""
    s = 1j * np.reshape(warped_hz(hertz, stage.signal.rate_hz), (-1, 1))
    gain = np.ones((len(hertz), stage.signal.channels))
    for centre_hz, width_hz, high, band, low in stage.behaviour.ideal(stage.signal):
        gain *= np.abs((high * s**2 + band * width_hz * s + low * centre_hz**2) / (s**2 + width_hz * s + centre_hz**2))
    return 20 * np.log10(gain)


def responses_chart(designs: Mapping[str, Design]) -> Chart:
    """A column for each design: its bands, then each band's modulation filters."""
    banks = {
        name: [stage for stage in chip_of(design).stages.values() if isinstance(stage.block, Bank)]
        for name, design in designs.items()
    }
    count = next(iter(banks.values()))[0].signal.channels

    def draw(figure: Any) -> None:
        grid = figure.subplots(1 + count, len(banks), sharex="row", sharey=True, squeeze=False)
        for column, (name, (bands, modulation)) in zip(grid.T, banks.items(), strict=True):
            panels = [(bands, 0, 10.0, f"{name}: bands")]
            panels += [(modulation, band, 1.0, f"modulation filters of band {band + 1}") for band in range(count)]
            for axes, (stage, parent, lowest_hz, title) in zip(column, panels, strict=True):
                hertz = np.geomspace(lowest_hz, 0.499 * stage.signal.rate_hz, 600)
                axes.set_prop_cycle(color=COLOURS)
                axes.semilogx(hertz, response_db(stage, hertz)[:, np.array(stage.signal.parents) == parent])
                axes.set(title=title, ylim=(-40, 3))
        figure.supxlabel("frequency (Hz)", size="medium")
        figure.supylabel("gain (dB)", size="medium")

    return Chart("Filter responses", draw, (8.0, 0.6 + 1.4 * (1 + count)))


def reproduce_ams(
    data: DataSource,
    *,
    output: PathLike | None = None,
    generations: int = published.AMS_SEARCH[0],
    population: int = published.AMS_SEARCH[1],
    seed: int = 0,
    noise_seed: int = 0,
    jobs: int | None = None,
    device: str = "cpu",
    columns: Columns = None,
    changes: Mapping[str, Any] | None = None,
    force: bool = False,
) -> AmsReproduction:
    """Score `ams-ideal` with the paper's parameters and with optimised ones, beside MFCC with the same classifier.

    Parameters
    ----------
    data : as for `evaluate`, such as the DCASE 2013 folder
        Its folds are nested: each is scored by a search on the others. A train/test split has one search.
    output, generations, population, columns, force : as for `optimize`
        With an `output` folder, a run that was stopped carries on.
    """
    design = load_design(PRESET, changes)
    dataset = checked_data(design, data, None, columns, seed=seed)
    options: dict[str, Any] = {"seed": seed, "noise_seed": noise_seed, "jobs": jobs, "device": device}
    size: dict[str, Any] = {"generations": generations, "population": population}
    experiment = Experiment(dataset, **options)
    search = optimize(design, dataset, output, nested=len(experiment.splits) > 1, force=force, **size, **options)
    optimised = Score.of(experiment, np.searchsorted(dataset.classes, search.predicted))
    classifier = design.classifier.model_copy(update={"spread": True})
    mfcc = run_trial(experiment, load_design("mfcc").model_copy(update={"classifier": classifier})).score
    return AmsReproduction(
        origin=Origin.of("reproduce", design, dataset, **size, seed=seed, noise_seed=noise_seed),
        conditions=f"{scored_on(experiment)}, with {design.classifier.name}",
        same_corpus=dataset.corpus == published.AMS_CORPUS,
        classes=dataset.classes,
        paper_parameters=run_trial(experiment, design).score,
        optimised=optimised,
        mfcc=mfcc,
        lead_on_mfcc=optimised.lead_over(mfcc),
        search=search,
    )
