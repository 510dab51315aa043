"""`evaluate`: accuracy, yield and power of one design on one dataset."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from analogfe.classifiers import metrics
from analogfe.classifiers.metrics import Estimate
from analogfe.data import Columns, Dataset, DataSource
from analogfe.design import Design, DesignLike, chip_of
from analogfe.engine import target_for
from analogfe.experiment import Experiment, Score, Trial, run_trial
from analogfe.experiment.keywords import false_accept_rate, keyword_classes, keyword_errors
from analogfe.experiment.readout import warn_of_readout
from analogfe.frontends.extractor import extractor, output_label
from analogfe.parallel import thread_count
from analogfe.report import Chart, Part, Table, interval, percent
from analogfe.report.plots import confusion_chart, confusion_table, dies_chart, spectrum_chart
from analogfe.studies.blame import Blame, find_blame
from analogfe.studies.budget import Power, budget_of, with_audio
from analogfe.studies.inputs import (
    check_conditions,
    check_retraining,
    check_threshold,
    checked_data,
    design_with,
    problems_with,
)
from analogfe.studies.result import Origin, Result
from analogfe.studies.wording import accuracy_words, chance_remark, outside_dies_table, yield_figures, yield_sentence
from analogfe.units import render

_EXAMPLE_S = 5


@dataclass(frozen=True, repr=False)
class Evaluation(Result):
    """Held-out results. Accuracies are the nominal die's, apart from `die_accuracy`; intervals are 95 %.

    `predicted` gives the class of each clip in `clips`, and `confusion` has true classes as rows. `chance_level`
    is the accuracy of always answering the largest class. `problems` name each stage that is outside its model's
    region, and a readout that is constant or clipped. `left_out` says what was kept from training for being tested.
    """

    origin: Origin
    design: Design
    conditions: str
    left_out: str
    classes: tuple[str, ...]
    clips: np.ndarray
    predicted: np.ndarray
    confusion: np.ndarray
    accuracy: float
    accuracy_ci: tuple[float, float]
    balanced_accuracy: float
    balanced_accuracy_ci: tuple[float, float]
    chance_level: float
    power: Power | None
    dies: metrics.Yield | None
    keywords: metrics.KeywordErrors | None
    blame: Blame | None
    problems: list[str]
    score: Score  # the answers behind the accuracies
    example: Dataset  # one clip, whose spectrum the report shows

    @property
    def title(self) -> str:
        return f"{self.design.name} on {self.origin.data}"

    @property
    def power_w(self) -> float | None:
        """The analog stages and their bias, or None for a design that is not a circuit."""
        return self.power.power_w["total"] if self.power else None

    @property
    def die_accuracy(self) -> np.ndarray | None:
        return self.dies.die_accuracy if self.dies else None

    @property
    def die_yield(self) -> Estimate | None:
        return self.dies.share if self.dies else None

    def figures(self) -> dict[str, Any]:
        names = "accuracy", "accuracy_ci", "balanced_accuracy", "balanced_accuracy_ci", "chance_level"
        context = "classes", "confusion", "power_w", "conditions", "left_out", "problems"
        found = {name: getattr(self, name) for name in (*names, *context)}
        if power := self.power:
            found |= {
                "stage_power_w": power.power_w,
                "system_power_w": power.system_power_w,
                "uncounted": power.uncounted,
                "area_m2": power.area_m2["total"],
            }
            if power.on_audio:
                found["on_audio"] = power.on_audio._asdict()
        if dies := self.dies:
            found |= yield_figures(dies)
        if self.keywords:
            for name in ("false_reject", "false_accept"):
                found |= {name: getattr(self.keywords, name).value, f"{name}_ci": getattr(self.keywords, name).ci}
        if self.blame:
            found["blame"] = self.blame.figures()
        return found

    def parts(self) -> list[Part]:
        parts: list[Part] = [
            self._answer(),
            self.conditions,
            Table("Accuracy", ["", "share"], self._rows(), "In brackets: the 95 % interval."),
        ]
        parts += [f"Problem in {problem}." for problem in self.problems]
        parts += outside_dies_table(self.dies) if self.dies else []
        parts += self.power.stage_parts() if self.power else []
        parts += [self._spectrum(), confusion_table(self.classes, self.confusion, "Confusion matrix (nominal die)")]
        parts.append(confusion_chart(self.classes, self.confusion))
        if dies := self.dies:
            parts.append(dies_chart(dies.die_accuracy, self.accuracy, dies.threshold))
        return parts + (self.blame.parts() if self.blame else [])

    def _answer(self) -> str:
        answer = f"{self.title}: {accuracy_words(self.score)}"
        if self.power:
            analog = render(self.power.power_w["total"], "W")
            answer += f" on the nominal die, for {analog} in the analog stages ({self.power.system_words})"
        answer += chance_remark(self.score)
        if self.dies:
            answer += f". {yield_sentence(self.dies, 'mismatched')}"
        return f"{answer}.{self.power.audio_words if self.power else ''}"

    def _rows(self) -> list[list[str]]:
        die = ", nominal die" if self.power else ""
        rows = [
            [f"accuracy{die}", interval(self.accuracy, *self.accuracy_ci)],
            ["chance: always the largest class", percent(self.chance_level)],
            [f"balanced accuracy{die}", interval(self.balanced_accuracy, *self.balanced_accuracy_ci)],
        ]
        if self.score.classes_unequal:
            rows.append(["chance, balanced", percent(self.score.balanced_chance_level)])
        if errors := self.keywords:
            rows.append([f"keywords missed{die}", interval(*errors.false_reject)])
            aim = percent(self.origin.settings["false_accept"])
            rows.append([f"false accepts, aiming at {aim}", interval(*errors.false_accept)])
        if dies := self.dies:
            few = len(dies.die_accuracy) <= 8
            shown = dies.die_accuracy if few else np.quantile(dies.die_accuracy, [0, 0.5, 1])
            rows.append(
                ["mismatched dies" if few else "mismatched dies: worst, median, best", ", ".join(map(percent, shown))]
            )
            rows.append([f"yield at {percent(dies.threshold)} or more", interval(*dies.share)])
        return rows

    def _spectrum(self) -> Chart:
        def draw(figure: Any) -> None:
            chip, rate_hz = chip_of(self.design), self.design.sample_rate
            source, clip = extractor(chip), self.example.load([0], rate_hz)[0][: round(_EXAMPLE_S * rate_hz)]
            values = np.concatenate(list(source.stream([clip], int(self.example.keys[0]))), axis=1)[0]
            spectrum_chart("", values, source.frame_rate_hz, source.frequency_hz, output_label(chip)).draw(figure)

        return Chart(f"What the classifier sees of one '{self.example.labels[0]}' clip (nominal die)", draw)


def evaluate(
    design: DesignLike,
    data: DataSource,
    *,
    classifier: Any = None,
    test: DataSource | None = None,
    columns: Columns = None,
    snr: float | None = None,
    dies: int = 0,
    training: str | None = None,
    min_accuracy: float | None = None,
    retrain: bool = False,
    level_spread: float = 0.0,
    blame: bool = False,
    keywords: str | Sequence[str] | None = None,
    false_accept: float | None = None,
    seed: int = 0,
    noise_seed: int = 0,
    jobs: int | None = None,
    device: str = "cpu",
    changes: Mapping[str, Any] | None = None,
) -> Evaluation:
    """Simulate a design on labelled clips, and score it on clips that nothing was fitted on.

    Parameters
    ----------
    design : preset name, path or Design
    data, test : folder, clip table, corpus name or Dataset
        Without `test`, the data's own folds are used, or else five stratified folds that keep groups together.
    columns : mapping or text, optional
        Which of a clip table's columns has which role, as for `open_dataset`.
    classifier, training : optional
        Replace the design's own. The classifier may be any of scikit-learn's.
    snr : float, optional
        White noise on the test clips, in dB over 0 to 8 kHz.
    dies, min_accuracy
        Score this many mismatched dies, and give the share that reach `min_accuracy` (by default 2 points below
        the nominal die, and better than guessing) and stay inside the model's region.
    retrain : bool
        Train and calibrate at the test's temperature, level and SNR, which a shipped chip cannot do.
    level_spread : float
        Draw each clip's level from within ± this many dB.
    blame : bool
        Find the points that each stage loses to noise, mismatch and saturation.
    keywords, false_accept
        Give the false-reject rate of these classes ("all" for all but unknown and silence) at this false-accept rate,
        by default 5 %. The threshold is set in the conditions of training, and held.
    changes : mapping, optional
        Design keys to change, such as `{"bandpass.q": 2}`.
    """
    design = design_with(design, changes, classifier, training)
    chip = chip_of(design)
    check_conditions(design, dies, min_accuracy, snr, level_spread)
    check_threshold(dies, min_accuracy)
    check_retraining(retrain, [design], snr)
    false_accept = false_accept_rate(false_accept, keywords)
    thread_count(jobs), target_for(device)
    if blame:
        chip.require_circuit("noise, mismatch or saturation to blame")
    dataset = checked_data(design, data, test, columns, seed=seed)
    wanted = keyword_classes(keywords, dataset.classes)
    own = None if isinstance(classifier, str) else classifier
    shared: dict[str, Any] = {"retrain": retrain, "level_spread": level_spread, "seed": seed, "noise_seed": noise_seed}
    experiment = Experiment(dataset, classifier=own, jobs=jobs, device=device, **shared)
    problems = problems_with(design, dataset, level_spread)

    trial = run_trial(experiment, design, snr)
    problems = problems + warn_of_readout(experiment, trial.conditions)
    score = trial.score
    power = budget_of(chip, problems) if chip.devices else None
    if power and any(stage.engine == "transistor" for stage in chip.stages.values()):
        power = with_audio(power, chip, dataset.subset(experiment.tested), jobs, device)
    settings: dict[str, Any] = {"snr": snr, "dies": dies, "min_accuracy": min_accuracy, **shared}
    if blame:
        settings["blame"] = True
    if own is not None:
        settings["classifier"] = own
    if wanted:
        settings |= {"keywords": keywords, "false_accept": false_accept}
    return Evaluation(
        origin=Origin.of("evaluate", design, dataset, **settings),
        design=design,
        conditions=_conditions(trial),
        left_out=dataset.left_out(seed),
        classes=dataset.classes,
        clips=dataset.names[experiment.tested],
        predicted=score.predicted,
        confusion=score.confusion,
        accuracy=score.accuracy.value,
        accuracy_ci=score.accuracy.ci,
        balanced_accuracy=score.balanced_accuracy.value,
        balanced_accuracy_ci=score.balanced_accuracy.ci,
        chance_level=score.chance_level,
        power=power,
        dies=trial.die_yield(range(dies), min_accuracy) if dies else None,
        keywords=keyword_errors(trial, wanted, false_accept) if wanted else None,
        blame=find_blame(trial, dies) if blame else None,
        problems=problems,
        score=score,
        example=dataset.subset([experiment.tested[-1]]).in_memory(design.sample_rate),
    )


def _conditions(trial: Trial) -> str:
    """What was scored and how, in a few sentences."""
    experiment, (design, snr_db) = trial.experiment, trial.conditions
    data, own = experiment.data, experiment.classifier
    clips = "synthetic clips" if data.synthetic else "clips"
    classifier = design.classifier.name if own is None else type(own).__name__
    words = f"{len(experiment.tested):,} {clips}, scored on {data.protocol} with {classifier}"
    if not design.ideal:
        words += f" ({design.classifier.training} training), at {design.temperature:g} °C in the {design.corner} corner"
    words += f", at {design.level_in_use:g} dB SPL"
    if experiment.level_spread:
        words += f" ± {experiment.level_spread:g} dB"
    if snr_db is not None:
        words += f", with white noise at {snr_db:g} dB SNR"
    if experiment.retrain:
        words += ". The classifier was retrained in these conditions, which a shipped chip cannot do"
    elif (
        trial.conditions.on_the_tester(False) != trial.conditions
        or trial.trained.conditions.design.corner != design.corner
    ):
        words += f". The classifier was trained clean, at 27 °C and {design.nominal_level:g} dB SPL, and held"
    if exact := [name for name, stage in chip_of(design).stages.items() if stage.engine == "transistor"]:
        words += f". The transistor engine ran {', '.join(exact)}"
    if design.classifier.engine:
        words += f". The classifier was trained on the {design.classifier.engine} engine"
    return " ".join(filter(None, [f"{words}.", data.left_out(experiment.seed), trial.trained.audio.sentence()]))
