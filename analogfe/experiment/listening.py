"""Play the test clips to dies, and keep only what the trained classifier makes of them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain
from operator import call
from typing import Any, NamedTuple

import numpy as np

from analogfe.classifiers import class_scores
from analogfe.design import chip_of, region
from analogfe.errors import ConfigError
from analogfe.experiment.calibration import Correction, corrector, responses
from analogfe.experiment.conditions import Conditions
from analogfe.experiment.experiment import Experiment
from analogfe.experiment.playback import Playback, Stretch
from analogfe.experiment.training import Trained
from analogfe.frontends.extractor import Extractor, is_logarithmic
from analogfe.parallel import in_threads
from analogfe.progress import track

NO_ANSWER = -1
_LANES_SOLVED_TOGETHER, _DIES_SOLVED_TOGETHER = 1024, 16
_CLIPS_SCORED_TOGETHER, _FRAMES_SCORED_TOGETHER = 256, 1 << 18


class DieScores(NamedTuple):
    """Some `rows` of the dataset, and one die's `scores` for them as rows × classes.

    `problems` say how the die leaves the model's region. A die that cannot be simulated at all has NaN scores.
    """

    rows: np.ndarray
    scores: np.ndarray
    problems: Sequence[str] = ()

    @classmethod
    def unsimulated(cls, experiment: Experiment, error: ConfigError, rows: np.ndarray | None = None) -> "DieScores":
        """No answer for some rows, by default all the tested ones."""
        rows = experiment.tested if rows is None else rows
        return cls(rows, np.full((len(rows), len(experiment.data.classes)), np.nan), [str(error)])

    @property
    def answers(self) -> np.ndarray:
        """For each row, the class with the highest score."""
        return np.where(np.isnan(self.scores[:, 0]), NO_ANSWER, self.scores.argmax(axis=1))


Task = Callable[[], DieScores]


@dataclass(frozen=True)
class Listener:
    """Scores the tested clips in some conditions, with classifiers that are already trained."""

    experiment: Experiment
    conditions: Conditions
    trained: Trained

    def own_die(self, die: Sequence[int] = ()) -> DieScores:
        """The scores of the die that the classifiers were made for: the nominal one, if `die` is empty."""
        tested = self.experiment.tested
        frames = self.trained.frames if self.trained.conditions == self.conditions else {}
        is_known = np.isin(tested, list(frames))
        known, unknown = tested[is_known], tested[~is_known]

        def recall(rows: np.ndarray) -> DieScores:
            owners = np.repeat(rows, [len(frames[row]) for row in rows.tolist()])
            return self._classify([(owners, [stretch for row in rows.tolist() for stretch in frames[row]])])

        longest = max((sum(map(len, frames[row])) for row in known.tolist()), default=1)
        step = int(np.clip(_FRAMES_SCORED_TOGETHER // longest, 1, _CLIPS_SCORED_TOGETHER))
        tasks: list[Task] = [partial(recall, known[i : i + step]) for i in range(0, len(known), step)]
        if len(unknown):
            tasks += self._tasks(self._playback(unknown), die)
        (scores,) = self._by_die(track(in_threads(call, tasks, self.experiment.jobs), "Testing", len(tasks)))
        return scores

    def other_dies(self, dies: Sequence[int]) -> Iterator[DieScores]:
        """Each die's scores in turn. The next blocks of dies are solved while one listens.

        A block's size affects rounding, so it must not follow `jobs`.
        """
        jobs, chip = self.experiment.jobs, chip_of(self.conditions.design)
        channels = max(stage.signal.channels for stage in chip.stages.values())
        size = np.clip(_LANES_SOLVED_TOGETHER // channels, 1, _DIES_SOLVED_TOGETHER)
        blocks = (dies[i : i + size] for i in range(0, len(dies), size))
        prepare = partial(self._tasks, self._playback(self.experiment.tested))
        with closing(in_threads(prepare, blocks, jobs)) as tasks:
            yield from self._by_die(in_threads(call, chain.from_iterable(tasks), jobs))

    def _playback(self, rows: np.ndarray) -> Playback:
        return self.experiment.playback(self.conditions, self.trained.limits, rows)

    def _tasks(self, playback: Playback, dies: Sequence[int]) -> list[Task]:
        """Solve some dies, or the nominal one. Each task then plays one batch to one of them."""
        design = self.conditions.design
        chip = chip_of(design)
        try:
            solved = chip.dies(dies, self.experiment.seed) if dies else ()
            source = self.experiment.extractor(design, solved)
            corrections = self._corrections(dies, source)
        except ConfigError as error:  # a die has no operating point, or oscillates: find it, and go on with the rest
            if not dies:
                raise
            if len(dies) == 1:
                return [partial(DieScores.unsimulated, self.experiment, error)]
            return [task for die in dies for task in self._tasks(playback, [die])]
        problems = region.problems_by_die(chip, solved) if solved else [[]]

        def listen(die: int, part: int) -> DieScores:
            stretches = playback.play(part, source, die)
            if corrections:
                stretches = ((rows, [corrections[die](frames) for frames in clips]) for rows, clips in stretches)
            try:
                return self._classify(stretches)._replace(problems=problems[die])
            except ConfigError as error:  # the transistor engine could not follow this die on one of the clips
                if not dies:
                    raise
                return DieScores.unsimulated(self.experiment, error, playback.parts[part])

        return [partial(listen, die, part) for die in range(len(dies) or 1) for part in range(len(playback.parts))]

    def _corrections(self, dies: Sequence[int], source: Extractor) -> list[Correction]:
        """Each die's calibration, which is made on the tester and then held."""
        experiment, design = self.experiment, self.conditions.design
        if design.classifier.training != "calibrated":
            return []
        (nominal,) = responses(experiment.extractor(self.trained.conditions.design), design.sample_rate, 1)
        on_the_tester = self.conditions.on_the_tester(experiment.retrain).design
        if on_the_tester != design:
            source = experiment.extractor(on_the_tester, dies)
        logarithmic = is_logarithmic(chip_of(design))
        return [corrector(own, nominal, logarithmic) for own in responses(source, design.sample_rate, len(dies) or 1)]

    def _by_die(self, results: Iterable[DieScores]) -> Iterator[DieScores]:
        """Join the results of tasks, in the order of the tested clips, each time that they have covered those."""
        tested, parts, clips = self.experiment.tested, [], 0
        for part in results:
            parts.append(part)
            clips += len(part.rows)
            if clips == len(tested):
                order = np.argsort(np.concatenate([own.rows for own in parts]))
                unsimulated = next((own for own in parts if own.rows.size and np.isnan(own.scores).all()), None)
                scores = np.concatenate([own.scores for own in parts])[order]
                yield DieScores(tested, scores * np.nan if unsimulated else scores, (unsimulated or part).problems)
                parts, clips = [], 0

    def _classify(self, stretches: Iterable[Stretch]) -> DieScores:
        """Each clip's scores: the mean of those of its stretches, weighted by their lengths."""
        found = [(rows, self._scores(rows, clips), list(map(len, clips))) for rows, clips in stretches]
        owners, scores, lengths = map(np.concatenate, zip(*found, strict=True))
        rows, owner = np.unique(owners, return_inverse=True)
        means = np.zeros((len(rows), scores.shape[1]))
        np.add.at(means, owner, scores * (lengths / np.bincount(owner, lengths)[owner])[:, None])
        return DieScores(rows, means)

    def _scores(self, rows: np.ndarray, clips: Any) -> np.ndarray:
        """Rows × classes, each from the classifier of the split that tests it."""
        scores = np.full((len(rows), len(self.experiment.data.classes)), -np.inf)
        splits = self.experiment.split_of[rows]
        for split in np.unique(splits):
            own, classifier = np.flatnonzero(splits == split), self.trained.classifiers[split]
            chosen = clips[own] if isinstance(clips, np.ndarray) else [clips[i] for i in own]
            scores[np.ix_(own, classifier.classes_)] = class_scores(classifier, chosen)
        return scores
