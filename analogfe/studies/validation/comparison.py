"""The same stimulus through the production kernel and through ngspice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from analogfe.circuit import Value
from analogfe.circuit.terminals import Terms
from analogfe.design import Chip, Dies, change, chip_of
from analogfe.design.decks import Decks, Slice, drive_net, net, slice_of, total
from analogfe.design.graph import AUDIO, Stage
from analogfe.engine import Batch, Simulator
from analogfe.engine.plan import plan
from analogfe.engine.transistor.pace import base_steps_of
from analogfe.spice import Plot, run
from analogfe.topologies.imported import ImportedCircuit

STEPS_PER_CYCLE = 40  # with Gear's method, which does not ring where a slow stimulus takes long steps
# Steps that resolve the whole circuit use the trapezoidal rule, which detunes a filter a quarter as much: 0.4 % here.
# So they can keep ngspice's usual truncation tolerance of 7, which a file source would tighten to 1.
# A current need only converge to 0.1 pA there, since Newton's last iteration lands far closer than it moved.
_RESOLVED_OPTIONS = ".options method=trap xtrtol=7 abstol=1e-13"
_RESOLVED_STEPS_PER_CYCLE = 30
_STEPS_PER_DRIVE_CYCLE = 4  # at the top of its band
_DRIVE_OVERSAMPLING = 16  # ngspice joins the drive's samples with straight lines
_DRIVE_REACH = 40  # samples to each side that the interpolation reads
_IMPULSE_DRIVE_V = 0.01
_SMALL_PULSE_DRIVE_V, _SMALL_PULSE_SAMPLES = 0.003, 16
_MOST_DISTORTION = 0.04
_IMPULSE_DELAY = 64  # leaves room for the interpolator to ring ahead of it
FLAT_BAND = 0.455  # of the sample rate


@dataclass(frozen=True, eq=False)
class Traces:
    """One channel's output from both simulators, at the kernel's sample times. `rest` is ngspice's."""

    time_s: np.ndarray
    model: np.ndarray
    spice: np.ndarray
    rest: float
    part: Slice
    plot: Plot


@dataclass(frozen=True, eq=False)
class Response:
    """Small-signal gain by frequency, and the output at rest, from one simulator."""

    frequency_hz: np.ndarray
    gain: np.ndarray
    rest: float


class SpiceComparison:
    """A die of a chip, without noise, in both simulators. Stimuli are departures from a stage's resting input."""

    finer_for_transistors = 2  # the usual steps leave ngspice itself up to 3.5 % out, too near that engine's limit of 5

    def __init__(self, chip: Chip, dies: Dies | None = None) -> None:
        self.chip, self.dies = chip, dies or chip.nominal
        self.quiet = chip_of(change(chip.design, {"noise": False, "start": "silence"}))
        self.decks = Decks(chip, self.dies)
        self._in_proportion: dict[str, Any] = {}

    def picks(self, stage: str) -> list[int]:
        """The low, middle and top channel."""
        count = self.chip.stages[stage].signal.channels
        return sorted({0, count // 2, count - 1})

    def path(self, last: str, first: str | None = None) -> list[Stage]:
        """The circuit stages that lead to `last`, from `first` or from where the transistors begin."""
        stage = self.chip.stages[last]
        source = stage.taps[0].source
        return [stage] if last == first or source not in self.chip.devices else [*self.path(source, first), stage]

    @property
    def ends(self) -> list[str]:
        """The circuit stages that feed no later one."""
        return self.chip.ends

    def is_exact(self, last: str, first: str | None = None) -> bool:
        """Whether the transistor engine runs every stage on the way."""
        return all(stage.engine == "transistor" for stage in self.path(last, first))

    def is_linear(self, name: str) -> bool:
        """Whether small signals pass from the circuit's input to this stage's output without being rectified."""
        stages = self.path(name)
        if any(stage.behaviour.rectifies or stage.signal.port.rectified for stage in stages):
            return False
        return all(stage.behaviour.has_step or self._answers_in_proportion(stage.name) for stage in stages)

    @property
    def linear_stages(self) -> list[str]:
        """Those stages, if their output is a plain voltage or current."""
        return [name for name in self.chip.devices if self.chip.terminal(name).is_linear and self.is_linear(name)]

    def arriving(self, first: str, audio: np.ndarray) -> np.ndarray:
        """What the stages before `first` make of audio, as (time, channel)."""
        source = self.chip.stages[first].taps[0].source
        if source == AUDIO:
            return audio[:, None] * self.chip.design.microphone_v_per_full_scale
        return Simulator(self.quiet, self.dies, stage=source, hop=1).run([audio], [0])[0][0] - self._rest(source)[0]

    def only(self, first: str, channel: int, x: np.ndarray, tap: int = 0) -> np.ndarray:
        """A stimulus for stage `first` that is `x` on one input of one channel, and zero elsewhere."""
        stage = self.chip.stages[first]
        wide = np.zeros((len(x), stage.source.channels))
        wide[:, stage.taps[tap].channels[channel]] = x
        return wide

    def model(self, first: str, last: str, x: np.ndarray, wanted: Sequence[int] | None = None) -> np.ndarray:
        """The kernel's output as (time, channel), for a stimulus of (time, channel) at the input of `first`.

        If only some channels are `wanted`, the others may be zero.
        """
        simulator = Simulator(self.quiet, self.dies, stage=last, first=first, hop=1, wanted=wanted)
        return simulator.run([self._as_read(first, x)], [0])[0][0]

    def extra_supply_a(self, first: str, last: str, x: np.ndarray, channel: int) -> dict[str, np.ndarray]:
        """For each stage on the transistor engine, its channels' mean current beyond their rest."""
        options: dict[str, Any] = {"first": first, "hop": 1, "wanted": [channel], "with_supplies": True}
        simulator = Simulator(self.quiet, self.dies, stage=last, **options)
        _, extra_a = simulator.means(Batch.of([self._as_read(first, x)], [0], simulator.target))
        return {name: amps[0] for name, amps in extra_a.items()}

    def _as_read(self, first: str, x: np.ndarray) -> np.ndarray:
        stage = self.chip.stages[first]
        rest, samples = self._rest(stage.taps[0].source)[0], stage.signal.decimation
        frames = x[: len(x) // samples * samples].reshape(-1, samples, x.shape[1])  # the kernel starts after decimating
        return (frames.mean(axis=1) if stage.signal.averages else frames[:, -1]) + rest

    def oversampling(self, name: str, channel: int) -> int:
        """The kernel's steps per sample on a channel."""
        last = plan(self.chip, name)[-1]
        per_sample = round(last.rate_hz / last.output.rate_hz)
        if last.engine == "transistor":
            return per_sample * int(base_steps_of(replace(last, wanted=[channel]), self.chip)[0])
        return per_sample * next(group.oversampling for group in last.groups if channel < group.first + group.count)

    def fastest_hz(self, first: str, part: Slice) -> float:
        """The highest frequency that the slice's stages from `first` on must resolve."""
        stages = self.chip.stages
        after = [(stages[name], k) for name, k in part.live if self.path(name, first)[0].name == first]
        return max(float(np.broadcast_to(_fastest_hz(s), s.signal.channels)[k]) for s, k in after)

    def transient(
        self, first: str, last: str, channel: int, x: np.ndarray, step_s: float | None = None, top_hz: float = np.inf
    ) -> Traces:
        """Both simulators' answer to a stimulus of (time, channel).

        `step_s` is for stimuli that are slow, and `top_hz` for those that do not fill the band.
        """
        return self.transients(first, last, [channel], x, step_s, top_hz)[0]

    def transients(
        self,
        first: str,
        last: str,
        channels: Sequence[int],
        x: np.ndarray,
        step_s: float | None = None,
        top_hz: float = np.inf,
    ) -> list[Traces]:
        """The same for several output channels in one deck."""
        part = slice_of(self.chip, [(last, k) for k in channels], first)
        source, signal = self.chip.stages[first].source, self.chip.stages[last].signal
        lines, files = [], {}
        if step_s is None:
            drive_hz = _STEPS_PER_DRIVE_CYCLE * min(top_hz, source.rate_hz / 2)
            step_s = 1 / max(_RESOLVED_STEPS_PER_CYCLE * self.fastest_hz(first, part), drive_hz)
            step_s /= self.finer_for_transistors if self.is_exact(last, first) else 1
            lines.append(_RESOLVED_OPTIONS)
        for driven in part.driven:
            wire = drive_net(driven)
            files[f"{wire}.txt"] = _waveform(x[:, driven[1]] / self.decks.drive_unit(driven), source.rate_hz)
            model = f'filesource (file="{wire}.txt" amploffset=[0] amplscale=[1])'
            lines += [f"A{wire} %v([{wire}]) {wire}", f".model {wire} {model}"]
        outputs = {k: self.decks.output((last, k)) for k in channels}
        supplies = [self.decks.power(part, name) for name in dict(part.live)]
        carried = [self.decks.output(live) for live in part.live if self.chip.stages[live[0]].signal.port.rectified]
        lines.append(_save([*outputs.values(), *carried, *supplies, *(self.stored(last, k) for k in channels)]))
        lines.append(f".tran {step_s:.6g} {len(x) / source.rate_hz:.9g} 0 {step_s:.6g}")
        where = f"{last}, channel {', '.join(map(str, channels))}"
        (plot,) = run(self.decks.complete(part, lines), stage=where, files=files)
        if source.port.rectified:  # the diode's own stage reacts to the injection, so take what it carries
            x = self.carried(first, part, plot)
        modelled = self.model(first, last, x, channels).astype(float)
        time_s = np.arange(1, len(modelled) + 1) / signal.rate_hz - 1 / source.rate_hz
        sampled = {k: _sampled(terms, plot, time_s, signal.port.rectified) for k, terms in outputs.items()}
        return [Traces(time_s, modelled[:, k], sampled[k], total(outputs[k], plot)[0], part, plot) for k in channels]

    def stored(self, name: str, channel: int) -> Terms:
        """What a stage has stored: the voltage on its storage net if it names one, and else its output."""
        if storage_net := self.chip.stages[name].topology.storage_net:
            return {f"v(x{net((name, channel))}.{storage_net})": 1.0}
        return self.decks.output((name, channel))

    def carried(self, name: str, part: Slice, plot: Plot) -> np.ndarray:
        """What the diodes at a stage's input carried in ngspice, as a stimulus for the kernel."""
        stage = self.chip.stages[name]
        time_s = np.arange(round(plot.axis[-1] * stage.source.rate_hz)) / stage.source.rate_hz
        x = np.zeros((len(time_s), stage.source.channels))
        for k in part.channels(stage.taps[0].source):
            x[:, k] = _sampled(self.decks.output((stage.taps[0].source, k)), plot, time_s, averaged=True)
        return x - x[0]

    def event_times_s(self, last: str, channel: int, traces: Traces) -> tuple[np.ndarray, np.ndarray]:
        """When the model and ngspice each give an event."""
        counts = np.rint(traces.model / self.chip.stages[last].signal.rate_hz).astype(int)
        pulses = total(self.decks.output((last, channel)), traces.plot)
        return traces.time_s.repeat(counts), traces.plot.axis[1:][(pulses[:-1] <= 0) & (pulses[1:] > 0)]

    def small_signal(self, part: Slice, commands: Sequence[str], stage: str, decks: Decks | None = None) -> list[Plot]:
        """Run analyses with every drive at rest and at one unit of AC, and return their plots."""
        drives = [f"V{drive_net(source)} {drive_net(source)} 0 dc 0 ac 1" for source in part.driven]
        return run((decks or self.decks).complete(part, [*drives, *commands]), stage=stage)

    def responses(self, first: str, last: str, channels: list[int]) -> list[list[tuple[Response, Response]]]:
        """By die and channel: the kernel's response to a small pulse as a spectrum, beside ngspice's `.ac`.

        With several dies, `first` must be where the transistors begin.
        """
        stages, part = self.path(last, first), slice_of(self.chip, [(last, k) for k in channels], first)
        source, signal = stages[0].source, stages[-1].signal
        unit = self.decks.drive_unit(part.driven[0])
        x = self._pulse(stages)
        ups, downs = self._both_ways(first, last, x, channels)
        outputs = [self.decks.output((last, k)) for k in channels]
        lowest_hz = max(signal.frequency_hz[channels].min() / 20, 1.0)
        sweep = [_save(outputs), ".op", f".ac dec 200 {lowest_hz:g} {FLAT_BAND * signal.rate_hz:g}"]
        runs = (self.small_signal(part, sweep, last, Decks(self.chip, self.dies, row)) for row in range(len(ups)))
        plots = [{plot.analysis: plot for plot in found} for found in runs]
        hertz = plots[0]["ac"].axis
        heard = 2 * _spectra(x[None, :, :1], hertz / source.rate_hz) * signal.rate_hz / source.rate_hz
        spectra = _spectra(ups - downs, hertz / signal.rate_hz) / heard
        return [
            [
                (
                    Response(hertz, spectra[row, :, i], (ups[row, -1, i] + downs[row, -1, i]) / 2),
                    Response(hertz, np.abs(total(terms, die["ac"])) / unit, float(total(terms, die["op"])[0])),
                )
                for i, terms in enumerate(outputs)
            ]
            for row, die in enumerate(plots)
        ]

    def _pulse(self, stages: Sequence[Stage]) -> np.ndarray:
        """A stimulus for the first of some stages. Unless it is a built-in behaviour's, it must be very small.

        It then dies away slowly, since a low channel would lose so small an impulse in float32's rounding.
        """
        source, unit = stages[0].source, self.chip.terminal(stages[0].taps[0].source).unit_per_drive_v
        settle_s = sum(stage.behaviour.settle_s(stage.signal) for stage in stages)
        x = np.zeros((2 * _IMPULSE_DELAY + round(2.5 * settle_s * source.rate_hz), source.channels))
        if any(stage.engine == "transistor" or isinstance(stage.topology, ImportedCircuit) for stage in stages):
            tail = np.arange(len(x) - _IMPULSE_DELAY)[:, None]
            x[_IMPULSE_DELAY:] = unit * _SMALL_PULSE_DRIVE_V * np.exp(-tail / min(_SMALL_PULSE_SAMPLES, len(tail) / 20))
        else:
            x[_IMPULSE_DELAY] = unit * _IMPULSE_DRIVE_V
        return x

    def _both_ways(self, first: str, last: str, x: np.ndarray, channels: list[int]) -> tuple[np.ndarray, np.ndarray]:
        """The answers to a stimulus and to its opposite, whose difference has no even-order distortion."""
        rest = self._rest(self.chip.stages[first].taps[0].source)[0]
        simulator = Simulator(self.quiet, self.dies, stage=last, first=first, hop=1, wanted=channels)
        ups, downs = (y[..., channels].astype(float) for y in simulator.run([rest + x, rest - x], [0, 0]))
        return ups, downs

    def _answers_in_proportion(self, name: str) -> bool:
        """Whether a circuit without a behaviour answers a pulse with thrice its answer to a third of it."""
        if name not in self._in_proportion:
            stages = self.path(name)
            whole, third = (
                np.subtract(*self._both_ways(stages[0].name, name, share * self._pulse(stages), self.picks(name)))
                for share in (1, 1 / 3)
            )
            self._in_proportion[name] = np.linalg.norm(whole - 3 * third) < _MOST_DISTORTION * np.linalg.norm(whole)
        return self._in_proportion[name]

    def _rest(self, source: str) -> np.ndarray:
        return self.dies.rest.get(source, np.zeros((max(len(self.dies.numbers), 1), 1)))


def _fastest_hz(stage: Stage) -> Value:
    """A circuit without a behaviour works at its channels' frequencies or, if they have none, over the whole band."""
    signal = stage.signal
    if stage.behaviour.has_step:
        return stage.behaviour.fastest_hz(signal)
    return np.where(signal.frequency_hz > 0, signal.frequency_hz, signal.rate_hz / 2)


def integral(time_s: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The running integral over ngspice's uneven steps."""
    return np.concatenate([[0], np.cumsum(np.diff(time_s) * (values[1:] + values[:-1]) / 2)])


def mean(terms: Terms, plot: Plot, start_s: float, stop_s: float) -> float:
    return float(_sampled(terms, plot, np.array([start_s, stop_s]), averaged=True)[1])


def _sampled(terms: Terms, plot: Plot, time_s: np.ndarray, averaged: bool) -> np.ndarray:
    """A signal at these times or, as the kernel gives a rectified wave, its mean up to each."""
    values = total(terms, plot)
    if not averaged:
        return np.interp(time_s, plot.axis, values)
    return np.append(values[0], np.diff(np.interp(time_s, plot.axis, integral(plot.axis, values))) / np.diff(time_s))


def _spectra(y: np.ndarray, cycles_per_sample: np.ndarray) -> np.ndarray:
    """The size of the Fourier transform of (die, time, channel), at any frequencies."""
    parts = np.array_split(cycles_per_sample, 1 + len(cycles_per_sample) * y.shape[1] // 1_000_000)
    turns = (np.exp(-2j * np.pi * np.outer(part, np.arange(y.shape[1]))) for part in parts)
    return np.abs(np.concatenate([turn @ y for turn in turns], axis=1))


def _save(sums: Sequence[Terms]) -> str:
    return ".save " + " ".join(dict.fromkeys(vector for terms in sums for vector in terms))


def _waveform(x: np.ndarray, rate_hz: float) -> str:
    """A drive as rows of time and volts, band-limited by another library than the kernel's.

    It starts at rest, and holds its last value: a fall there would reach back into ngspice's last step.
    """
    from scipy.signal import firwin, resample_poly

    sinc = firwin(2 * _DRIVE_REACH * _DRIVE_OVERSAMPLING + 1, 1 / _DRIVE_OVERSAMPLING, window=("kaiser", 8))
    volts = resample_poly(np.pad(x.astype(float), (0, _DRIVE_REACH), "edge"), _DRIVE_OVERSAMPLING, 1, window=sinc)
    volts[:2] = 0
    rows = np.column_stack([np.arange(len(volts)) / (rate_hz * _DRIVE_OVERSAMPLING), volts])
    return "%.9g %.7g\n" * len(rows) % tuple(rows.ravel().tolist())
