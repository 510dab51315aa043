"""Which searches run on which clips, and how their winners are checked."""

import warnings
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import compress
from operator import attrgetter
from typing import Any

import numpy as np

from analogfe.classifiers import metrics
from analogfe.data import Columns, Dataset, DataSource
from analogfe.design import Design, DesignLike, change, chip_of, load_design
from analogfe.design.storage import check_changes
from analogfe.engine import target_for
from analogfe.errors import AnalogFEWarning, ConfigError, SpiceError
from analogfe.experiment import Experiment, Score, run_trial
from analogfe.experiment.conditions import Conditions
from analogfe.experiment.ranges import Over
from analogfe.experiment.readout import warn_of_readout
from analogfe.outputs import Outputs
from analogfe.parallel import thread_count
from analogfe.progress import track
from analogfe.report import percent
from analogfe.report.pareto import non_dominated
from analogfe.studies import validation
from analogfe.studies.inputs import check_conditions, check_varied, checked_data, classifier_kind, with_choices
from analogfe.studies.optimization.defaults import default_keys
from analogfe.studies.optimization.folder import SearchFolder
from analogfe.studies.optimization.result import FrontPoint, Optimization
from analogfe.studies.optimization.scoring import Goal, Scorer
from analogfe.studies.optimization.search import Plan, Search, run_search, scoring
from analogfe.studies.optimization.space import Space
from analogfe.studies.result import Origin, PathLike

HOLDOUT, MIN_YIELD, FRESH_DIES = 0.2, 0.9, 100
CO_DESIGN_DIES = 8
CO_DESIGN_LEVEL_SPREAD_DB = 10.0
FRONT_DROPS = 0.02, 0.05, 0.1  # below the best accuracy found: the targets that trace the front
FRONT_POINTS = 8
_RANGES = {
    "generations": (1, 10_000),
    "population": (3, 1000),
    "step": (0.001, 0.5),
    "min_yield": (0.5, 0.9999),
    "fresh_dies": (1, 10_000),
    "max_power": (1e-12, 1.0),
    "max_area": (1e-12, 1e-3),
}


def optimize(
    design: DesignLike,
    data: DataSource,
    output: PathLike | None = None,
    *,
    over: Over | None = None,
    generations: int = 60,
    population: int = 22,
    step: float = 0.2,
    holdout: float = HOLDOUT,
    nested: bool = False,
    columns: Columns = None,
    classifier: Any = None,
    training: str | None = None,
    min_accuracy: float | None = None,
    min_yield: float = MIN_YIELD,
    max_power: float | None = None,
    max_area: float | None = None,
    pareto: bool = False,
    dies: int | None = None,
    fresh_dies: int = FRESH_DIES,
    level_spread: float | None = None,
    validate: bool = True,
    seed: int = 0,
    noise_seed: int = 0,
    jobs: int | None = None,
    device: str = "cpu",
    scheduler: str | None = None,
    changes: Mapping[str, Any] | None = None,
    force: bool = False,
) -> Optimization:
    """Search a design's keys with CMA-ES, and score the winner on clips that the search never saw.

    Parameters
    ----------
    design, data, columns
        Where the search starts, and its labelled clips, as for `evaluate`.
    output : folder, optional
        Gets `best.toml`, `history.csv`, `convergence.png` and `result.json`. The same call carries on from it.
    over : texts or mapping, optional
        The keys to vary, as `["bandpass.q=1..4", "channels=8,12"]` or `{"bandpass.q": (1, 4), "channels": [8, 12]}`.
        `a<b` keeps two keys in order, and `a+b` gives them one value. By default, the design's usual keys.
    generations, population, step
        The search's length, and its first spread as a share of each range.
    holdout, nested
        The share of clips kept from the search. With `nested`, each fold is held out in turn from a search of its
        own, and one more search, on all clips, gives the design.
    min_accuracy, min_yield
        Minimise system power, such that this share of dies reaches this accuracy. Otherwise accuracy is maximised.
    max_power, max_area : float, optional
        Limits on the analog stages' power in W, and on their area in m².
    pareto : bool
        Run more searches to trace the front of system power against accuracy.
    dies, level_spread : optional
        Dies per candidate, and ± dB of clip level. They are 8 and 10 with a limit or `pareto`, and otherwise 0.
    fresh_dies, validate
        A winner that was searched with dies is scored on this many others. A circuit is checked against ngspice.
    scheduler : str, optional
        The address of a dask.distributed scheduler that scores the candidates.
    force : bool
        Replace another search, or edited results, in `output`.
    """
    design_file, unchanged = design, load_design(design)
    design = change(unchanged, with_choices(changes, classifier, training))
    goal = Goal(min_accuracy, max_power, max_area)
    co_design = pareto or goal != Goal()
    if co_design:
        chip_of(design).require_circuit("power or area to trade")
    if nested and pareto:
        raise ConfigError("a front is scored on held-out clips, and nested leaves none. Use one of nested and pareto")
    dies = CO_DESIGN_DIES * co_design if dies is None else dies
    level_spread = CO_DESIGN_LEVEL_SPREAD_DB * co_design if level_spread is None else level_spread
    check_conditions(design, dies, min_accuracy, None, level_spread)
    plan = Plan(generations, population, step, dies, seed)
    settings: dict[str, Any] = asdict(plan) | {"holdout": holdout, "nested": nested, "pareto": pareto}
    settings |= {"min_accuracy": min_accuracy, "min_yield": min_yield, "max_power": max_power, "max_area": max_area}
    settings |= {"fresh_dies": fresh_dies, "level_spread": level_spread, "noise_seed": noise_seed}
    for name, (low, high) in _RANGES.items():
        if settings[name] is not None and not low <= settings[name] <= high:
            raise ConfigError(f"{name} is {settings[name]:g}; the range is {low:g} to {high:g}, in SI units")
    thread_count(jobs), target_for(device)
    _check_options(settings)
    chosen_keys, over = bool(over), over or default_keys(design, co_design)
    space = Space(design, over)
    if scheduler is not None and "sample_rate" in space.units:
        raise ConfigError("a scheduler's workers get the audio at one rate, so sample_rate cannot be searched on one")
    candidates = [design, *space.samples()]
    check_changes([(unchanged, one) for one in candidates], changes or {}, classifier_kind(classifier))
    for key, values in space.extremes().items() if chosen_keys else ():
        check_varied(candidates, key, values, classifier, dies)
    dataset = checked_data(design, data, None, columns, seed=seed, holdout=None if nested else holdout)
    if holdout != HOLDOUT and len(dataset.splits(seed)) == 1:
        raise ConfigError(f"holdout has no effect, since {dataset.description} has its own test part. Leave it out")
    outer = dataset.splits(seed) if nested else [dataset.holdout(holdout, seed)]
    if nested and len(outer) == 1:
        raise ConfigError(f"{dataset.description} has one train/test split, so it has no folds to nest. Leave it out")
    for rows, _ in outer:
        dataset.subset(rows).splits(seed)
    searched_labels = dataset.labels if nested else dataset.labels[outer[0][0]]
    if min_accuracy is not None and min_accuracy <= (chance := metrics.chance_level(searched_labels)):
        raise ConfigError(
            f"min_accuracy is {percent(min_accuracy)}, but a chip that always answers the largest class scores "
            f"{percent(chance)}, so the search would find one that hears nothing. Ask for more"
        )
    own = None if isinstance(classifier, str) else classifier
    origin = Origin.of("optimize", design, dataset, over=over, classifier=own, **settings).reading(design_file, data)
    sources = {"design": origin.design, "process": origin.process, "data": origin.fingerprint, "over": space.axes}
    outputs = Outputs(origin.study, origin.inputs, force)
    folder = SearchFolder(output, {**sources, **settings, "classifier": own, "version": origin.version}, outputs)
    whole = Experiment(
        dataset, outer, own, level_spread=level_spread, seed=seed, noise_seed=noise_seed, jobs=jobs, device=device
    )
    study = _Study(space, goal, plan, min_yield, folder, whole, scheduler)

    if nested:
        folds = [study.search(f"fold{i}", dataset.subset(rows))[0] for i, (rows, _) in enumerate(outer, start=1)]
        searches = study.search("main", dataset) + folds
    else:
        searches = study.search("main", dataset.subset(outer[0][0]), pareto)
        folds = searches[:1]
    best = space.design_at(searches[0].winner.point)
    before, answers = run_trial(whole, design).score, np.zeros(len(dataset), int)
    for fold, split in zip(folds, outer, strict=True):
        trial = run_trial(replace(whole, splits=[split]), space.design_at(fold.winner.point))
        answers[trial.experiment.tested] = trial.score.answers
    after = Score.of(whole, answers[whole.tested])
    result = Optimization(
        origin=origin,
        space=space,
        design=best,
        searches=searches,
        classes=dataset.classes,
        clips=dataset.names[whole.tested],
        predicted=after.predicted,
        confusion=after.confusion,
        held_out=after.accuracy,
        start=before.accuracy,
        difference=after.lead_over(before),
        dies=trial.die_yield(range(fresh_dies), min_accuracy) if dies and not nested else None,
        front=study.front(searches) if pareto else [],
        validation=None,
        left_out=dataset.left_out(seed, holdout=None if nested else holdout),
        score=after,
        problems=warn_of_readout(whole, Conditions(best)),
    )
    folder.finish(result.files)
    if validate and chip_of(best).devices:
        result = replace(result, validation=_validated(best, seed, jobs))
        folder.finish(result.files)
    for shortfall in result.shortfalls:
        warnings.warn(shortfall, AnalogFEWarning, stacklevel=2)
    return result


def _check_options(settings: Mapping[str, Any]) -> None:
    """Refuse an option that the others leave without effect."""
    if settings["nested"] and settings["holdout"] != HOLDOUT:
        raise ConfigError("holdout has no effect with nested, which holds out each fold in turn. Give one of them")
    if settings["min_yield"] != MIN_YIELD and not settings["dies"]:
        raise ConfigError("min_yield is a share of dies, so it needs some, as in --dies 8")
    if settings["fresh_dies"] != FRESH_DIES and (settings["nested"] or not settings["dies"]):
        raise ConfigError(
            "fresh_dies has no effect: only a search with dies, and not nested, scores its winner on them"
        )


@dataclass(frozen=True)
class _Study:
    space: Space
    goal: Goal
    plan: Plan
    min_yield: float
    folder: SearchFolder
    whole: Experiment  # of all the clips, which tests those that are held out
    scheduler: str | None

    def search(self, name: str, seen: Dataset, pareto: bool = False) -> list[Search]:
        """The search for the goal, then any that trace the front, each from the winner before it."""
        scorer = Scorer(self.space, replace(self.whole, data=seen, splits=()), self.min_yield)
        with scoring(scorer, self.whole.jobs, self.scheduler) as score_all:
            run = partial(run_search, space=self.space, plan=self.plan, score_all=score_all, folder=self.folder)
            searches = [run(name, start=self.space.start(), goal=self.goal)]

            def follow(name: str, min_accuracy: float | None) -> None:
                goal = replace(self.goal, min_accuracy=min_accuracy)
                searches.append(run(name, start=searches[-1].winner.point, goal=goal))

            if pareto and self.goal.min_accuracy is not None:
                follow("front0", None)
            top = searches[-1].winner.assured
            for i, drop in enumerate(FRONT_DROPS * pareto, start=1):
                follow(f"front{i}", max(top - drop, 0.0))
        return searches

    def front(self, searches: list[Search]) -> list[FrontPoint]:
        """Some of the candidates that none beats in both power and accuracy, scored again on unseen clips."""
        limits = replace(self.goal, min_accuracy=None)
        scored = [found for search in searches for found in search.candidates]
        scored = sorted((found for found in scored if not limits.breach(found)), key=attrgetter("system_power_w"))
        figures = np.array([(found.system_power_w, found.assured) for found in scored]).reshape(-1, 2)
        front = list({found.assured: found for found in compress(scored, non_dominated(*figures.T))}.values())
        points = []
        picks = np.linspace(0, len(front) - 1, min(FRONT_POINTS, len(front))).round().astype(int)
        for found in track([front[i] for i in picks], "Scoring the front"):
            design = self.space.design_at(found.point)
            trial = run_trial(self.whole, design)
            dies = trial.dies(range(self.plan.dies)) if self.plan.dies else ()
            rates = [Score.of(self.whole, die.answers).share_right for die in dies]
            points.append(FrontPoint(design, found, trial.score.accuracy, float(np.median(rates)) if rates else None))
        return points


def _validated(design: Design, seed: int, jobs: int | None) -> validation.Validation | None:
    try:
        return validation.validate(design, seed=seed, jobs=jobs)
    except SpiceError as error:
        warnings.warn(f"the winner was not checked against ngspice: {error}", AnalogFEWarning, stacklevel=3)
        return None
