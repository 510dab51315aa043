"""One run of CMA-ES. Telling a seeded strategy its stored generations again restores it exactly."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from analogfe.design import change
from analogfe.errors import ConfigError
from analogfe.experiment.executor import executor
from analogfe.progress import track
from analogfe.studies.optimization.folder import SearchFolder
from analogfe.studies.optimization.scoring import Candidate, Goal, Scorer, score_draws
from analogfe.studies.optimization.space import Space

FIRST_DIE = 1_000_000  # far from the fresh dies, which count from 0, and the training dies, which are negative
DRAWS = 40  # for each candidate; the first valid one is scored
FINAL_DIES_FACTOR = 4

Draws = list[list[float]]
ScoreAll = Callable[[Sequence[Draws], Sequence[int]], list[Candidate | str]]


@dataclass(frozen=True)
class Plan:
    """How long a search is. `step` is its first spread, as a share of each range."""

    generations: int
    population: int
    step: float
    dies: int
    seed: int


@dataclass(frozen=True)
class Search:
    """A finished search. Generation 0 is its start, if that is valid."""

    name: str
    goal: Goal
    generations: list[list[Candidate]]
    winner: Candidate

    @property
    def candidates(self) -> list[Candidate]:
        return list(chain(*self.generations))


def run_search(
    name: str, space: Space, start: list[float], goal: Goal, plan: Plan, score_all: ScoreAll, folder: SearchFolder
) -> Search:
    """Search from a point. Each generation meets other dies, and the best candidates then meet more."""
    strategy = _strategy(space, start, plan)
    history: list[list[Candidate]] = []

    def dies(generation: int, factor: int = 1) -> range:
        first = FIRST_DIE + generation * plan.dies
        return range(first, first + factor * plan.dies)

    def valid(draws: Sequence[Draws], numbers: range) -> list[Candidate]:
        return [found for found in score_all(draws, numbers) if isinstance(found, Candidate)]

    def complete(draws: Sequence[Draws], numbers: range) -> list[Candidate]:
        scored = score_all(draws, numbers)
        known = [found for found in chain(*history, scored) if isinstance(found, Candidate)]
        if not known:
            raise ConfigError(
                f"none of {len(draws) * DRAWS} designs drawn is valid and inside the model's region. The last failed "
                f"with '{scored[-1]}'. Change the ranges, or start from a valid design"
            )
        return [found if isinstance(found, Candidate) else min(known, key=goal.rank) for found in scored]

    history.append(folder.recall(f"{name}-0", partial(valid, [[strategy.x0.tolist()]], dies(0))))
    for generation in track(range(1, plan.generations + 1), f"Searching ({name})", plan.generations):
        draws = np.reshape(strategy.ask(plan.population * DRAWS), (plan.population, DRAWS, -1)).tolist()
        history.append(folder.recall(f"{name}-{generation}", partial(complete, draws, dies(generation))))
        with warnings.catch_warnings(action="ignore"):
            strategy.tell([np.array(found.point) for found in history[-1]], [goal.cost(found) for found in history[-1]])
    ranked = sorted(chain(*history), key=goal.rank)
    if plan.dies:  # the best of many scores on a few dies is a lucky one
        finalists = list({tuple(found.point): [found.point] for found in ranked}.values())[: plan.population // 2]
        more = dies(plan.generations + 1, FINAL_DIES_FACTOR)
        ranked = sorted(folder.recall(f"{name}-final", partial(valid, finalists, more)), key=goal.rank) or ranked
    return Search(name, goal, history, ranked[0])


def _strategy(space: Space, start: list[float], plan: Plan) -> Any:
    import cma

    random = np.random.default_rng(plan.seed)
    spare = max(2 - len(start), 0)  # cma needs two coordinates
    options = {
        "popsize": plan.population,
        "minstd": np.pad(space.least_sigma, (0, max(2 - len(space), 0))),
        "maxstd": 0.5,
        "randn": lambda *shape: random.standard_normal(shape),
        "seed": np.nan,  # leaves numpy's global state alone
        "CMA_mirrors": 0,
        "AdaptSigma": cma.sigma_adaptation.CMAAdaptSigmaCSA,
        "signals_filename": "",
        "verbose": -9,
    }
    with warnings.catch_warnings(action="ignore"):
        return cma.CMAEvolutionStrategy([*start, *[0.5] * spare], plan.step, options)


@contextmanager
def scoring(scorer: Scorer, jobs: int | None, scheduler: str | None = None) -> Iterator[ScoreAll]:
    """What scores a generation's candidates side by side, on workers that last for the whole search."""
    experiment, space = scorer.experiment, scorer.space
    if scheduler is not None:
        processes = space.extremes().get("process", [space.design.process])
        designs = (change(space.design, {"process": process}) for process in processes)
        scorer = replace(scorer, experiment=experiment.without_files(designs))
    with executor(scorer, jobs=jobs, device=experiment.device, scheduler=scheduler) as workers:

        def score_all(draws: Sequence[Draws], dies: Sequence[int]) -> list[Candidate | str]:
            scored = {}
            runs = [[(number, points, dies)] for number, points in enumerate(draws)]
            with closing(workers.outcomes(score_draws, runs)) as outcomes:
                for (number, _, _), outcome in outcomes:
                    if isinstance(outcome, BaseException):
                        raise outcome
                    scored[number] = outcome
            return [scored[number] for number in range(len(draws))]

        yield score_all
