"""Whether what reaches the classifier still carries the sound: a readout may be constant, all noise, or clipped."""

import warnings

import numpy as np

from analogfe.blocks.readout import Converter
from analogfe.design import Chip, chip_of
from analogfe.engine import Batch
from analogfe.errors import AnalogFEWarning
from analogfe.experiment.conditions import Conditions
from analogfe.experiment.experiment import Experiment
from analogfe.experiment.playback import Limits
from analogfe.frontends.extractor import frame_s, unpadded
from analogfe.report import percent

_CLIPS, _SILENT_CLIPS, _LONGEST_S = 32, 8, 5.0
_MOST_FRAMES = 2048  # of each clip
_MOST_CLIPPED = 0.05  # share of a channel's values
_LEAST_OVER_SILENCE = 1.25  # rms ratio; below it, sound adds about half as much power as the noise has, or less


def readout_problems(experiment: Experiment, conditions: Conditions) -> list[str]:
    """One sentence per fault of the nominal die's output, judged on the start of a few of the tested clips."""
    design = conditions.design
    chip, source = chip_of(design), experiment.extractor(design)
    longest_s = max(min(_LONGEST_S, _MOST_FRAMES / source.frame_rate_hz), frame_s(chip))
    keys = experiment.data.keys
    rows = experiment.tested[np.lexsort((keys[experiment.tested], experiment.true))]
    rows = rows[np.linspace(0, len(rows) - 1, min(_CLIPS, len(rows))).astype(int)]
    playback = experiment.playback(conditions, Limits.of(source), rows, longest_s, keep=False)
    clips = [playback.clip(row) for row in rows]
    silence = [np.zeros_like(max(clips, key=len))] * _SILENT_CLIPS
    noise_keys = [*keys[rows], *np.arange(_SILENT_CLIPS, dtype=np.uint64)]
    frames = unpadded(*source.run_batch(Batch.of(clips + silence, noise_keys, source.target)))
    on_sound, in_silence = np.concatenate(frames[: len(clips)]), np.concatenate(frames[len(clips) :])

    name, top, step = _converter(chip)
    reasons = _clipped(on_sound, top) or _lifeless(on_sound, in_silence, step)
    return [f"{name}: {reason}" for reason in reasons]


def warn_of_readout(experiment: Experiment, conditions: Conditions) -> list[str]:
    """Warn of each of `readout_problems`, and return them."""
    found = readout_problems(experiment, conditions)
    for problem in found:
        warnings.warn(f"{problem}.", AnalogFEWarning, stacklevel=3)
    return found


def _converter(chip: Chip) -> tuple[str, float, float]:
    """The stage that gives the output its values, the level from which they count as clipped, and their step."""
    for name, stage in reversed(chip.stages.items()):
        if isinstance(stage.block, Converter):
            figures = chip.nominal.figures[name]
            return name, figures.top - figures.step / 2 if figures.saturates else np.inf, figures.step
        if not stage.signal.averages:
            return name, np.inf, 0.0
    return "features", np.inf, 0.0


def _clipped(frames: np.ndarray, top: float) -> list[str]:
    shares = np.mean(frames >= top, axis=0)
    if not (count := np.sum(shares > _MOST_CLIPPED)):
        return []
    return [
        f"its values are clipped at full scale in {count} of {len(shares)} channels, for up to "
        f"{percent(shares.max())} of the time; widen its range, or lower the level or the gain"
    ]


def _lifeless(on_sound: np.ndarray, in_silence: np.ndarray, step: float) -> list[str]:
    advice = "raise the level or the gain, or lower the readout's floor or full scale"
    if count := np.sum(np.ptp(on_sound, axis=0) <= step / 2):
        return [f"its values are constant in {count} of {on_sound.shape[1]} channels; {advice}"]
    rest = in_silence.mean(axis=0)
    sound_rms, noise_rms = (np.sqrt(np.mean((frames - rest) ** 2, axis=0)) for frames in (on_sound, in_silence))
    if np.all(sound_rms < _LEAST_OVER_SILENCE * noise_rms):
        return [f"its values are constant but for noise, and the same as in silence; {advice}"]
    return []
