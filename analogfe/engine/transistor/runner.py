"""Run a pass of transistor-level stages."""

from typing import Any

import numpy as np

from analogfe.circuit import rails
from analogfe.circuit.limits import MOST_FORWARD_V, most_forward_v
from analogfe.design import Chip, Dies
from analogfe.engine.plan import Pass
from analogfe.engine.runner import Jobs, Runner, State
from analogfe.engine.target import Target
from analogfe.engine.transistor import stepping
from analogfe.engine.transistor.fitting import NANO
from analogfe.engine.transistor.inputs import REACH, Inputs
from analogfe.engine.transistor.layout import Layout
from analogfe.engine.transistor.numbers import numbers_of
from analogfe.engine.transistor.pace import base_steps
from analogfe.engine.transistor.stepping import Task
from analogfe.engine.transistor.strip import Strip
from analogfe.errors import ConfigError
from analogfe.parallel import one_blas_thread
from analogfe.units import render

_EVALUATIONS_A_CALL = 2e8  # of transistors: under a second's work, since a kernel cannot be interrupted
_LEAST_SAMPLES = 64
_FAILURES = {
    stepping.UNCONVERGED: "does not converge, even in the shortest step. Give it some capacitance to ground",
    stepping.TOO_BUSY: "oscillates or switches far above the audio band. Slow or compensate the loop that it is in",
    stepping.FORWARD_BIASED: "forward-biases a junction by more than {forward}, where the process tables end. Lower "
    "the level, or keep it between its transistors' bulks",
    stepping.BEYOND_SUPPLY: "goes further from its transistor's bulk than the supply voltage, where the process tables "
    "end. Lower the level, or give its current a path",
}


class TransistorRunner(Runner):
    """A strip's lists, with its numbers for some `rows` of the dies. `with_supplies` measures each stage's supply."""

    margin = REACH

    @one_blas_thread()
    def __init__(
        self, current: Pass, chip: Chip, dies: Dies, target: Target, raw: bool, rows: np.ndarray, with_supplies: bool
    ) -> None:
        super().__init__(current, chip, target, raw)
        self._strip, self._rows = Strip(current, chip, dies), rows
        nominal = Strip(current, chip, chip.nominal)
        cell = nominal.cell(0)
        self.steps = base_steps(nominal, cell) * current.refinement
        self._layout = layout = Layout(nominal, cell, with_supplies)
        rail_v = rails(chip.technology)
        self._zero_level = rail_v["vdd"] / 2 if layout.reading.counts else layout.reading.volts * rail_v["ref"]
        self._most_across_v = rail_v["vdd"] + MOST_FORWARD_V
        cells = (self._strip.cell(row) if dies.numbers else cell for row in rows.tolist())
        step_s = 1 / (current.rate_hz * self.steps)
        found = [numbers_of(self._strip, layout, own, step_s, self._zero_level) for own in cells]
        self._table, self.rest, self._supplies_na = (
            np.array(part, np.float32, order="C") for part in zip(*found, strict=True)
        )

        self._inputs = Inputs(self._strip)

    def advance(
        self, x: Any, lengths: np.ndarray, jobs: Jobs, state: State, span: range, frames: Any, offset: int = 0
    ) -> tuple[Any, State]:
        plan, count, channels = self.plan, len(jobs.keys), self._strip.channels
        first_kept = max(span.start, 0)
        out = np.zeros((count, plan.frames(max(span.stop - first_kept, 0)), channels), np.float32)
        frames = np.broadcast_to(np.minimum(frames, out.shape[1]), count)
        supplied_pc = np.zeros((count, channels, len(self._layout.supplies)))
        x, pairs = self.target.download_signal(x), zip(jobs.sources, self._rows[jobs.dies], strict=True)
        departures = np.array([self._inputs.departures(self._scale * x[signal], row) for signal, row in pairs])
        items, chunk, numbers, rows = self._items(count), self._samples_a_call(count), state.numbers, state.rows
        for start in range(span.start, span.stop, chunk):
            samples = min(chunk, span.stop - start)
            signals = self._inputs.window(departures, lengths[jobs.sources], self.lead_in > 0, start - offset, samples)
            task = Task(
                items=items,
                jobs=np.stack([jobs.dies, rows, frames, jobs.keys], axis=1),
                table=self._table,
                start=numbers,
                signals=signals,
                columns=self._inputs.columns,
                steps=self.steps,
                end=np.zeros((count, *numbers.shape[1:]), np.float32),
                out=out,
                supplied=supplied_pc,
                failures=np.zeros((len(items), 3), np.int64),
                first_sample=start,
                samples=samples,
                first_frame=plan.frames(start - first_kept),
                hop=plan.hop,
                phases=plan.phases,
                points=self._inputs.points,
                first_point=self._inputs.first_point,
                aperture=self._aperture,
                counts=self._layout.reading.counts,
                sample_ms=np.float32(1000 / plan.rate_hz),
                zero_level=np.float32(self._zero_level),
                tolerance_v=np.float32(stepping.TOLERANCE_V / plan.refinement),
                most_forward_v=np.float32(most_forward_v(self._strip.chip.process)),
                most_across_v=np.float32(self._most_across_v),
            )
            self.target.integrate(self._layout.circuit, task, self._layout.rows)
            self._raise_failure(task)
            numbers, rows = task.end, np.arange(count)
        if plan.wanted is not None:
            out, narrow = np.zeros((*out.shape[:2], plan.output.channels), np.float32), out
            out[..., plan.wanted] = narrow
        heard_ms = np.maximum(frames, 1) * (1000 * plan.hop / plan.phases / plan.rate_hz)
        extra_na = np.maximum(supplied_pc / heard_ms[:, None, None], 0) - np.maximum(self._supplies_na[jobs.dies], 0)
        return self.target.upload_signal(out), State(numbers, rows, self._by_stage(extra_na / NANO))

    @property
    def _aperture(self) -> int:
        """A current has noise up to the rate of the steps, so whatever samples one is taken to average one sample."""
        plan, reading = self.plan, self._layout.reading
        if plan.averages or reading.counts:
            return plan.hop
        per_sample = round(plan.rate_hz / plan.output.rate_hz)
        return per_sample if plan.hop > per_sample and plan.phases == 1 and not reading.volts else 0

    def _items(self, jobs: int) -> np.ndarray:
        """Each (job, channel). The longest come first, so that lanes end together."""
        return np.array([(job, channel) for channel in np.argsort(-self.steps, kind="stable") for job in range(jobs)])

    def _samples_a_call(self, jobs: int) -> int:
        evaluations = self.steps.sum() * jobs * len(self._layout.fets)
        samples = max(int(self.target.speed * _EVALUATIONS_A_CALL / evaluations), _LEAST_SAMPLES)
        return max(samples // self.plan.hop, 1) * self.plan.hop

    def _by_stage(self, amps: np.ndarray) -> dict[str, np.ndarray]:
        """(job, the stage's own channel), from (job, output channel, meter). Of a channel's copies, one counts."""
        found: dict[str, np.ndarray] = {}
        joined, fed = self._strip.joined, list(self._layout.supplies.values())
        for copy in reversed(joined.copies):
            own = found.setdefault(copy.stage, np.zeros((len(amps), joined.stages[copy.stage].signal.channels)))
            meters = [i for i, other in enumerate(fed) if other == copy]
            own[:, joined.own_channels(copy)] = amps[..., meters].sum(axis=2)
        return found

    def _raise_failure(self, task: Task) -> None:
        if not len(failed := np.flatnonzero(task.failures[:, 0])):
            return
        (job, channel), (cause, row, step) = task.items[failed[0]], task.failures[failed[0]]
        net = next(net for net, own in self._layout.nets.items() if own == row)
        numbers = self._strip.dies.numbers
        die = f" on die {numbers[self._rows[task.jobs[job, 0]]]}" if numbers else ""
        time = render(max(step, 0) / self.steps[channel] / self.plan.rate_hz, "s")
        what = _FAILURES[cause].format(forward=render(float(task.most_forward_v), "V"))
        raise ConfigError(f"{self._strip.place(net, channel)}{die}, {time} into a clip, {what}")
