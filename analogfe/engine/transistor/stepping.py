"""Each lane's own way through time: which item it works on, how long its next step is, and what it puts out.

An *item* is one channel of one job. Time passes in *base steps*, a whole number of them to a sample, and noise is
drawn once for each. A lane halves its step where the circuit moves sharply, and doubles it again afterwards. It decides
from its own numbers alone, so no result depends on what the other lanes hold.
"""

from typing import Any, NamedTuple

import numpy as np

from analogfe.behaviours.fastmath import from_bits
from analogfe.engine.noise import mix, octave_moment, trailing_zeros
from analogfe.engine.transistor import rows as at
from analogfe.engine.transistor.lanes import draw
from analogfe.engine.transistor.rows import Circuit

TOLERANCE_V = 0.012
MOST_HALVINGS = 20
MOST_ITERATIONS_PER_BASE_STEP = 10_000
OCTAVES = 16  # of flicker noise; their sum is exact in float32
UNCONVERGED, TOO_BUSY, FORWARD_BIASED, BEYOND_SUPPLY = range(1, 5)

_BASE_STEP = 1 << MOST_HALVINGS  # in a clock's units
_LENGTHEN_BELOW, _SHORTEN_ABOVE, _REJECT_ABOVE = 0.4, 2.5, 10.0  # a step's bend, in tolerances
# A circuit demodulates loud, high sound, whose harmonics alias at one step a sample. A sample gets a second and a third
# step where the input's second difference is past these.
_ROUGH_V, _ROUGHER_V = 0.006, 0.02
_ITERATIONS, _ITERATIONS_AT_THE_SHORTEST = 4, 200

_COUNTS = (
    "is_busy", "item", "job", "channel", "steps", "time", "stop", "sample_length",
    "halvings", "least_halvings", "iterations", "effort", "noise_step", "noise_key",
    "frame", "frame_end", "frame_length", "aperture",
)  # fmt: skip
CLOCK = np.dtype([*((name, np.int64) for name in _COUNTS), ("total", "f8"), ("per_sample_length", "f4")], align=True)
"""A lane's place in its work. Times and lengths count the shortest steps, and `effort` a base step's iterations."""


class Task(NamedTuple):
    """Some `samples` from `first_sample` on, for `items` that are each a (job, channel).

    A row of `jobs` is (row of the `table`, row of the `start` state, frames to keep, noise key). `signals` is
    (job, column, point), with `points` a sample from the point `first_point` on, and `columns` is (channel, inlet).
    `steps` is each channel's base steps a sample, and each `hop` samples give `phases` frames. The signal is read from
    `zero_level`, as its mean over the last `aperture` / `phases` samples of a frame, if any.
    `supplied` gains each supply's charge, and `failures` is (item, (cause, net, base step)).
    """

    items: Any
    jobs: Any
    table: Any
    start: Any
    signals: Any
    columns: Any
    steps: Any
    end: Any
    out: Any
    supplied: Any
    failures: Any
    first_sample: int
    samples: int
    first_frame: int
    hop: int
    phases: int
    points: int
    first_point: int
    aperture: int
    counts: bool
    sample_ms: Any
    zero_level: Any
    tolerance_v: Any
    most_forward_v: Any
    most_across_v: Any


def prepare(circuit: Circuit, task: Task, w: Any, clock: Any, queue: Any) -> bool:
    """Take in a lane's last iteration and set up its next, or say that it has no more. `queue` is a range of items."""
    w[at.OLD_OCTAVE_KEY] = w[at.NEW_OCTAVE_KEY]
    if clock.is_busy:
        clock.effort += 1
        if w[at.IS_ACCEPTED]:
            _accept(circuit, task, w, clock)
        else:
            _retry(circuit, task, w, clock)
    while not clock.is_busy:
        if queue[0] == queue[1]:
            return False
        _take(circuit, task, w, clock, queue[0])
        queue[0] += 1
    w[at.IS_FRESH] = clock.iterations == 0
    if clock.iterations == 0:
        _begin_step(circuit, task, w, clock)
    return True


def _take(circuit: Circuit, task: Task, w: Any, clock: Any, item: int) -> None:
    job, channel = task.items[item, 0], task.items[item, 1]
    die, state_row, steps = task.jobs[job, 0], task.jobs[job, 1], task.steps[channel]
    for row in range(len(w)):
        w[row] = 0
    for i in range(len(circuit.constants)):
        w[circuit.constants[i]] = task.table[die, channel, i]
    for i in range(len(circuit.states)):
        w[circuit.states[i]] = task.start[state_row, channel, i]
    hops = (task.jobs[job, 2] - task.first_frame + task.phases - 1) // task.phases  # the rest is padding
    clock.item, clock.job, clock.channel, clock.steps = item, job, channel, steps
    clock.time, clock.stop = 0, min(task.samples, hops * task.hop) * steps * _BASE_STEP
    clock.halvings, clock.iterations, clock.effort, clock.total = int(w[at.HALVINGS]), 0, 0, 0
    clock.least_halvings = 0
    clock.sample_length, clock.per_sample_length = steps * _BASE_STEP, 1 / (steps * _BASE_STEP)
    clock.frame, clock.noise_key = task.first_frame, np.int64(mix(task.jobs[job, 3])) << 31
    clock.frame_end = clock.frame_length = task.hop * steps // task.phases * _BASE_STEP
    clock.aperture = task.aperture * steps // task.phases * _BASE_STEP
    clock.is_busy, clock.noise_step = clock.stop > 0, task.first_sample * steps - 1
    for octave in range(OCTAVES):
        key = _key(clock, clock.noise_step, octave)
        for i in range(len(circuit.transistors)):
            row = circuit.transistors[i].row
            w[row + at.PINK] += draw(w[row + at.KEY], key)


def _key(clock: Any, step: int, octave: int) -> Any:
    """The key that an octave of the flicker noise holds at a base step."""
    return as_float(mix(clock.noise_key ^ (octave_moment(step, octave) << 5) ^ octave))


def as_float(key: Any) -> Any:
    """A key as a float's bits. Two of them are fixed, so that it is an ordinary number that every copy preserves."""
    return from_bits(key & 0xBFFFFFFF | 0x00800000)


def _follow_the_input(circuit: Circuit, task: Task, clock: Any) -> None:
    """At the start of a sample, shorten its steps if the input is rough."""
    point, apart = task.first_point + clock.time // clock.sample_length * task.points, task.points
    roughness_v = 0.0
    for i in range(len(circuit.inlets)):
        signal = task.signals[clock.job, task.columns[clock.channel, i]]
        for middle in point, point + apart:
            roughness_v = max(roughness_v, abs(signal[middle - apart] - 2.0 * signal[middle] + signal[middle + apart]))
    needed, clock.least_halvings = 1 + (roughness_v > _ROUGH_V) + (roughness_v > _ROUGHER_V), 0
    while clock.steps << clock.least_halvings < needed:
        clock.least_halvings += 1
    clock.halvings = max(clock.halvings, clock.least_halvings)


def _begin_step(circuit: Circuit, task: Task, w: Any, clock: Any) -> None:
    if clock.steps < 3 and task.points > 1 and clock.time & (clock.sample_length - 1) == 0:
        _follow_the_input(circuit, task, clock)
    length = _BASE_STEP >> clock.halvings
    w[at.STEP_MS] = task.sample_ms * np.float32(length) * clock.per_sample_length
    # An input that jumps bends any step, so the shortest one need only converge.
    w[at.MOST_BEND_V] = _REJECT_ABOVE * task.tolerance_v if clock.halvings < MOST_HALVINGS else 1e9
    step = task.first_sample * clock.steps + (clock.time >> MOST_HALVINGS)
    if step != clock.noise_step:
        octave = trailing_zeros(step, OCTAVES - 1)
        clock.noise_step, clock.effort = step, 0
        w[at.WHITE_KEY] = as_float(mix(clock.noise_key ^ (step << 5) ^ OCTAVES))
        w[at.OLD_OCTAVE_KEY] = _key(clock, step - 1, octave)
        w[at.NEW_OCTAVE_KEY] = _key(clock, step, octave)
    whole, part = divmod(np.uint64((clock.time + length) * task.points), np.uint64(clock.sample_length))
    point, share = np.int64(whole) + task.first_point, np.float32(np.int64(part)) * clock.per_sample_length
    for i in range(len(circuit.inlets)):
        net, signal = circuit.inlets[i], task.signals[clock.job, task.columns[clock.channel, i]]
        value = _cubic(signal[point - 1], signal[point], signal[point + 1], signal[point + 2], share)
        w[net + at.LAST_MOVE], w[net + at.MOVE] = value, value - w[net + at.START_V]
        w[net + at.VOLTS] = w[net + at.HEIGHT_V] + value


def _cubic(before: float, first: float, second: float, after: float, share: float) -> float:
    """Lagrange's cubic through four evenly spaced points, a `share` of the way between the middle two."""
    bend = (2.0 - share) * (before - 2.0 * first + second) + (1.0 + share) * (first - 2.0 * second + after)
    return first + share * (second - first - (1.0 - share) * bend * (1.0 / 6.0))


def _retry(circuit: Circuit, task: Task, w: Any, clock: Any) -> None:
    clock.iterations += 1
    is_hopeless = clock.iterations >= _ITERATIONS or w[at.BEND_V] >= w[at.MOST_BEND_V] or not w[at.LEAST_PIVOT] > 0.0
    if is_hopeless and clock.halvings < MOST_HALVINGS:
        clock.halvings, clock.iterations = clock.halvings + 1, 0
    elif clock.iterations > _ITERATIONS_AT_THE_SHORTEST:
        _fail(task, clock, UNCONVERGED, _liveliest(circuit, w, at.UPDATE))


def _accept(circuit: Circuit, task: Task, w: Any, clock: Any) -> None:
    length = _BASE_STEP >> clock.halvings
    clock.time, clock.iterations = clock.time + length, 0
    w[at.LAST_STEP_MS] = w[at.STEP_MS]
    for net in circuit.inlets:
        w[net + at.START_V] = w[net + at.LAST_MOVE]
    may_lengthen = clock.halvings > clock.least_halvings and not clock.time & length  # it keeps to the base step's grid
    if w[at.BEND_V] > _SHORTEN_ABOVE * task.tolerance_v:
        clock.halvings = min(clock.halvings + 1, MOST_HALVINGS)
    elif w[at.BEND_V] < _LENGTHEN_BELOW * task.tolerance_v and may_lengthen:
        clock.halvings -= 1
    _record(circuit, task, w, clock, length)
    if w[at.FORWARD_V] > task.most_forward_v or w[at.ACROSS_V] > task.most_across_v:
        _fail_on_a_layer(circuit, task, w, clock)
    elif clock.effort > MOST_ITERATIONS_PER_BASE_STEP:
        _fail(task, clock, TOO_BUSY, _liveliest(circuit, w, at.LAST_MOVE))
    elif clock.time == clock.stop:
        clock.is_busy, w[at.HALVINGS] = False, clock.halvings
        for i in range(len(circuit.states)):
            task.end[clock.job, clock.channel, i] = w[circuit.states[i]]


def _record(circuit: Circuit, task: Task, w: Any, clock: Any, length: int) -> None:
    """Add a step to the frame in hand, and put that out if it is whole."""
    reading = -task.zero_level
    for i in range(len(circuit.reading)):
        reading += circuit.reading[i].weight * w[circuit.reading[i].row]
    if task.counts:
        if w[at.LAST_READING] <= 0.0 < reading:
            clock.total += 1000.0 / task.sample_ms * clock.sample_length
    elif clock.frame_end - clock.time < clock.aperture:
        clock.total += 0.5 * (reading + w[at.LAST_READING]) * length
    w[at.LAST_READING] = reading
    if clock.frame >= 0:
        for i in range(len(circuit.supplies)):
            task.supplied[clock.job, clock.channel, i] += w[circuit.supplies[i] + at.CURRENT] * w[at.STEP_MS]
    if clock.time == clock.frame_end:
        if 0 <= clock.frame < task.jobs[clock.job, 2]:
            value = clock.total / clock.aperture if clock.aperture else reading
            task.out[clock.job, clock.frame, clock.channel] = value
        clock.frame, clock.frame_end, clock.total = clock.frame + 1, clock.frame_end + clock.frame_length, 0


def _liveliest(circuit: Circuit, w: Any, quantity: int) -> int:
    found = circuit.unknowns[0].row
    for i in range(len(circuit.unknowns)):
        net = circuit.unknowns[i].row
        if abs(w[net + quantity]) > abs(w[found + quantity]):
            found = net
    return found


def _fail_on_a_layer(circuit: Circuit, task: Task, w: Any, clock: Any) -> None:
    cause, net, worst_v = BEYOND_SUPPLY, circuit.layers[0].net, -1e9
    for i in range(len(circuit.layers)):
        layer = circuit.layers[i]
        reverse_v = layer.sign * (w[layer.net + at.VOLTS] - w[layer.bulk + at.VOLTS])
        if layer.per_v and -reverse_v - task.most_forward_v > worst_v:
            cause, net, worst_v = FORWARD_BIASED, layer.net, -reverse_v - task.most_forward_v
        if abs(reverse_v) - task.most_across_v > worst_v:
            cause, net, worst_v = BEYOND_SUPPLY, layer.net, abs(reverse_v) - task.most_across_v
    _fail(task, clock, cause, net)


def _fail(task: Task, clock: Any, cause: int, net: int) -> None:
    failure = task.failures[clock.item]
    failure[0], failure[1], failure[2] = cause, net, clock.noise_step
    clock.is_busy = False
