"""Which checks a design gets, and running them."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from analogfe.data import DataSource, speech_like
from analogfe.design import Chip, DesignLike, chip_of, load_design, region
from analogfe.errors import ConfigError, DataError
from analogfe.parallel import in_threads, thread_count
from analogfe.progress import track
from analogfe.spice import ngspice_version
from analogfe.studies.inputs import check_conditions
from analogfe.studies.result import Origin
from analogfe.studies.sounds import Sounds, sounds_of
from analogfe.studies.validation import chain, linear
from analogfe.studies.validation.checks import Job
from analogfe.studies.validation.comparison import SpiceComparison
from analogfe.studies.validation.engines import comparisons
from analogfe.studies.validation.result import Validation
from analogfe.studies.validation.stages import block_checks

LEVELS_DB = {0.0: "speech", 6.0: "speech"}
MORE_LEVELS_DB = {-8.0: "speech_wide", 12.0: "speech_wide"}
MONTE_CARLO_DIES = 24
_SPEECH_S = 0.4
_SEARCHED_CLIPS = 64
_CLIPS, _DIES = 8, 8  # between the engines
_SHORTEST_S = 0.03


def validate(
    design: DesignLike,
    *,
    audio: DataSource | None = None,
    full: bool = False,
    engines: bool = False,
    dies: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    changes: Mapping[str, Any] | None = None,
) -> Validation:
    """Run the production kernel and ngspice side by side on the low, middle and top channels.

    Parameters
    ----------
    design : str, Path or Design
        A design with circuit stages.
    audio : path or Dataset, optional
        A sound file or a dataset to use in place of synthetic speech. Each channel hears an excerpt of the loudest
        of some clips of it, or of some pieces of ten seconds.
    full : bool
        Add levels of -8 and +12 dB, and the spread over 24 dies.
    engines : bool
        In place of ngspice, check the behavioural stages against the transistor engine: on 8 whole clips, with noise
        and without, on every channel, and on some `dies` (by default 8, or 24 with `full`).
    seed : int
        Picks the dies, the noise and the synthetic speech.
    jobs : int, optional
        Simulations to run at once; by default, one per core.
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
    if dies is not None and not engines:
        raise ConfigError("dies is for the comparison of the engines. Add --engines, or leave it out")
    if engines:
        return _between_engines(
            chip, audio, (MONTE_CARLO_DIES if full else _DIES) if dies is None else dies, seed, jobs
        )
    version, sounds = ngspice_version(), _sounds(chip, audio, seed, _SEARCHED_CLIPS if audio else 1)
    sound = max(sounds.clips, key=lambda clip: float(clip @ clip))
    problems = region.warn_of_problems(chip, float(np.abs(sound).max()))
    comparison = SpiceComparison(chip)
    excerpts = chain.excerpts(comparison, sound)
    heard = [excerpt for excerpt in excerpts if excerpt.heard or audio is None]
    if not heard:
        raise DataError(
            f"{sounds.words} is too quiet to move any checked channel from rest. Use a louder sound, or raise level"
        )
    notes = [f"The sound is {sounds.words}."]
    notes += [
        f"It does not reach channel {e.channel} of {e.stage}, so that output is not checked."
        for e in excerpts
        if e not in heard
    ]
    notes += [
        f"{name} is not linear for small signals, so its response and noise are not checked."
        for name, stage in chip.stages.items()
        if not stage.behaviour.has_step and not comparison.is_linear(name)
    ]
    if chip.process.variation is None:
        notes.append(f"The process {chip.process.name} has no mismatch data, so no dies are checked.")
    work = list(jobs_for(chip, heard, full, seed))
    done = track(in_threads(lambda job: job(), work, jobs), "Validating", len(work))
    order = [*chip.devices, "bias"]
    checks = [check for found in done for check in found]
    quantities = list(dict.fromkeys(check.quantity for check in checks))
    checks.sort(key=lambda check: (order.index(check.stage), quantities.index(check.quantity)))
    origin = Origin.of("validate", chip.design, audio=audio and sounds.words, full=full, seed=seed)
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


def _between_engines(chip: Chip, audio: DataSource | None, dies: int, seed: int, jobs: int | None) -> Validation:
    dies = dies if chip.process.variation else 0
    check_conditions(chip.design, dies)
    sounds = _sounds(chip, audio, seed, _CLIPS)
    if not (found := comparisons(chip, sounds, seed)):
        raise ConfigError(f"{chip.design.name} has no circuit on the behavioural engine. Validate it without --engines")
    problems = region.warn_of_problems(chip, max(float(np.abs(clip).max()) for clip in sounds.clips))
    work = [job for comparison in found for job in comparison.jobs(dies)]
    done = list(track(in_threads(lambda job: job(), work, jobs), "Validating", len(work)))
    notes = [f"The sound is {sounds.words}. Each row is the worst channel, or the middle one of a third of them."]
    if outside := done.count([]) // len(found):
        notes.append(f"{outside} of the {dies} dies are outside the model's region, and are not compared.")
    origin = Origin.of("validate", chip.design, audio=audio and sounds.words, engines=True, dies=dies, seed=seed)
    return Validation(origin, chip.design.name, "", [check for checks in done for check in checks], problems, notes)


def _sounds(chip: Chip, audio: DataSource | None, seed: int, count: int) -> Sounds:
    rate_hz = chip.design.sample_rate
    if audio is None:
        clips = [speech_like(_SPEECH_S, rate_hz, seed + i) for i in range(count)]
        return Sounds(clips, list(range(count)), "synthetic speech")
    sounds = sounds_of(audio, rate_hz, count)
    if (longest_s := max(map(len, sounds.clips)) / rate_hz) < _SHORTEST_S:
        raise DataError(f"{sounds.words} lasts {longest_s:.3g} s. Give a sound of {_SHORTEST_S:g} s or more")
    return sounds
