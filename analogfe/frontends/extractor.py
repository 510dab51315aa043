"""One interface to a design's frames, whether its stages or librosa make them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from analogfe.circuit import LOGARITHM
from analogfe.design import Chip, Design, Dies
from analogfe.engine import Batch, Simulator, target_for
from analogfe.errors import ConfigError

MEL_BANDS = 40
MFCC_WINDOW_S = 0.032


class MelSpectrum:
    """librosa's mel spectrum in dB, whose DCT is the MFCC. It answers as a `Simulator` does."""

    longest_clip = np.inf

    def __init__(self, design: Design) -> None:
        import librosa

        self.target = target_for("cpu")
        self._rate_hz, self._window = design.sample_rate, round(MFCC_WINDOW_S * design.sample_rate)
        self._gain = np.float32(10 ** ((design.level_in_use - design.nominal_level) / 20))
        self.frame_samples = self._window // 2
        self.frame_rate_hz = design.sample_rate / self.frame_samples
        self.frequency_hz = librosa.mel_frequencies(MEL_BANDS + 2, fmax=design.sample_rate / 2)[1:-1]

    def frame_counts(self, lengths: np.ndarray) -> np.ndarray:
        return np.maximum(lengths - self._window, 0) // self.frame_samples + 1

    def run_batch(self, batch: Batch, dies: Any = 0) -> tuple[np.ndarray, np.ndarray]:
        return self._spectrum(self.target.download_signal(batch.samples)[..., 0]), self.frame_counts(batch.lengths)

    def stream(self, chunks: Iterable[np.ndarray], key: int) -> Iterator[np.ndarray]:
        return self.stream_batch((chunk[None] for chunk in chunks), np.array([key], np.uint64))

    def stream_batch(self, chunks: Iterable[np.ndarray], keys: np.ndarray, dies: Any = 0) -> Iterator[np.ndarray]:
        held, started = np.zeros((len(keys), 0), np.float32), False
        for chunk in chunks:
            held = np.concatenate([held, chunk], axis=1)
            if held.shape[1] >= self._window:
                yield (frames := self._spectrum(held))
                held, started = held[:, frames.shape[1] * self.frame_samples :], True
        if not started:
            yield self._spectrum(held)

    def _spectrum(self, clips: np.ndarray) -> np.ndarray:
        import librosa

        clips = np.pad(clips * self._gain, ((0, 0), (0, max(self._window - clips.shape[1], 0))))
        power = librosa.feature.melspectrogram(
            y=clips, sr=self._rate_hz, n_fft=self._window, hop_length=self.frame_samples, center=False, n_mels=MEL_BANDS
        )
        # librosa's default floor follows each clip's peak, which would normalise clips one by one.
        return np.ascontiguousarray(librosa.power_to_db(power, top_db=None).transpose(0, 2, 1))


Extractor = Simulator | MelSpectrum


def extractor(chip: Chip, dies: Sequence[int] | Dies = (), seed: int = 0, **options: Any) -> Extractor:
    """What gives a chip's frames on some dies (solved, or by number), or on the nominal one.

    `options` are those of `Simulator`.
    """
    if isinstance(dies, Dies):
        solved: Dies | None = dies
    else:
        solved = chip.dies(dies, seed) if dies else None
    if chip.stages:
        return Simulator(chip, solved, **options)
    target_for(options.get("device", "cpu"))
    if options.get("stage"):
        raise ConfigError(f"{chip.design.name} has no stages to tap")
    return MelSpectrum(chip.design)


def unpadded(out: np.ndarray, counts: np.ndarray) -> np.ndarray | list[np.ndarray]:
    """Each clip's frames, from what `run_batch` returns. Clips of equal length stay one array."""
    return out if counts.min() == out.shape[1] else [frames[:count] for frames, count in zip(out, counts, strict=True)]


def frame_s(chip: Chip) -> float:
    """How much audio the chip's first frame needs."""
    return 1 / list(chip.stages.values())[-1].signal.rate_hz if chip.stages else MFCC_WINDOW_S


def is_logarithmic(chip: Chip) -> bool:
    """Whether a gain error shifts the chip's output, rather than scaling it."""
    return not chip.stages or list(chip.stages.values())[-1].signal.port is LOGARITHM


def output_label(chip: Chip, stage: str | None = None) -> str:
    """What a stage's output is, by default the last one's, with its unit."""
    if not chip.stages:
        return "mel power, dB"
    name = stage or list(chip.stages)[-1]
    port = chip.stages[name].signal.port
    return f"{name} output, {port.unit or ('decades' if port is LOGARITHM else 'no unit')}"


def top_hz(chip: Chip) -> float:
    """The highest frequency that the design listens to."""
    tops = (stage.signal.frequency_hz.max() for stage in chip.stages.values())
    return float(max(tops, default=chip.design.sample_rate / 2))
