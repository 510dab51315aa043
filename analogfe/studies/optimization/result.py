"""The result of `optimize`."""

import csv
import io
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from analogfe.classifiers import metrics
from analogfe.classifiers.metrics import Estimate
from analogfe.design import Design, chip_of, lookup, to_toml
from analogfe.design.power import Costs
from analogfe.experiment import Score
from analogfe.outputs import Outputs
from analogfe.report import Chart, Part, Table, interval, percent, points
from analogfe.report.pareto import Series, pareto_chart
from analogfe.report.plots import COLOURS, confusion_table, dies_chart
from analogfe.report.sheets import text_cell
from analogfe.studies.budget import in_silence
from analogfe.studies.optimization.scoring import Candidate
from analogfe.studies.optimization.search import Search
from analogfe.studies.optimization.space import Space
from analogfe.studies.result import FORMAT, Origin, Result
from analogfe.studies.validation import Validation
from analogfe.studies.wording import accuracy_words, chance_remark, outside_dies_table, yield_figures, yield_sentence
from analogfe.units import render


class FrontPoint(NamedTuple):
    """A design on the Pareto front: its scores in the search, and on unseen clips its nominal and median die's."""

    design: Design
    searched: Candidate
    held_out: Estimate
    median_die: float | None


@dataclass(frozen=True, repr=False)
class Optimization(Result):
    """The winning `design`, and how it does on the `clips` that its search never saw. Intervals are 95 %.

    `held_out` is its accuracy, `start` the starting design's, and `difference` their paired difference. If nested,
    these and `confusion` pool each fold's own winner, and `design` comes from `searches[0]`, which saw every clip.
    """

    origin: Origin
    space: Space
    design: Design
    searches: list[Search]
    classes: tuple[str, ...]
    clips: np.ndarray
    predicted: np.ndarray
    confusion: np.ndarray
    held_out: Estimate
    start: Estimate
    difference: Estimate
    dies: metrics.Yield | None
    front: list[FrontPoint]
    validation: Validation | None
    left_out: str
    score: Score  # the answers behind `held_out`
    problems: list[str]  # of the winner's readout

    @property
    def title(self) -> str:
        return f"{self.design.name} optimised on {self.origin.data}"

    @property
    def accuracy(self) -> float:
        return self.held_out.value

    @property
    def accuracy_ci(self) -> tuple[float, float]:
        return self.held_out.ci

    @property
    def optimistic_accuracy(self) -> float:
        """The winner's cross-validated accuracy on the very clips that chose it, as the AMS paper reports."""
        return self._winner.accuracy

    @property
    def values(self) -> dict[str, Any]:
        """The winner's value of each key that was searched, in SI units."""
        return self.space.values(self._winner.point)

    @property
    def feasible(self) -> bool:
        """Whether the winner met the limits on the search's clips and dies."""
        return not self.searches[0].goal.breach(self._winner)

    @property
    def shortfalls(self) -> list[str]:
        """One sentence for each thing asked of the winner that it does not do."""
        found, wanted = [], self.origin.settings
        if not self.feasible:
            found.append("No candidate met every limit; this is the nearest. Relax a limit, or search for longer.")
        if self.dies and wanted["min_accuracy"] is not None and self.dies.share.value < wanted["min_yield"]:
            found.append(f"On unseen clips and fresh dies, the yield is below {percent(wanted['min_yield'])}.")
        if self.validation and not self.validation.passed:
            found.append("The winner FAILS validate, so its model and its circuit disagree. Run validate on it.")
        return found

    @property
    def _winner(self) -> Candidate:
        return self.searches[0].winner

    def figures(self) -> dict[str, Any]:
        found: dict[str, Any] = {"optimistic_accuracy": self.optimistic_accuracy}
        estimates = {"accuracy": self.held_out, "start_accuracy": self.start, "difference": self.difference}
        estimates["balanced_accuracy"] = self.score.balanced_accuracy
        for name, estimate in estimates.items():
            found |= {name: estimate.value, f"{name}_ci": estimate.ci}
        if self.dies:
            found |= yield_figures(self.dies)
        found |= {"chance_level": self.score.chance_level, "left_out": self.left_out, "problems": self.problems}
        found |= self._winner.costs._asdict()
        found |= {name: getattr(self, name) for name in ("values", "feasible", "shortfalls", "classes", "confusion")}
        found["validated"] = self.validation.passed if self.validation else None
        found["front"] = [
            point.searched.costs._asdict()
            | {"accuracy": point.held_out.value, "accuracy_ci": point.held_out.ci, "median_die": point.median_die}
            | {"optimistic_accuracy": point.searched.assured, "values": self.space.values(point.searched.point)}
            for point in self.front
        ]
        return found

    def history(self) -> list[dict[str, Any]]:
        """One row per candidate, with its scores on the search's clips and its values in SI units."""
        return [
            {"search": search.name, "generation": generation, "cost": search.goal.cost(found)}
            | {name: value for name, value in found._asdict().items() if name != "point"}
            | self.space.values(found.point)
            for search in self.searches
            for generation, group in enumerate(search.generations)
            for found in group
        ]

    def write(self, folder: Path | None) -> None:
        """Write the designs, the history, the convergence plot and the figures, all or none."""
        if folder is not None:
            Outputs(self.origin.study, self.origin.inputs).write_folder(Path(folder), self.files())

    def files(self) -> dict[str, bytes]:
        """The designs, the history, the convergence plot and the figures, by their names in the search's folder."""
        from analogfe.report.figures import figure

        rows, history, plot = [row | {"format": FORMAT} for row in self.history()], io.StringIO(), io.BytesIO()
        cells = ([text_cell(cell) if isinstance(cell, str) else cell for cell in row.values()] for row in rows)
        csv.writer(history).writerows([list(rows[0]), *cells])
        figure([self._convergence(), *self._front_chart()]).savefig(plot, format="png", dpi=150)
        texts = {"best.toml": to_toml(self.design), "history.csv": history.getvalue(), "result.json": self.to_json()}
        texts |= {f"front/{i}.toml": to_toml(point.design) for i, point in enumerate(self.front, start=1)}
        return {name: text.encode() for name, text in texts.items()} | {"convergence.png": plot.getvalue()}

    def parts(self) -> list[Part]:
        rows = [
            [key, _shown(lookup(self.space.design, key), unit), _shown(lookup(self.design, key), unit)]
            for key, unit in self.space.units.items()
        ]
        parts: list[Part] = [
            self._answer(),
            *self.shortfalls,
            f"{self._method()} {self.left_out}".strip(),
            self._scores(),
        ]
        parts += [f"Problem in {problem}." for problem in self.problems]
        parts += outside_dies_table(self.dies) if self.dies else []
        parts += [Table("Keys searched", ["key", "start", "best"], rows), self._convergence()]
        parts += [*self._front_table(), *self._front_chart()]
        parts.append(confusion_table(self.classes, self.confusion, "Confusion matrix (unseen clips, nominal die)"))
        if self.dies:
            parts.append(dies_chart(self.dies.die_accuracy, self.accuracy, self.dies.threshold))
        return parts

    def _answer(self) -> str:
        answer = f"{self.title}: {accuracy_words(self.score)} on clips that the search never saw"
        if self._winner.power_w:
            analog, system, area = _cost_cells(self._winner.costs)
            answer += f", for {analog} in the analog stages (about {system} as a system) on {area}"
        answer += chance_remark(self.score)
        if self.dies:
            answer += f". {yield_sentence(self.dies, 'fresh')}"
        if self.validation and self.validation.passed:
            answer += f". It passes all {len(self.validation.checks)} checks against ngspice"
        elif self._winner.power_w and not self.validation:
            answer += ". It was not checked against ngspice"
        return answer + "."

    def _method(self) -> str:
        settings = self.origin.settings
        words = f"CMA-ES ran {settings['generations']} generations of {settings['population']} over "
        words += f"{len(self.space)} parameter(s)"
        if settings["dies"]:
            words += f", with {settings['dies']} dies each"
        if settings["level_spread"]:
            words += f", at clip levels within ±{settings['level_spread']:g} dB"
        if not settings["nested"]:
            return f"{words}. {len(self.clips):,} clips were held out."
        return (
            f"{words}. Nested: each of {len(self.searches) - 1} folds was scored with the winner of a search on the "
            f"others, {len(self.clips):,} clips in all. The design itself comes from a search on every clip."
        )

    def _scores(self) -> Table:
        verdict = " (inconclusive)" if self.difference.low <= 0 <= self.difference.high else ""
        rows = [
            ["accuracy on unseen clips", interval(*self.start), interval(*self.held_out)],
            ["chance: always the largest class", "", percent(self.score.chance_level)],
            [f"paired difference, points{verdict}", "", points(*self.difference)],
            ["optimistic: on the clips that chose it", "", percent(self.optimistic_accuracy)],
        ]
        if self.dies:
            rows.append(["optimistic: assured over dies", "", percent(self._winner.assured)])
            rows.append([f"yield at {percent(self.dies.threshold)}, unseen clips", "", interval(*self.dies.share)])
        if self._winner.power_w:
            cells = _cost_cells(Costs.of(in_silence(chip_of(self.space.design)))), _cost_cells(self._winner.costs)
            rows += map(list, zip(("analog power", "system power (estimate)", "area"), *cells, strict=True))
        return Table("Scores, with 95 % intervals", ["", "start", "best"], rows)

    def _convergence(self) -> Chart:
        search = self.searches[0]
        scored = search.candidates
        generations = [generation for generation, group in enumerate(search.generations) for _ in group]
        leaders = [found for _, found in accumulate(((search.goal.rank(found), found) for found in scored), min)]
        panels = [
            ("assured", 100.0, "accuracy assured over dies (%)" if self.origin.settings["dies"] else "accuracy (%)")
        ]
        if self._winner.power_w:
            panels.append(("system_power_w", 1e6, "system power (µW)"))

        def draw(figure: Any) -> None:
            rows = figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0]
            for axes, (name, scale, label) in zip(rows, panels, strict=True):
                each, best = ([scale * getattr(found, name) for found in group] for group in (scored, leaders))
                axes.plot(generations, each, ".", alpha=0.3, label="candidates")
                axes.step(generations, best, where="post", label="best so far")
                axes.set(ylabel=label, yscale="log" if name != "assured" and max(each) > 20 * min(each) else "linear")
            if search.goal.min_accuracy is not None:
                rows[0].axhline(100 * search.goal.min_accuracy, color=COLOURS[2], linestyle="--", label="target")
            rows[-1].set_xlabel("generation")
            rows[-1].xaxis.get_major_locator().set_params(integer=True)
            figure.legend(*rows[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)

        return Chart("Convergence, on the search's own clips (optimistic)", draw, (7.0, 1 + 2.4 * len(panels)))

    def _front_table(self) -> list[Table]:
        columns = ["", "analog", "system", "area", "assured (optimistic)", "unseen clips", "median fresh die"]
        rows = [
            [
                str(i),
                *_cost_cells(point.searched.costs),
                percent(point.searched.assured),
                interval(*point.held_out),
                "" if point.median_die is None else percent(point.median_die),
            ]
            for i, point in enumerate(self.front, start=1)
        ]
        return [Table("Pareto front", columns, rows, "These designs were not checked against ngspice.")] if rows else []

    def _front_chart(self) -> list[Chart]:
        if not self.front:
            return []
        scored = [found for search in self.searches for found in search.candidates]
        watts, assured = np.array([(found.system_power_w, found.assured) for found in scored]).T
        unseen = np.array([(point.searched.system_power_w, *point.held_out) for point in self.front])
        series = [
            Series("in the search (optimistic)", watts, assured),
            Series("on unseen clips (nominal die)", unseen[:, 0], unseen[:, 1], unseen[:, 2:]),
        ]
        return [pareto_chart(series, power_label="system power")]


def _cost_cells(figures: tuple[Any, ...]) -> list[str]:
    analog_w, system_w, area_m2 = figures
    return [render(analog_w, "W"), render(system_w, "W"), f"{1e6 * area_m2:.3g} mm²"]


def _shown(value: Any, unit: str) -> str:
    return render(value, unit, digits=4) if isinstance(value, float) else str(value).lower()
