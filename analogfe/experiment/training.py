"""Simulate the training clips, and fit a classifier for each split."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from analogfe.classifiers import make_classifier
from analogfe.design import Design, chip_of
from analogfe.errors import ConfigError
from analogfe.experiment.conditions import Conditions
from analogfe.experiment.experiment import Experiment, Split
from analogfe.experiment.playback import Limits, Playback, uniform
from analogfe.experiment.training_audio import TrainingAudio, training_audio
from analogfe.frontends.extractor import Extractor, frame_s
from analogfe.parallel import in_threads, thread_count
from analogfe.progress import track
from analogfe.units import render

TRAINING_DIES = range(-48, 0)  # test dies are numbered from 0, so the two never meet
DIES_PER_TRAINING_CLIP = 3
TRAINING_BYTES = 500e6  # of frames; beyond it, training uses a part of the audio
_MOST_SHORT_CLIPS = 0.1  # share of the clips that may end before their first frame does

FramesByRow = dict[int, list[np.ndarray]]  # each clip's stretches of frames


@dataclass(frozen=True)
class Trained:
    """One fitted classifier per split, and the conditions and audio that they were trained on.

    If one die made all the training frames, `frames` keeps those of whole clips, so that scoring that die in the same
    conditions needs no second simulation. `limits` size the design's batches.
    """

    classifiers: list[Any]
    conditions: Conditions
    audio: TrainingAudio
    frames: FramesByRow
    limits: Limits


def train(experiment: Experiment, conditions: Conditions, die: Sequence[int] = ()) -> Trained:
    """Train on the nominal die, on the one `die` given, or for a mismatch-aware design on the training dies."""
    design, data = conditions.design, experiment.data
    _check_frame(design, data.durations_s)
    on_many_dies = design.classifier.training == "mismatch-aware"
    source = experiment.extractor(design, TRAINING_DIES if on_many_dies else die)
    takes = DIES_PER_TRAINING_CLIP if on_many_dies else 1
    bytes_per_s = 4 * takes * source.frame_rate_hz * len(source.frequency_hz)
    audio = training_audio(data, experiment.splits, TRAINING_BYTES / bytes_per_s, experiment.seed)
    limits = Limits.of(source)
    playback = experiment.playback(conditions, limits, audio.rows, audio.longest_s)
    frames = _simulate(playback, source, on_many_dies, experiment.jobs)
    classifiers = _fit(experiment, design, frames, source.frame_rate_hz)
    is_whole = data.durations_s <= audio.longest_s
    reusable = {} if on_many_dies else {row: stretches for row, stretches in frames.items() if is_whole[row]}
    return Trained(classifiers, conditions, audio, reusable, limits)


def _check_frame(design: Design, durations_s: np.ndarray) -> None:
    """Refuse a frame that ends after the clips do: it would be read in the silence that follows them."""
    length_s = frame_s(chip_of(design))
    short = np.sum(durations_s < length_s - 0.5 / design.sample_rate)
    if short > _MOST_SHORT_CLIPS * len(durations_s):
        raise ConfigError(
            f"a frame of {design.name} takes {render(length_s, 's')}, which is longer than {short:,} of the "
            f"{len(durations_s):,} clips. Shorten the frame, or use longer clips"
        )


def _simulate(playback: Playback, source: Extractor, on_many_dies: bool, jobs: int | None) -> FramesByRow:
    """Each clip's frames. With many dies, a clip is played to a few of them, which its samples pick."""

    def simulate(part: int) -> FramesByRow:
        takes: list[Any] = [0]
        if on_many_dies:
            shares = uniform(playback.keys[playback.parts[part]], playback.seed, "training die")
            first = (shares * len(TRAINING_DIES)).astype(int)
            takes = [(first + take) % len(TRAINING_DIES) for take in range(DIES_PER_TRAINING_CLIP)]
        found = defaultdict(list)
        for dies in takes:
            for rows, clips in playback.play(part, source, dies):
                for row, frames in zip(rows.tolist(), clips, strict=True):
                    found[row].append(frames)
        return found

    parts = track(in_threads(simulate, range(len(playback.parts)), jobs), "Simulating", len(playback.parts))
    return {row: stretches for part in parts for row, stretches in part.items()}


def _fit(experiment: Experiment, design: Design, frames: FramesByRow, frame_rate_hz: float) -> list[Any]:
    settings, features = design.classifier, design.features

    def fit(split: Split) -> Any:
        rows, clips = [], []
        for row in split[0].tolist():
            # A clip's short last stretch would count as much as a whole one in a classifier that pools.
            stretches = [stretch for stretch in frames.get(row, ()) if 2 * len(stretch) >= len(frames[row][0])]
            rows += [row] * len(stretches)
            clips += stretches
        classifier = make_classifier(
            settings.name if experiment.classifier is None else experiment.classifier,
            frame_s=1 / frame_rate_hz,
            dct=features.dct or None,
            pca=features.pca or None,
            components=settings.components,
            segments=settings.segments,
            spread=settings.spread,
            window_s=settings.window,
            seed=experiment.seed,
        )
        return classifier.fit(clips, experiment.labels[rows])

    # A fit takes up to twice its frames again, so large ones run one at a time.
    held_bytes = sum(stretch.nbytes for stretches in frames.values() for stretch in stretches)
    threads = min(thread_count(experiment.jobs), max(int(TRAINING_BYTES / held_bytes), 1))
    return list(track(in_threads(fit, experiment.splits, threads), "Training", len(experiment.splits)))
