"""Train classifiers on a dataset's splits, and score any design on them, on the nominal die and on others."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from analogfe.classifiers import class_scores, make_classifier
from analogfe.classifiers.base import one_blas_thread
from analogfe.data import Dataset
from analogfe.design import Design, chip_of
from analogfe.design.schema import NOMINAL_TEMPERATURE_C
from analogfe.engine import target_for
from analogfe.frontends.extractor import Extractor, extractor, is_logarithmic
from analogfe.parallel import in_threads, thread_count
from analogfe.progress import track
from analogfe.studies.calibration import corrector, responses
from analogfe.studies.playback import Playback, uniform

TRAINING_DIES = range(-48, 0)  # test dies are numbered from 0, so the two never meet
DIES_PER_TRAINING_CLIP = 3
TRAINING_BYTES = 500e6  # of frames; beyond it, training uses a random share of the clips
_LANES_SOLVED_TOGETHER = 1024
_FEW_CHANNELS = 32

Frames = dict[int, list[np.ndarray]]  # by row of the dataset: the clip on each die that it was played to
Correction = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Trained:
    """One fitted classifier per split, the share of the training clips that it heard, and how it was trained."""

    classifiers: list[Any]
    share: float
    design: Design
    snr_db: float | None
    frames: Frames | None  # kept if they are the nominal die's, to be scored without simulating again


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
        self.data, self.splits = data, splits or data.splits(seed)
        self.classifier, self.retrain, self.level_spread = classifier, retrain, level_spread
        self.seed, self.noise_seed, self.jobs, self.device = seed, noise_seed, jobs, device
        self.labels = np.searchsorted(data.classes, data.labels)
        self.split_of = np.full(len(data), -1)
        for i, (_, test) in enumerate(self.splits):
            self.split_of[test] = i
        self.tested = np.flatnonzero(self.split_of >= 0)
        self.true, self.groups = self.labels[self.tested], data.groups[self.tested]
        self._playbacks: dict[tuple[Any, ...], Playback] = {}
        self._trained: Trained | None = None

    @one_blas_thread()
    def scores(self, design: Design, snr: float | None = None) -> np.ndarray:
        """The nominal die's held-out score for each tested clip and class. Its answer is the largest."""
        trained = self.trained(design, snr)
        if trained.frames and (trained.design, trained.snr_db) == (design, snr) and trained.share == 1:
            frames = trained.frames
            if all(row in frames for row in self.tested):
                return self._classify(trained, self.tested, [frames[row][0] for row in self.tested.tolist()])
        return next(self._listen(design, (), trained, self._playback(design, self.tested, snr), self.jobs))

    def answers(self, design: Design, snr: float | None = None) -> np.ndarray:
        """The nominal die's held-out answers."""
        return self.scores(design, snr).argmax(axis=1)

    def die_answers(self, design: Design, dies: Sequence[int], snr: float | None = None) -> Iterator[np.ndarray]:
        """Each die's held-out answers in turn."""
        playback, threads = self._playback(design, self.tested, snr), thread_count(self.jobs)
        per_die = design.classifier.training == "per-die"
        shared = None if per_die else self.trained(design, snr)
        # With many dies, each thread takes whole blocks of them, so that solving their circuits runs in parallel too.
        outer, inner = (threads, 1) if len(dies) >= 2 * threads and not per_die else (1, threads)
        channels = _channels(design)
        size = 1 if per_die else max(min(_LANES_SOLVED_TOGETHER // channels, len(dies) // (16 * outer - 15)), 1)

        def answer(block: Sequence[int]) -> list[np.ndarray]:
            trained = shared or self._train(self._as_made(design), self._heard(snr), block[0])
            return [scores.argmax(axis=1) for scores in self._listen(design, block, trained, playback, inner)]

        blocks = in_threads(answer, (dies[i : i + size] for i in range(0, len(dies), size)), outer)
        with one_blas_thread():  # or its idle threads spin on the cores that simulate
            yield from track((answers for block in blocks for answers in block), "Dies", len(dies))

    def trained(self, design: Design, snr: float | None = None) -> Trained:
        """The classifiers that the design's nominal die uses. The last ones are kept."""
        made_at = self._as_made(design)
        if not self.retrain and design.classifier.training != "per-die":
            made_at = made_at.model_copy(update={"corner": "typical"})  # one classifier serves every corner
        trained = self._trained
        if not trained or (trained.design, trained.snr_db) != (made_at, self._heard(snr)):
            self._trained = None
            trained = self._trained = self._train(made_at, self._heard(snr))
        return trained

    def _as_made(self, design: Design) -> Design:
        return (
            design if self.retrain else design.model_copy(update={"temperature": NOMINAL_TEMPERATURE_C, "level": None})
        )

    def _heard(self, snr: float | None) -> float | None:
        return snr if self.retrain else None

    def _extractor(self, design: Design, dies: Sequence[int]) -> Extractor:
        return extractor(chip_of(design), dies, self.seed, noise_seed=self.noise_seed, device=self.device)

    def _playback(self, design: Design, rows: np.ndarray, snr: float | None) -> Playback:
        device = self.device if design.stages else "cpu"
        few_channels = bool(design.stages) and _channels(design) < _FEW_CHANNELS
        key = design.sample_rate, rows.tobytes(), snr, device, few_channels
        playback = self._playbacks.get(key) or Playback(
            self.data,
            rows,
            design.sample_rate,
            target_for(device),
            snr,
            self.level_spread,
            self.seed,
            self.noise_seed,
            few_channels,
        )
        others = [item for item in self._playbacks.items() if item[0] != key]
        self._playbacks = dict([*others[-1:], (key, playback)])
        return playback

    @one_blas_thread()  # set here, since only one thread can hold the limit, and rounding must not depend on `jobs`
    def _train(self, design: Design, snr: float | None, die: int | None = None) -> Trained:
        aware = design.classifier.training == "mismatch-aware"
        source = self._extractor(design, TRAINING_DIES if aware else () if die is None else [die])
        copies = DIES_PER_TRAINING_CLIP if aware else 1
        rows = np.unique(np.concatenate([train for train, _ in self.splits]))
        bytes_per_s = 4 * copies * source.frame_rate_hz * len(source.frequency_hz)
        share = min(TRAINING_BYTES / (bytes_per_s * float(self.data.durations_s[rows].sum())), 1.0)
        if share < 1:
            rows = self._some_of_each_class(rows, share)
        playback = self._playback(design, rows, snr)

        def simulate(part: int) -> Frames:
            batch, frames = playback.batch(part), {row: [] for row in playback.parts[part].tolist()}  # type: ignore[var-annotated]
            first = (uniform(batch.keys, self.seed, "training die") * len(TRAINING_DIES)).astype(int)
            for copy in range(copies):
                out, counts = source.run_batch(batch, (first + copy) % len(TRAINING_DIES) if aware else 0)
                for heard, clip, count in zip(frames.values(), out, counts.tolist(), strict=True):
                    heard.append(clip[:count])
            return frames

        parts = track(in_threads(simulate, range(len(playback.parts)), self.jobs), "Simulating", len(playback.parts))
        frames = {row: heard for part in parts for row, heard in part.items()}

        def fit(split: tuple[np.ndarray, np.ndarray]) -> Any:
            train = [row for row in split[0].tolist() if row in frames]
            clips = [clip for row in train for clip in frames[row]]
            return self._unfitted(design, source).fit(clips, self.labels[train].repeat(copies))

        classifiers = list(track(in_threads(fit, self.splits, self.jobs), "Training", len(self.splits)))
        return Trained(classifiers, share, design, snr, None if aware or die is not None else frames)

    def _some_of_each_class(self, rows: np.ndarray, share: float) -> np.ndarray:
        rows = rows[np.argsort(uniform(self.data.keys[rows], self.seed, "training share"))]
        classes = (rows[self.labels[rows] == label] for label in range(len(self.data.classes)))
        return np.sort(np.concatenate([own[: max(round(share * len(own)), 2 * len(self.splits))] for own in classes]))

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

    def _corrections(
        self, design: Design, dies: Sequence[int], trained: Trained, source: Extractor
    ) -> list[Correction]:
        count, on_the_tester = max(len(dies), 1), self._as_made(design)
        if design.classifier.training != "calibrated":
            return [lambda frames: frames] * count
        (nominal,) = responses(self._extractor(trained.design, ()), design.sample_rate, 1)
        tested = source if on_the_tester == design else self._extractor(on_the_tester, dies)
        logarithmic = is_logarithmic(chip_of(design))
        return [corrector(own, nominal, logarithmic) for own in responses(tested, design.sample_rate, count)]

    def _listen(
        self, design: Design, dies: Sequence[int], trained: Trained, playback: Playback, jobs: int | None
    ) -> Iterator[np.ndarray]:
        """Each die's scores, from batches that are classified and dropped."""
        source = self._extractor(design, dies)
        corrections = self._corrections(design, dies, trained, source)

        def listen(task: tuple[int, int]) -> np.ndarray:
            die, part = task
            out, counts = source.run_batch(playback.batch(part), die)
            out = corrections[die](out)
            clips = out if counts.min() == out.shape[1] else [c[:n] for c, n in zip(out, counts, strict=True)]
            return self._classify(trained, playback.parts[part], clips)

        tasks = [(die, part) for die in range(len(corrections)) for part in range(len(playback.parts))]
        results = in_threads(listen, tasks, jobs)
        order = np.argsort(np.concatenate(playback.parts))
        for _ in corrections:
            yield np.concatenate([next(results) for _ in track(playback.parts, "Testing")])[order]

    def _classify(self, trained: Trained, rows: np.ndarray, clips: Any) -> np.ndarray:
        scores = np.full((len(rows), len(self.data.classes)), -np.inf)
        for split in np.unique(self.split_of[rows]):
            own, classifier = np.flatnonzero(self.split_of[rows] == split), trained.classifiers[split]
            chosen = clips[own] if isinstance(clips, np.ndarray) else [clips[i] for i in own]
            scores[np.ix_(own, classifier.classes_)] = class_scores(classifier, chosen)
        return scores


def _channels(design: Design) -> int:
    return max(stage.signal.channels for stage in chip_of(design).stages.values())
