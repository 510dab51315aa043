"""Which checks a design gets, and running them."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from analogfe.data import read_audio, speech_like
from analogfe.design import Chip, DesignLike, chip_of, load_design, region
from analogfe.errors import DataError
from analogfe.parallel import in_threads, thread_count
from analogfe.progress import track
from analogfe.spice import ngspice_version
from analogfe.studies.result import Origin, PathLike
from analogfe.studies.validation import chain, linear
from analogfe.studies.validation.checks import Job
from analogfe.studies.validation.comparison import SpiceComparison
from analogfe.studies.validation.result import Validation
from analogfe.studies.validation.stages import block_checks

LEVELS_DB = {0.0: "speech", 6.0: "speech"}
MORE_LEVELS_DB = {-8.0: "speech_wide", 12.0: "speech_wide"}
MONTE_CARLO_DIES = 24
_SPEECH_S = 0.4
_SEARCHED_S = 10.0
_SHORTEST_S = 0.03


def validate(
    design: DesignLike,
    *,
    audio: PathLike | None = None,
    full: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    changes: Mapping[str, Any] | None = None,
) -> Validation:
    """Run the production kernel and ngspice side by side on the low, middle and top channels.

    Parameters
    ----------
    design : str, Path or Design
        A design with circuit stages.
    audio : path, optional
        A sound to use in place of synthetic speech. Each channel hears an excerpt of its loudest ten seconds.
    full : bool
        Add levels of -8 and +12 dB, and the spread over 24 dies.
    seed : int
        Picks the dies, the noise and the synthetic speech.
    jobs : int, optional
        Copies of ngspice to run at once; by default, one per core.
    changes : mapping, optional
        Design keys to change, such as `{"temperature": 85}`.

    Raises
    ------
    SpiceError
        If ngspice is missing or a run fails. A check that fails raises nothing: see `passed`.
    """
    chip = chip_of(load_design(design, changes))
    chip.require_circuit("transistors to check")
    thread_count(jobs)
    version, rate_hz = ngspice_version(), chip.design.sample_rate
    sound = speech_like(_SPEECH_S, rate_hz, seed) if audio is None else _loudest(audio, rate_hz)
    problems = region.warn_of_problems(chip, float(np.abs(sound).max()))
    excerpts = chain.excerpts(SpiceComparison(chip), sound)
    heard = [excerpt for excerpt in excerpts if excerpt.heard or audio is None]
    if not heard:
        raise DataError(
            f"{audio} is too quiet to move any checked channel from rest. Use a louder sound, or raise level"
        )
    notes = [f"The sound is {'synthetic speech' if audio is None else audio}."]
    notes += [
        f"It does not reach channel {e.channel} of {e.stage}, so that output is not checked."
        for e in excerpts
        if e not in heard
    ]
    if chip.process.variation is None:
        notes.append(f"The process {chip.process.name} has no mismatch data, so no dies are checked.")
    work = list(jobs_for(chip, heard, full, seed))
    done = track(in_threads(lambda job: job(), work, jobs), "Validating", len(work))
    order = [*chip.devices, "bias"]
    checks = [check for found in done for check in found]
    quantities = list(dict.fromkeys(check.quantity for check in checks))
    checks.sort(key=lambda check: (order.index(check.stage), quantities.index(check.quantity)))
    origin = Origin.of("validate", chip.design, audio=audio and str(audio), full=full, seed=seed)
    return Validation(origin, chip.design.name, version, checks, problems, notes)


def jobs_for(chip: Chip, excerpts: list[chain.Excerpt], full: bool, seed: int) -> Iterator[Job]:
    """Every check of a chip, in the order of the table."""
    comparison = SpiceComparison(chip)
    yield from (partial(linear.response, comparison, name) for name in comparison.linear_stages)
    for name in chip.devices:
        for channel in comparison.picks(name):
            yield from block_checks(chip.stages[name].behaviour, comparison, name, channel)
    yield from (partial(linear.noise, comparison, name, seed) for name in comparison.linear_stages)
    yield partial(chain.resting_power, comparison)
    for level_db, limit in (LEVELS_DB | (MORE_LEVELS_DB if full else {})).items():
        yield from (partial(chain.speech, comparison, excerpt, level_db, limit) for excerpt in excerpts)
    yield from (
        partial(chain.resting_output, comparison, name, k, seed)
        for name in comparison.ends
        for k in comparison.picks(name)
    )
    if chip.process.variation is None:
        return
    die = SpiceComparison(chip, chip.dies([0], seed))
    yield from (partial(chain.speech, die, excerpt, 0.0, "speech_die") for excerpt in excerpts)
    if full:
        dies = SpiceComparison(chip, chip.dies(range(MONTE_CARLO_DIES), seed))
        yield from (partial(linear.spread, dies, name) for name in comparison.linear_stages)


def _loudest(path: PathLike, rate_hz: float) -> np.ndarray:
    sound = read_audio(path, rate_hz)
    if len(sound) < _SHORTEST_S * rate_hz:
        raise DataError(f"{path} lasts {len(sound) / rate_hz:.3g} s. Give a sound of {_SHORTEST_S:g} s or more")
    return max(np.array_split(sound, int(np.ceil(len(sound) / (_SEARCHED_S * rate_hz)))), key=lambda x: float(x @ x))
