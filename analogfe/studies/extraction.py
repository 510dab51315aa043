"""`features`: a design's features, or one stage's output, for audio files."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from analogfe.classifiers.dct import dct_matrix
from analogfe.data import as_clip, check_audio, clip_key, read_audio, stream_audio
from analogfe.data.audio import resampled
from analogfe.data.wording import count, printable
from analogfe.design import Chip, DesignLike, chip_of, load_design, region
from analogfe.engine import Batch, batches_by_length
from analogfe.errors import ConfigError
from analogfe.files import PathLike
from analogfe.frontends.extractor import Extractor, extractor, output_label, top_hz, unpadded
from analogfe.outputs import Outputs
from analogfe.parallel import in_threads, thread_count
from analogfe.progress import track
from analogfe.report import Part
from analogfe.report.plots import spectrum_chart
from analogfe.report.sheets import text_cell
from analogfe.studies.netcdf import write_netcdf
from analogfe.studies.result import FORMAT, Origin, Result
from analogfe.units import render

MAX_OUTPUT_BYTES = 8e9
_STREAMED_S = 30.0  # longer recordings are read and simulated piece by piece
_SUFFIXES = ".npz", ".csv", ".nc"


@dataclass(frozen=True, repr=False)
class Features(Result):
    """`values` is frames × features, one file after another; `frames` says how many rows each of `files` has.

    `frequency_hz` gives each column's frequency, and is empty after a DCT.
    """

    origin: Origin
    name: str
    files: list[str]
    frames: np.ndarray
    values: np.ndarray
    frame_rate_hz: float
    frequency_hz: np.ndarray
    label: str
    _suffixes = (*_SUFFIXES, *Result._suffixes)

    @property
    def title(self) -> str:
        return f"Features of {self.name}"

    def per_file(self) -> list[np.ndarray]:
        """`values`, split by file."""
        return np.split(self.values, np.cumsum(self.frames)[:-1])

    def figures(self) -> dict[str, Any]:
        names = "files", "frames", "frame_rate_hz", "frequency_hz"
        return {"shape": self.values.shape, **{name: getattr(self, name) for name in names}}

    def parts(self) -> list[Part]:
        (frames, width), die = self.values.shape, self.origin.settings["die"]
        shown = self.values[: min(self.frames[0], round(30 * self.frame_rate_hz) + 1)]
        return [
            f"{count(frames, 'frame')} of {width} values ({self.label}), one in {render(1 / self.frame_rate_hz, 's')}, "
            f"from {count(len(self.files), 'recording')}, on {'the nominal die' if die is None else f'die {die}'}.",
            spectrum_chart(self.files[0], shown, self.frame_rate_hz, self.frequency_hz, self.label),
        ]

    def _write(self, path: Path, command: str) -> None:
        if write := {".npz": self._npz, ".csv": self._csv, ".nc": self._netcdf}.get(path.suffix.lower()):
            write(path)
        else:
            super()._write(path, command)

    def _described(self) -> dict[str, Any]:
        return {"format": FORMAT, "frame_rate_hz": self.frame_rate_hz, "origin": json.dumps(self.origin.to_dict())}

    def _npz(self, path: Path) -> None:
        arrays: dict[str, Any] = {"frequency_hz": self.frequency_hz} if len(self.frequency_hz) else {}
        with path.open("wb") as file:
            np.savez(file, values=self.values, files=self.files, frames=self.frames, **arrays, **self._described())

    def _csv(self, path: Path) -> None:
        width = self.values.shape[1]
        names = [f"channel_{i}_{hz:.4g}_hz" for i, hz in enumerate(self.frequency_hz)]
        names = names or [f"c{i}" for i in range(width)]
        line = '"%s",%r' + ",%.9g" * width + "\n"  # exact for float32, and three times as fast as pandas
        with path.open("w", encoding="utf-8") as file:
            file.write(",".join(["file", "time_s", *names]) + "\n")
            for name, values in zip(self.files, self.per_file(), strict=True):
                cell, rate_hz = text_cell(name).replace('"', '""'), float(self.frame_rate_hz)
                file.writelines(line % (cell, k / rate_hz, *row.tolist()) for k, row in enumerate(values, 1))

    def _netcdf(self, path: Path) -> None:
        import xarray

        time_s = np.concatenate([np.arange(1, n + 1) for n in self.frames]) / self.frame_rate_hz
        axes = {"file": self.files, "time_s": ("frame", time_s, {"units": "s"})}
        axes |= {"frequency_hz": ("feature", self.frequency_hz, {"units": "Hz"})} if len(self.frequency_hz) else {}
        values = {
            "values": (("frame", "feature"), self.values, {"long_name": self.label}),
            "frames": ("file", self.frames),
        }
        write_netcdf(xarray.Dataset(values, axes, self._described()), path)


def features(
    design: DesignLike,
    audio: PathLike | Iterable[PathLike] | np.ndarray,
    output: PathLike | None = None,
    *,
    rate_hz: float | None = None,
    stage: str | None = None,
    die: int | None = None,
    seed: int = 0,
    noise_seed: int = 0,
    jobs: int | None = None,
    device: str = "cpu",
    changes: Mapping[str, Any] | None = None,
    force: bool = False,
) -> Features:
    """The features of audio files, or of one array sampled at `rate_hz`; `output` is a `.npz`, `.csv` or `.nc` file.

    They are the last stage's output after the design's DCT. Its PCA needs training clips, so it is left out. With
    `stage`, they are that stage's output in volts or amperes, as often as the next stage reads it. `force`
    lets `output` replace a file that was edited, or that `features` did not write.
    """
    design_file, design = design, load_design(design, changes)
    chip, stage = chip_of(design), stage and stage.lower()
    paths = [] if isinstance(audio, np.ndarray) else _paths(audio)
    origin = Origin.of("features", design, stage=stage, die=die, seed=seed, noise_seed=noise_seed)
    origin = origin.reading(design_file, *paths)
    if output is not None:
        output = Outputs(origin.study, origin.inputs, force).check(output, *_SUFFIXES)
    if die is not None and die < 0:
        raise ConfigError(f"die is {die}; dies are numbered from 0")
    recordings = [_from_array(audio, rate_hz, chip)] if isinstance(audio, np.ndarray) else _from_files(paths, chip)
    solved = None if die is None else chip.dies([die], seed)
    region.warn_of_problems(chip, max(recording.peak for recording in recordings), solved)
    threads = (
        max(thread_count(jobs) // len(recordings), 1) if min(r.duration_s for r in recordings) > _STREAMED_S else 1
    )
    options = {"stage": stage, "noise_seed": noise_seed, "device": device, "threads": threads}
    source = extractor(chip, solved or (), seed, **options)
    dct = dct_matrix(len(source.frequency_hz), design.features.dct) if design.features.dct and not stage else None
    window = 1 if stage else max(round((design.features.average or 0) * source.frame_rate_hz), 1)
    values, frames = _extract(source, recordings, design.sample_rate, dct, jobs)
    if window > 1:
        values, frames = _window_means(values, frames, window)
    result = Features(
        origin=origin,
        name=design.name,
        files=[printable(recording.name) for recording in recordings],
        frames=frames,
        values=values,
        frame_rate_hz=source.frame_rate_hz / window,
        frequency_hz=source.frequency_hz if dct is None else np.zeros(0),
        label=output_label(chip, stage) if dct is None else "DCT coefficients",
    )
    if output is not None:
        result.save(output, force=force)
    return result


@dataclass(frozen=True)
class _Recording:
    name: str
    duration_s: float
    peak: float
    key: int
    samples: np.ndarray | None = None  # at the design's rate; None for a file


def _paths(audio: PathLike | Iterable[PathLike]) -> list[str]:
    paths = [os.fspath(path) for path in ([audio] if isinstance(audio, str | os.PathLike) else audio)]
    if not paths:
        raise ConfigError("there are no audio files")
    return paths


def _from_array(audio: np.ndarray, rate_hz: float | None, chip: Chip) -> _Recording:
    if rate_hz is None:
        raise ConfigError("an array of audio needs its sample rate, as in rate_hz=16_000")
    clip = as_clip(audio, rate_hz)
    samples = resampled(clip, rate_hz, chip.design.sample_rate)
    return _Recording("audio", len(clip) / rate_hz, float(np.abs(clip).max()), clip_key(clip), samples)


def _from_files(paths: list[str], chip: Chip) -> list[_Recording]:
    summaries = check_audio(paths, top_hz(chip))
    return [_Recording(path, s.duration_s, s.peak, s.key) for path, s in zip(paths, summaries, strict=True)]


def _extract(
    source: Extractor, recordings: Sequence[_Recording], rate_hz: float, dct: np.ndarray | None, jobs: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """All frames in one array, of which no second copy is ever held, and each recording's count of them."""
    seconds = np.array([recording.duration_s for recording in recordings])
    width = len(source.frequency_hz) if dct is None else dct.shape[1]
    room = (seconds * source.frame_rate_hz).astype(int) + 2  # resampling decides the exact count
    if (size := 4 * width * room.sum()) > MAX_OUTPUT_BYTES:
        raise ConfigError(
            f"the output would take {size / 1e9:.1f} GB; the limit is {MAX_OUTPUT_BYTES / 1e9:g} GB. "
            "Use less audio, or a later stage"
        )
    values, starts, counts = np.empty((room.sum(), width), np.float32), np.cumsum(room) - room, np.zeros_like(room)
    matrix = None if dct is None else dct.astype(np.float32)

    def append(row: int, frames: np.ndarray) -> None:
        start = starts[row] + counts[row]
        values[start : start + len(frames)] = frames if matrix is None else frames @ matrix
        counts[row] += len(frames)

    def simulate(rows: np.ndarray) -> None:
        chosen = [recordings[row] for row in rows]
        if (first := chosen[0]).duration_s > _STREAMED_S:
            chunks = stream_audio(first.name, rate_hz) if first.samples is None else [first.samples]
            for (piece,) in track(source.stream(chunks, first.key), "Simulating"):
                append(rows[0], piece)
        else:
            clips = [read_audio(r.name, rate_hz) if r.samples is None else r.samples for r in chosen]
            out = source.run_batch(Batch.of(clips, [r.key for r in chosen], source.target))
            for row, frames in zip(rows, unpadded(*out), strict=True):
                append(row, frames)

    streamed, whole = np.flatnonzero(seconds > _STREAMED_S), np.flatnonzero(seconds <= _STREAMED_S)
    groups = batches_by_length(seconds[whole] * rate_hz, *source.target.batch_limits(len(source.frequency_hz)))
    batches = [*streamed[:, None], *(whole[group] for group in groups)]
    done = in_threads(simulate, batches, jobs)
    list(track(done, "Simulating", len(batches)) if len(batches) > 1 else done)
    ends = np.cumsum(counts)
    for start, end, length in zip(starts[1:], ends[1:], counts[1:], strict=True):  # close the gaps
        values[end - length : end] = values[start : start + length]
    return values[: ends[-1]], counts


def _window_means(values: np.ndarray, frames: np.ndarray, window: int) -> tuple[np.ndarray, np.ndarray]:
    """Means of each recording's whole windows, or of all of it if it is shorter than one; and their counts."""
    counts = np.maximum(frames // window, 1)
    recordings = zip(np.split(values, np.cumsum(frames)[:-1]), counts, strict=True)
    means = [own[: n * window].reshape(n, -1, own.shape[1]).mean(axis=1) for own, n in recordings]
    return np.concatenate(means), counts
