"""A design's stages, wired together."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from numbers import Integral
from typing import Any

import numpy as np

from analogfe.behaviours import Behaviour
from analogfe.blocks.base import SWITCHES, BaseBlock, Engine, Placement
from analogfe.circuit import VOLTAGE, Device, Fet, Signal
from analogfe.circuit.connections import conducts
from analogfe.circuit.terminals import Terminal
from analogfe.design.schema import MAX_CHANNELS, Design
from analogfe.errors import ConfigError, unknown
from analogfe.process import load_process
from analogfe.topologies import Topology

AUDIO = "audio"
MAX_REACH = 32


@dataclass(frozen=True, eq=False)
class Tap:
    """One input of a stage: output channel k reads `channels[k]` of `source`, on the nets that start with `net`.

    It `is_feedback` if its source does not come before the stage.
    """

    source: str
    shift: int
    net: str
    channels: np.ndarray
    is_feedback: bool = False


@dataclass(frozen=True, eq=False)
class Stage:
    """A block in its place, with the design's switches applied. An ideal design's stages have no `devices`."""

    name: str
    block: BaseBlock
    behaviour: Behaviour[Any]
    topology: Topology[Any]
    devices: list[Device]
    source: Signal
    signal: Signal
    taps: tuple[Tap, ...]
    engine: Engine

    @cached_property
    def terminal(self) -> Terminal:
        """How its output is solved, driven and probed."""
        fets = {device.name: device for device in self.devices if isinstance(device, Fet)}
        sensed = self.topology.sensed.items() if fets else ()
        return self.signal.port.terminal(
            {net.removeprefix("out"): (fets[fet], weight) for net, (fet, weight) in sensed}
        )


@contextmanager
def naming(prefix: str, advice: str = "") -> Iterator[None]:
    """Say where a `ConfigError` arose, and add any advice."""
    try:
        yield
    except ConfigError as error:
        raise ConfigError(f"{prefix}: {error}{f'. {advice}' if advice else ''}") from None


def wire(design: Design) -> dict[str, Stage]:
    """Lay out every stage's channels, rate and inputs. The last stage is the output."""
    inputs = _inputs(design)
    spare = dict.fromkeys([AUDIO, *design.stages], 0)  # channels beyond the design's that later stages use up
    for name, block in reversed(design.stages.items()):
        if not block.shifts or not all(isinstance(shift, Integral) and shift >= 0 for shift in block.shifts):
            raise ConfigError(
                f"{name}: its shifts are {block.shifts}. Give one or more whole numbers from 0 up: a stage can read "
                "only its own channel and higher ones"
            )
        for origin in inputs[name]:
            spare[origin] = max(spare[origin], spare[name] + max(block.shifts))
    if spare[AUDIO] > MAX_REACH:
        raise ConfigError(f"the stages reach {spare[AUDIO]} channels sideways in all; the limit is {MAX_REACH}")

    signals = {AUDIO: Signal(VOLTAGE, np.zeros(1), design.sample_rate)}
    stages, process = {}, partial(load_process, design.process)
    for name, block in design.stages.items():
        off = {switch: False for switch in SWITCHES if design.ideal or not getattr(design, switch)}
        with naming(name):
            block = block.model_copy(update=off)
            source = _joined(block, tuple(origin for origin in inputs[name] if origin in signals), signals)
            parts = block.build(Placement(source, design.channels + spare[name], design.stages, process))
            signal = signals[name] = _checked(parts.signal, source, block)
            devices = [] if design.ideal else parts.topology.devices(signal)
            _check_devices(devices, signal, parts.topology)
            engine = _engine(design, block, parts.behaviour, devices)
        own = np.arange(signal.channels) if signal.parents is None else np.array(signal.parents)
        reads = [(origin, shift) for origin in inputs[name] for shift in block.shifts]
        taps = (
            Tap(origin, shift, f"in{i + 1}" if i else "in", own + shift, origin != AUDIO and origin not in stages)
            for i, (origin, shift) in enumerate(reads)
        )
        stages[name] = Stage(name, block, parts.behaviour, parts.topology, devices, source, signal, tuple(taps), engine)
    for stage in stages.values():
        for tap in stage.taps:
            with naming(f"{stage.name}.input"):
                if tap.is_feedback:
                    _check_loop(stages, stage, tap)
                if tap.source != AUDIO:
                    _check_load(stages[tap.source], stage, tap)
    return stages


def loop_through(stages: dict[str, Stage], name: str) -> dict[str, Stage]:
    """The stages that both feed this one and are fed by it, itself included. It is empty unless there is a loop."""
    sources = feeding(stages, name)
    return {other: stages[other] for other in stages if other in sources and name in feeding(stages, other)}


def feeding(stages: dict[str, Stage], name: str, beyond: str = AUDIO) -> set[str]:
    """Every stage whose output reaches this one's inputs, other than by way of the stage `beyond`."""
    found: set[str] = set()
    waiting = {name}
    while waiting := {tap.source for own in waiting for tap in stages[own].taps} - found - {AUDIO, beyond}:
        found |= waiting
    return found


def _check_load(source: Stage, reader: Stage, tap: Tap) -> None:
    if not (source.devices and reader.engine == "transistor"):
        return
    if source.engine == "behavioural" and source.terminal.feels_load and conducts(reader.devices, tap.net):
        raise ConfigError(
            f"it draws current from {source.name}, whose behaviour allows only for capacitance. "
            f'Give {source.name} engine = "transistor"'
        )


def _check_loop(stages: dict[str, Stage], reader: Stage, tap: Tap) -> None:
    loop = loop_through(stages, reader.name)
    if tap.source not in loop:
        raise ConfigError(f"{tap.source} comes later and is not fed by {reader.name}. Put it before {reader.name}")
    if not reader.source.port == stages[tap.source].signal.port == VOLTAGE:
        raise ConfigError(f"feedback from {tap.source} must be a voltage, into a stage that takes voltages")
    for name, stage in loop.items():
        if stage.engine != "transistor":
            raise ConfigError(f'feedback runs only on the transistor engine. Give {name} engine = "transistor"')
        if stage.signal.parents is not None or stage.signal.decimation > 1 or any(stage.block.shifts):
            raise ConfigError(f"{name} is in a feedback loop, so it cannot fan out, decimate or read a neighbour")


def _engine(design: Design, block: BaseBlock, behaviour: Behaviour[Any], devices: list[Device]) -> Engine:
    """The engine that a stage asks for, or else the design's where that can run it."""
    if not devices:
        if not behaviour.has_step:
            why = "the design is ideal, which leaves out its devices" if design.ideal else "it lists no devices"
            raise ConfigError(f"it has no behaviour, and {why}, so neither engine can run it")
        if block.engine == "transistor":
            raise ConfigError('it has no transistors, so its engine cannot be "transistor"')
        return "behavioural"
    if block.engine == "behavioural" and not behaviour.has_step:
        raise ConfigError('it has no behaviour, so its engine cannot be "behavioural"')
    engine = block.engine or (design.engine if behaviour.has_step else "transistor")
    if engine == "transistor" and not (block.saturation and block.parasitics):
        switch = "parasitics" if block.saturation else "saturation"
        raise ConfigError(f"{switch} is false, but on the transistor engine it comes with the devices. Leave it true")
    return engine


def _checked(signal: Signal, source: Signal, block: BaseBlock) -> Signal:
    """A block's output, if each of its channels reads one that exists, with its `parents` as a tuple."""
    if not 0 < signal.channels <= MAX_CHANNELS + MAX_REACH:
        raise ConfigError(f"it would have {signal.channels} channels; the range is 1 to {MAX_CHANNELS}")
    readable = source.channels - max(block.shifts)
    if signal.parents is None:
        if signal.channels > readable:
            raise ConfigError(
                f"it gives {signal.channels} channels from {readable}, so its output must name each one's `parents`"
            )
        return signal
    parents = np.asarray(signal.parents)
    if (
        parents.shape != (signal.channels,)
        or parents.dtype.kind not in "iu"
        or not np.isin(parents, range(readable)).all()
    ):
        raise ConfigError(
            f"its output's `parents` must be {signal.channels} whole numbers, one for each channel, "
            f"from 0 to {readable - 1}"
        )
    return replace(signal, parents=tuple(parents.tolist()))


def _check_devices(devices: list[Device], signal: Signal, topology: Topology[Any]) -> None:
    if not devices:
        return
    fets = {device.name for device in devices if isinstance(device, Fet)}
    if not fets:
        raise ConfigError(
            "its devices include no transistor, so nothing sets its operating point. Add one, or list none"
        )
    if repeated := [name for name, count in Counter(device.name for device in devices).items() if count > 1]:
        raise ConfigError(f"two of its devices are named '{repeated[0]}'. Give each its own name")
    if missing := [fet for fet, _ in topology.sensed.values() if fet not in fets]:
        raise ConfigError(f"its `sensed` names '{missing[0]}', which is not one of its transistors")
    if signal.port.wires and signal.port.unit == "A" and not (signal.port.held_at or topology.sensed):
        raise ConfigError(f"it gives {signal.port.name}, so its `sensed` must name the diode on each wire")


def _inputs(design: Design) -> dict[str, tuple[str, ...]]:
    inputs: dict[str, tuple[str, ...]] = {}
    for name, block in design.stages.items():
        earlier = [AUDIO, *inputs]
        inputs[name] = block.input or (earlier[-1],)
        if inputs[name][0] not in earlier:
            raise ConfigError(f"{name}.input: {unknown('earlier stage', inputs[name][0], earlier)}")
        for source in inputs[name][1:]:  # a later one is feedback
            if source not in (AUDIO, *design.stages):
                raise ConfigError(f"{name}.input: {unknown('stage', source, [AUDIO, *design.stages])}")
    return inputs


def _joined(block: BaseBlock, names: tuple[str, ...], signals: dict[str, Signal]) -> Signal:
    first = signals[names[0]]
    for name in names:
        signal = signals[name]
        if block.takes and signal.port not in block.takes:
            wanted = " or ".join(port.name for port in block.takes)
            raise ConfigError(f"it takes {wanted}, but {name} gives {signal.port.name}")
        if (signal.channels, signal.rate_hz) != (first.channels, first.rate_hz):
            raise ConfigError(f"its inputs {names[0]} and {name} differ in channel count or rate")
    if first.channels <= max(block.shifts):
        raise ConfigError(f"it reads a neighbour, but {names[0]} has only {first.channels} channel(s)")
    return first
