"""The behavioural engine beside the transistor engine: whole clips, with noise, on every channel and many dies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from analogfe.design import Chip, change, chip_of, on_engine, region
from analogfe.design.graph import feeding
from analogfe.engine import Simulator
from analogfe.errors import ConfigError
from analogfe.studies.sounds import Sounds
from analogfe.studies.validation.checks import TRANSISTOR_ENGINE, Check, Job, Overlay, Place
from analogfe.studies.validation.comparison import SpiceComparison

_SAMPLE_S = 0.001  # between the samples of an output that are compared
_ENVELOPE_S = 0.008
_SILENT_CLIP_S = 1.5
_SILENT_LANES = 160  # clips times channels, which tell a third of the channels' spread to a few per cent
_DIE_LANES = 32


@dataclass(frozen=True, eq=False)
class EngineComparison:
    """The output of the stage `last`, with the engines that the design names and with the transistor engine alone."""

    chip: Chip
    last: str
    sounds: Sounds
    seed: int

    def jobs(self, dies: int) -> Iterator[Job]:
        yield partial(self.waveforms, "output on the clips", self.sounds.clips)
        if self.chip.design.noise:
            yield self.noisy_means
            yield self.silence
        count = max(_DIE_LANES // self.chip.stages[self.last].signal.channels, 1)
        loudest = sorted(self.sounds.clips, key=lambda clip: -float(clip @ clip))[:count]
        yield from (partial(self._on_a_die, loudest, die) for die in range(dies))

    def waveforms(self, quantity: str, clips: Sequence[np.ndarray], die: Sequence[int] = ()) -> list[Check]:
        """The NRMSE of the worst channel, without noise. One that hardly leaves its rest is judged against that."""
        model, exact, rest, rate_hz = self._outputs(clips, noise=False, die=die)
        moved = np.maximum(np.sqrt(np.mean((exact - rest) ** 2, axis=0)), np.abs(rest) / 2)
        errors = np.sqrt(np.mean((model - exact) ** 2, axis=0)) / moved
        worst = int(errors.argmax())
        overlay = Overlay(np.arange(len(exact)) / rate_hz, model[:, worst], exact[:, worst], "s", self._unit)
        check = self._place(worst).waveform(quantity, overlay, rest[worst], "speech_die" if die else "speech")
        return [replace(check, error=float(errors[worst]))]

    def noisy_means(self) -> list[Check]:
        model, exact, *_ = self._outputs(self.sounds.clips, noise=True)
        return [self._worst_mean("mean on the clips, with noise", model, exact, "speech")]

    def silence(self) -> list[Check]:
        channels = self.chip.stages[self.last].signal.channels
        clip = np.zeros(round(_SILENT_CLIP_S * self.chip.design.sample_rate), np.float32)
        model, exact, *_ = self._outputs([clip] * max(_SILENT_LANES // channels, 2), noise=True)
        checks = [self._worst_mean("mean in silence", model, exact, "resting")]
        for third in np.array_split(np.arange(channels), min(channels, 3)):
            ours, theirs = (np.exp(np.mean(np.log(output[:, third].std(axis=0)))) for output in (model, exact))
            checks.append(
                self._place(int(third[len(third) // 2])).ratio("spread in silence", ours, theirs, self._unit, "resting")
            )
        return checks

    @cached_property
    def _is_waveform(self) -> bool:
        return SpiceComparison(self.chip).is_linear(self.last)

    @property
    def _unit(self) -> str:
        return self.chip.stages[self.last].signal.port.unit

    def _place(self, channel: int) -> Place:
        return Place(self.last, channel, TRANSISTOR_ENGINE)

    def _worst_mean(self, quantity: str, model: np.ndarray, exact: np.ndarray, limit: str) -> Check:
        means = zip(model.mean(axis=0), exact.mean(axis=0), strict=True)
        checks = (self._place(channel).ratio(quantity, *pair, self._unit, limit) for channel, pair in enumerate(means))
        return max(checks, key=lambda check: check.error)

    def _on_a_die(self, clips: Sequence[np.ndarray], die: int) -> list[Check]:
        """Nothing for a die outside the model's region, since no study trusts the behaviours there."""
        try:
            if region.problems(self.chip, die=self.chip.dies([die], self.seed)):
                return []
        except ConfigError:
            return []
        return self.waveforms(f"output on die {die}", clips, [die])

    def _outputs(
        self, clips: Sequence[np.ndarray], noise: bool, die: Sequence[int] = ()
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
        """Both engines' outputs as (time, channel), the output at rest, and the rate.

        A waveform is compared by its envelope, since the behavioural engine's samples lead by half a step.
        """
        design, rate_hz = change(self.chip.design, {"noise": noise}), self.chip.stages[self.last].signal.rate_hz
        hop = 1 if self._is_waveform else max(round(_SAMPLE_S * rate_hz), 1)
        outputs, dies = [], self.chip.dies(die, self.seed) if die else self.chip.nominal
        for chip in chip_of(design), chip_of(on_engine(design, "transistor")):
            own = chip.dies(die, self.seed) if die else None
            simulator = Simulator(chip, own, stage=self.last, hop=hop, noise_seed=self.seed)
            outputs.append(np.concatenate([out[0] for out in simulator.run(clips, range(len(clips)))], dtype=float))
        model, exact = outputs
        rest = dies.rest[self.last][0]
        if not self._is_waveform:
            return model, exact, rest, rate_hz / hop
        size = max(round(_ENVELOPE_S * rate_hz), 1)
        return _envelope(model - rest, size), _envelope(exact - rest, size), np.zeros_like(rest), rate_hz / size


def comparisons(chip: Chip, sounds: Sounds, seed: int) -> list[EngineComparison]:
    """One for each end of the circuit that a behavioural circuit stage leads to."""
    behavioural = {name for name in chip.devices if chip.stages[name].engine == "behavioural"}
    ends = (last for last in chip.ends if behavioural & {last, *feeding(chip.stages, last)})
    return [EngineComparison(chip, last, sounds, seed) for last in ends]


def _envelope(x: np.ndarray, size: int) -> np.ndarray:
    return np.sqrt(np.mean(x[: len(x) // size * size].reshape(-1, size, x.shape[1]) ** 2, axis=1))
