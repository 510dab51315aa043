"""Train classifiers on a dataset's splits, and score any design on them, on the nominal die and on others."""

import copy
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain
from operator import call
from typing import Any, NamedTuple

import numpy as np

from analogfe.classifiers import class_scores, make_classifier
from analogfe.data import Dataset
from analogfe.design import Design, Dies, chip_of, region
from analogfe.design.schema import NOMINAL_TEMPERATURE_C
from analogfe.engine import target_for
from analogfe.errors import ConfigError
from analogfe.frontends.extractor import MEL_BANDS, Extractor, extractor, frame_s, is_logarithmic
from analogfe.parallel import in_threads, thread_count
from analogfe.progress import track
from analogfe.studies.calibration import Correction, corrector, responses
from analogfe.studies.playback import Limits, Playback, Stretch, uniform
from analogfe.studies.training_audio import TrainingAudio, training_audio
from analogfe.units import render

TRAINING_DIES = range(-48, 0)  # test dies are numbered from 0, so the two never meet
DIES_PER_TRAINING_CLIP = 3
TRAINING_BYTES = 500e6  # of frames; beyond it, training uses a part of the audio
_LANES_SOLVED_TOGETHER, _DIES_SOLVED_TOGETHER = 1024, 16
_CLIPS_SCORED_TOGETHER, _FRAMES_SCORED_TOGETHER = 256, 1 << 18
_MOST_SHORT_CLIPS = 0.1  # share of the clips that may end before their first frame does
NO_ANSWER = -1


class Scored(NamedTuple):
    """Some `rows` of the dataset, and one die's `scores` for them as rows × classes.

    `problems` say how the die leaves the model's region. A die that cannot be simulated at all has NaN scores.
    """

    rows: np.ndarray
    scores: np.ndarray
    problems: Sequence[str] = ()

    @property
    def answers(self) -> np.ndarray:
        return np.where(np.isnan(self.scores[:, 0]), NO_ANSWER, self.scores.argmax(axis=1))


Task = Callable[[], Scored]


@dataclass(frozen=True)
class Trained:
    """One fitted classifier per split, the audio that they were trained on, and how they were trained."""

    classifiers: list[Any]
    audio: TrainingAudio
    design: Design
    snr_db: float | None
    frames: dict[int, list[np.ndarray]]  # each whole clip's stretches, if one die heard them all and need not again
    limits: Limits

    @property
    def share(self) -> float:
        """How much of the training audio was used."""
        return self.audio.share


class Bench:
    """A dataset, ready for many designs. Answers are for the clips at `tested`, as indices into `data.classes`.

    Classifier and calibration are made as a chip's would be, at 27 °C and the nominal level on clean clips, and then
    held. With `retrain` they are made in the conditions of the test. `classifier` replaces the designs' own.
    """

    def __init__(
        self,
        data: Dataset,
        splits: Sequence[tuple[np.ndarray, np.ndarray]] | None = None,
        *,
        classifier: Any = None,
        retrain: bool = False,
        level_spread: float = 0.0,
        seed: int = 0,
        noise_seed: int = 0,
        jobs: int | None = None,
        device: str = "cpu",
    ) -> None:
        self.data, self.labels = data, np.searchsorted(data.classes, data.labels)
        self.classifier, self.retrain, self.level_spread = classifier, retrain, level_spread
        self.seed, self.noise_seed, self.jobs, self.device = seed, noise_seed, jobs, device
        self._playbacks: dict[tuple[Any, ...], Playback] = {}
        self._use(splits or data.splits(seed))

    def _use(self, splits: Sequence[tuple[np.ndarray, np.ndarray]]) -> None:
        self.splits, self.split_of = splits, np.full(len(self.data), -1)
        for i, (_, test) in enumerate(splits):
            self.split_of[test] = i
        self.tested = np.flatnonzero(self.split_of >= 0)
        self.true, self.groups = self.labels[self.tested], self.data.groups[self.tested]
        self._trained: Trained | None = None

    def scores(self, design: Design, snr: float | None = None) -> np.ndarray:
        """The nominal die's held-out score for each tested clip and class. Its answer is the largest."""
        return self._own_scores(design, snr, self.trained(design, snr), ()).scores

    def answers(self, design: Design, snr: float | None = None) -> np.ndarray:
        """The nominal die's held-out answers."""
        return self.scores(design, snr).argmax(axis=1)

    def dies(self, design: Design, dies: Sequence[int], snr: float | None = None) -> Iterator[Scored]:
        """Each die's held-out scores in turn."""
        chip_of(design).require_dies()
        if design.classifier.training == "per-die":
            scored: Iterator[Scored] = (self._retrained_scores(design, snr, die) for die in dies)
        else:
            scored = self._shared_scores(design, snr, dies)
        yield from track(scored, "Dies", len(dies))

    def die_answers(self, design: Design, dies: Sequence[int], snr: float | None = None) -> Iterator[np.ndarray]:
        """Each die's held-out answers in turn."""
        return (die.answers for die in self.dies(design, dies, snr))

    def on_training_clips(self) -> "Bench":
        """A bench that cross-validates within the training part of this one's only split."""
        ((train, _),) = self.splits
        bench = copy.copy(self)
        bench._use([(train[inner], train[held]) for inner, held in self.data.subset(train).splits(self.seed)])
        return bench

    def trained(self, design: Design, snr: float | None = None) -> Trained:
        """The classifiers that the design's nominal die uses. The last ones are kept."""
        made_at = self._as_made(design)
        if not self.retrain and design.classifier.training != "per-die":
            made_at = made_at.model_copy(update={"corner": "typical"})  # one classifier serves every corner
        trained = self._trained
        if not trained or (trained.design, trained.snr_db) != (made_at, self._training_snr(snr)):
            self._trained = None
            trained = self._trained = self._train(made_at, self._training_snr(snr))
        return trained

    def _as_made(self, design: Design) -> Design:
        return (
            design if self.retrain else design.model_copy(update={"temperature": NOMINAL_TEMPERATURE_C, "level": None})
        )

    def _training_snr(self, snr: float | None) -> float | None:
        return snr if self.retrain else None

    def extractor(self, design: Design, dies: Sequence[int] | Dies = ()) -> Extractor:
        """What gives the design's frames on some dies, by default the nominal one."""
        return extractor(chip_of(design), dies, self.seed, noise_seed=self.noise_seed, device=self.device)

    def new_playback(
        self, design: Design, limits: Limits, rows: np.ndarray, snr: float | None, longest_s: float
    ) -> Playback:
        """Some clips as the design hears them."""
        target = target_for(self.device if design.stages else "cpu")
        draws = self.level_spread, self.seed, self.noise_seed
        return Playback(self.data, rows, design.sample_rate, target, limits, longest_s, snr, *draws)

    def _playback(
        self, design: Design, limits: Limits, rows: np.ndarray, snr: float | None, longest_s: float = np.inf
    ) -> Playback:
        key = design.sample_rate, bool(design.stages), limits, rows.tobytes(), snr, longest_s
        playback = self._playbacks.get(key) or self.new_playback(design, limits, rows, snr, longest_s)
        # Keep this one and the last, which are usually the training and test clips.
        others = [item for item in self._playbacks.items() if item[0] != key]
        self._playbacks = dict([*others[-1:], (key, playback)])
        return playback

    def _train(self, design: Design, snr: float | None, die: Sequence[int] = ()) -> Trained:
        self._check_frame(design)
        aware = design.classifier.training == "mismatch-aware"
        source = self.extractor(design, TRAINING_DIES if aware else die)
        copies = DIES_PER_TRAINING_CLIP if aware else 1
        bytes_per_s = 4 * copies * source.frame_rate_hz * len(source.frequency_hz)
        audio = training_audio(self.data, self.splits, TRAINING_BYTES / bytes_per_s, self.seed)
        limits = Limits.of(source)
        playback = self._playback(design, limits, audio.rows, snr, audio.longest_s)

        def simulate(part: int) -> dict[int, list[np.ndarray]]:
            """Each clip's stretches of frames, on each of its dies in turn."""
            keys, found = playback.keys[playback.parts[part]], defaultdict(list)
            first = (uniform(keys, self.seed, "training die") * len(TRAINING_DIES)).astype(int)
            for dies in [(first + take) % len(TRAINING_DIES) for take in range(copies)] if aware else [0]:
                for rows, clips in playback.play(part, source, dies):
                    for row, frames in zip(rows.tolist(), clips, strict=True):
                        found[row].append(frames)
            return found

        parts = track(in_threads(simulate, range(len(playback.parts)), self.jobs), "Simulating", len(playback.parts))
        heard = {row: stretches for part in parts for row, stretches in part.items()}

        def fit(split: tuple[np.ndarray, np.ndarray]) -> Any:
            rows, clips = [], []
            for row in split[0].tolist():
                # A clip's short last stretch would count as much as a whole one in a classifier that pools.
                own = [frames for frames in heard.get(row, ()) if 2 * len(frames) >= len(heard[row][0])]
                rows += [row] * len(own)
                clips += own
            return self._unfitted(design, source).fit(clips, self.labels[rows])

        # A fit takes up to twice its frames again, so large ones run one at a time.
        held_bytes = sum(frames.nbytes for stretches in heard.values() for frames in stretches)
        threads = min(thread_count(self.jobs), max(int(TRAINING_BYTES / held_bytes), 1))
        classifiers = list(track(in_threads(fit, self.splits, threads), "Training", len(self.splits)))
        is_whole = self.data.durations_s <= audio.longest_s
        whole = {} if aware else {row: stretches for row, stretches in heard.items() if is_whole[row]}
        return Trained(classifiers, audio, design, snr, whole, limits)

    def _check_frame(self, design: Design) -> None:
        """Refuse a frame that ends after the clips do: it would be read in the silence that follows them."""
        length_s = frame_s(chip_of(design))
        short = np.sum(self.data.durations_s < length_s - 0.5 / design.sample_rate)
        if short > _MOST_SHORT_CLIPS * len(self.data):
            raise ConfigError(
                f"a frame of {design.name} takes {render(length_s, 's')}, which is longer than {short:,} of the "
                f"{len(self.data):,} clips. Shorten the frame, or use longer clips"
            )

    def _unfitted(self, design: Design, source: Extractor) -> Any:
        settings, features = design.classifier, design.features
        return make_classifier(
            settings.name if self.classifier is None else self.classifier,
            frame_s=1 / source.frame_rate_hz,
            dct=features.dct or None,
            pca=features.pca or None,
            components=settings.components,
            segments=settings.segments,
            spread=settings.spread,
            window_s=settings.window,
            seed=self.seed,
        )

    def _own_scores(self, design: Design, snr: float | None, trained: Trained, die: Sequence[int]) -> Scored:
        """The scores of the die that `trained` was made for: the nominal one, if `die` is empty."""
        frames = trained.frames if (trained.design, trained.snr_db) == (design, snr) else {}
        is_known = np.isin(self.tested, list(frames))
        known, unheard = self.tested[is_known], self.tested[~is_known]

        def recall(rows: np.ndarray) -> Scored:
            owners = np.repeat(rows, [len(frames[row]) for row in rows.tolist()])
            return self._classify(trained, [(owners, [own for row in rows.tolist() for own in frames[row]])])

        longest = max((sum(map(len, frames[row])) for row in known.tolist()), default=1)
        step = int(np.clip(_FRAMES_SCORED_TOGETHER // longest, 1, _CLIPS_SCORED_TOGETHER))
        tasks: list[Task] = [partial(recall, known[i : i + step]) for i in range(0, len(known), step)]
        if len(unheard):
            tasks += self._listening(design, trained, self._playback(design, trained.limits, unheard, snr), die)
        (scored,) = self._by_die(track(in_threads(call, tasks, self.jobs), "Testing", len(tasks)))
        return scored

    def _retrained_scores(self, design: Design, snr: float | None, die: int) -> Scored:
        """The scores of a die that has a classifier of its own."""
        chip = chip_of(design)
        try:
            (problems,) = region.problems_by_die(chip, chip.dies([die], self.seed))
            self.extractor(self._as_made(design), [die])
        except ConfigError as error:
            return self._unsimulated(error)
        trained = self._train(self._as_made(design), self._training_snr(snr), [die])
        return self._own_scores(design, snr, trained, [die])._replace(problems=problems)

    def _shared_scores(self, design: Design, snr: float | None, dies: Sequence[int]) -> Iterator[Scored]:
        """Each die's scores. The next blocks of dies are solved while one listens.

        A block's size affects rounding, so it must not follow `jobs`.
        """
        trained = self.trained(design, snr)
        prepare = partial(self._listening, design, trained, self._playback(design, trained.limits, self.tested, snr))
        size = np.clip(_LANES_SOLVED_TOGETHER // _channels(design), 1, _DIES_SOLVED_TOGETHER)
        blocks = (dies[i : i + size] for i in range(0, len(dies), size))
        with closing(in_threads(prepare, blocks, self.jobs)) as tasks:
            yield from self._by_die(in_threads(call, chain.from_iterable(tasks), self.jobs))

    def _listening(self, design: Design, trained: Trained, playback: Playback, dies: Sequence[int]) -> list[Task]:
        """Solve some dies. Each task then plays one batch to one of them, and keeps only its scores."""
        chip = chip_of(design)
        try:
            solved = chip.dies(dies, self.seed) if dies else ()
            source = self.extractor(design, solved)
            corrections = self._corrections(design, dies, trained, source)
        except ConfigError as error:  # a die has no operating point, or oscillates: find it, and go on with the rest
            if not dies:
                raise
            if len(dies) == 1:
                return [partial(self._unsimulated, error)]
            return [task for die in dies for task in self._listening(design, trained, playback, [die])]
        problems = region.problems_by_die(chip, solved) if solved else [[]]

        def listen(die: int, part: int) -> Scored:
            stretches = playback.play(part, source, die)
            if corrections:
                stretches = ((rows, [corrections[die](own) for own in clips]) for rows, clips in stretches)
            return self._classify(trained, stretches)._replace(problems=problems[die])

        return [partial(listen, die, part) for die in range(len(dies) or 1) for part in range(len(playback.parts))]

    def _unsimulated(self, error: ConfigError) -> Scored:
        return Scored(self.tested, np.full((len(self.tested), len(self.data.classes)), np.nan), [str(error)])

    def _corrections(
        self, design: Design, dies: Sequence[int], trained: Trained, source: Extractor
    ) -> list[Correction]:
        if design.classifier.training != "calibrated":
            return []
        (nominal,) = responses(self.extractor(trained.design, ()), design.sample_rate, 1)
        on_the_tester = self._as_made(design)
        tested = source if on_the_tester == design else self.extractor(on_the_tester, dies)
        logarithmic = is_logarithmic(chip_of(design))
        return [corrector(own, nominal, logarithmic) for own in responses(tested, design.sample_rate, len(dies) or 1)]

    def _by_die(self, results: Iterable[Scored]) -> Iterator[Scored]:
        """Join the results of tasks, in the order of `tested`, each time that they have covered it."""
        parts, clips = [], 0
        for part in results:
            parts.append(part)
            clips += len(part.rows)
            if clips == len(self.tested):
                order = np.argsort(np.concatenate([own.rows for own in parts]))
                yield Scored(self.tested, np.concatenate([own.scores for own in parts])[order], part.problems)
                parts, clips = [], 0

    def _classify(self, trained: Trained, stretches: Iterable[Stretch]) -> Scored:
        """Each clip's scores: the mean of those of its stretches, weighted by their lengths."""
        found = [(rows, self._scores_of(trained, rows, clips), list(map(len, clips))) for rows, clips in stretches]
        owners, scores, lengths = map(np.concatenate, zip(*found, strict=True))
        rows, owner = np.unique(owners, return_inverse=True)
        means = np.zeros((len(rows), scores.shape[1]))
        np.add.at(means, owner, scores * (lengths / np.bincount(owner, lengths)[owner])[:, None])
        return Scored(rows, means)

    def _scores_of(self, trained: Trained, rows: np.ndarray, clips: Any) -> np.ndarray:
        scores = np.full((len(rows), len(self.data.classes)), -np.inf)
        for split in np.unique(self.split_of[rows]):
            own, classifier = np.flatnonzero(self.split_of[rows] == split), trained.classifiers[split]
            chosen = clips[own] if isinstance(clips, np.ndarray) else [clips[i] for i in own]
            scores[np.ix_(own, classifier.classes_)] = class_scores(classifier, chosen)
        return scores


def _channels(design: Design) -> int:
    return max((stage.signal.channels for stage in chip_of(design).stages.values()), default=MEL_BANDS)
