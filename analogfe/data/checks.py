"""What is wrong with clips, or worth a look, before any is simulated."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from analogfe.data.audio import UNSCALED_ADVICE, UNSCALED_PEAK
from analogfe.data.clips import Clip, FileClip, Summary
from analogfe.data.wording import count, some, warn
from analogfe.errors import DataError
from analogfe.files import PathLike
from analogfe.progress import track

_FAULTS_SHOWN = 10


def check_audio(paths: Iterable[PathLike], top_hz: float = 0.0) -> list[Summary]:
    """Check loose files as `Dataset.check` and `Dataset.check_bandwidth` do; return their rates and durations."""
    names = [str(path) for path in paths]
    summaries = summarise_all([FileClip(Path(name)) for name in names])
    warn_of_content(names, summaries)
    warn_of_bandwidth(names, summaries, top_hz)
    return summaries


def summarise_all(clips: Sequence[Clip]) -> list[Summary]:
    """Decode each clip once, and name the bad ones in one error."""
    summaries, faults = [], []
    for clip in track(clips, "Checking audio", len(clips)):
        try:
            summaries.append(clip.summary)
        except DataError as error:
            faults.append(str(error))
    if len(faults) > 1:
        rest = [f"... and {len(faults) - _FAULTS_SHOWN:,} more"] if len(faults) > _FAULTS_SHOWN else []
        raise DataError("\n  ".join([f"{len(faults):,} clips cannot be used:", *faults[:_FAULTS_SHOWN], *rest]))
    if faults:
        raise DataError(faults[0])
    return summaries


def warn_of_content(names: Iterable[str], summaries: Sequence[Summary]) -> None:
    clips = list(zip(names, summaries, strict=True))
    if silent := [name for name, summary in clips if summary.silent]:
        warn(f"Every sample is the same in {count(len(silent), 'silent clip')}: {some(silent)}.")
    for doubt in sorted({summary.doubt for summary in summaries} - {""}):
        warn(f"There is {doubt}, in {some(name for name, summary in clips if summary.doubt == doubt)}.")
    if loud := [name for name, summary in clips if summary.peak > UNSCALED_PEAK]:
        warn(f"Peaks of over {UNSCALED_PEAK:g} times full scale in {some(loud)}. {UNSCALED_ADVICE}")


def warn_of_bandwidth(names: Iterable[str], summaries: Sequence[Summary], top_hz: float, remark: str = "") -> None:
    narrow = [(name, s.rate_hz) for name, s in zip(names, summaries, strict=True) if s.rate_hz < 2 * top_hz]
    if narrow:
        lowest_hz = min(rate_hz for _, rate_hz in narrow)
        warn(
            f"The front end reaches {top_hz:.0f} Hz, but audio sampled at {lowest_hz:g} Hz ends at the Nyquist "
            f"frequency, {lowest_hz / 2:g} Hz. The top channels hear nothing in {len(narrow):,} of "
            f"{count(len(summaries), 'clip')} ({some(name for name, _ in narrow)}).{remark} "
            f"Lower the top channel, or use audio sampled at {2 * top_hz:.0f} Hz or more."
        )
