"""A design's stages, wired together."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from numbers import Integral

import numpy as np

from analogfe.blocks import VOLTAGE, Block, Device, Fet, Signal
from analogfe.blocks.base import SWITCHES
from analogfe.design.schema import MAX_CHANNELS, Design
from analogfe.errors import ConfigError, unknown

AUDIO = "audio"
MAX_REACH = 32


@dataclass(frozen=True, eq=False)
class Tap:
    """One input of a stage: output channel k reads `channels[k]` of `source`, on the nets that start with `net`."""

    source: str
    shift: int
    net: str
    channels: np.ndarray


@dataclass(frozen=True, eq=False)
class Stage:
    """A block in its place, with the design's switches applied."""

    name: str
    block: Block
    source: Signal
    signal: Signal
    taps: tuple[Tap, ...]


@contextmanager
def naming(prefix: str) -> Iterator[None]:
    """Say where a `ConfigError` arose."""
    try:
        yield
    except ConfigError as error:
        raise ConfigError(f"{prefix}: {error}") from None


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
    stages = {}
    for name, block in design.stages.items():
        off = {switch: False for switch in SWITCHES if design.ideal or not getattr(design, switch)}
        with naming(name):
            block = block.model_copy(update=off).among(design.stages)
            source = _joined(block, inputs[name], signals)
            signal = signals[name] = _checked(block.output(source, design.channels + spare[name]), source, block)
            if not design.ideal:
                _check_devices(block.devices(signal))
        own = np.arange(signal.channels) if signal.parents is None else np.array(signal.parents)
        reads = [(origin, shift) for origin in inputs[name] for shift in block.shifts]
        taps = (Tap(origin, shift, f"in{i + 1}" if i else "in", own + shift) for i, (origin, shift) in enumerate(reads))
        stages[name] = Stage(name, block, source, signal, tuple(taps))
    return stages


def _checked(signal: Signal, source: Signal, block: Block) -> Signal:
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


def _check_devices(devices: list[Device]) -> None:
    if devices and not any(isinstance(device, Fet) for device in devices):
        raise ConfigError(
            "its devices include no transistor, so nothing sets its operating point. Add one, or list none"
        )
    if repeated := [name for name, count in Counter(device.name for device in devices).items() if count > 1]:
        raise ConfigError(f"two of its devices are named '{repeated[0]}'. Give each its own name")


def _inputs(design: Design) -> dict[str, tuple[str, ...]]:
    inputs: dict[str, tuple[str, ...]] = {}
    for name, block in design.stages.items():
        earlier = [AUDIO, *inputs]
        inputs[name] = block.input or (earlier[-1],)
        for source in inputs[name]:
            if source not in earlier:
                raise ConfigError(f"{name}.input: {unknown('earlier stage', source, earlier)}")
    return inputs


def _joined(block: Block, names: tuple[str, ...], signals: dict[str, Signal]) -> Signal:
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
