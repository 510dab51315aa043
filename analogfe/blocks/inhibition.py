"""Current mirrors that turn compressed channels into one current each, with or without the neighbour taken off."""

from typing import Any, NamedTuple

from pydantic import Field

from analogfe.blocks.base import Block, Surroundings, audio_band_rms, register
from analogfe.blocks.cells import cascoded, lagged, pole, slow_mirror
from analogfe.blocks.devices import Device, Size, Value, um
from analogfe.blocks.signals import CURRENT, MIRROR_PAIR, Clock, Signal
from analogfe.blocks.solver import Cell


class Model(NamedTuple):
    own_gain: Value
    neighbour_gain: Value
    offset_a: Value = 0.0
    rest_a: Value = 0.0
    lag_s: Value = 0.0  # of the half of the signal that passes the NMOS mirror
    peak_a: Value = 0.0
    output_white: Value = 0.0
    output_flicker: Value = 0.0


class Coefficients(NamedTuple):
    lags: bool
    own_gain: Value
    neighbour_gain: Value
    offset_a: Value
    pole: tuple[Value, Value]
    white: Value
    flicker: Value


def _output(c: Coefficients, state: float, amps: float, white: Any, pink: Any) -> tuple[float, float]:
    if c.lags:
        state, amps = lagged(c.pole, state, amps)
    return state, amps + c.flicker * pink[0] + c.white * white[0]


@register
class Mirror(Block):
    """Copies of a compressor's two currents, subtracted through a cascoded NMOS mirror."""

    kind = "mirror"
    takes = (MIRROR_PAIR,)
    gives = CURRENT
    noise_sources = (1, 1)
    parasitic_figures = ("lag_s",)

    copy_size: Size = Field(um(12, 12), description="PMOS copies; the compressor's mirror size gives unity gain")
    mirror: Size = Field(um(12, 12), description="NMOS mirror")

    def ideal(self, signal: Signal) -> Model:
        return Model(1.0, 1.0 - len(self.shifts))

    def devices(self, signal: Signal) -> list[Device]:
        copies = [("in_p", "out"), ("in_n", "away"), ("in2_n", "out"), ("in2_p", "away")][: 2 * len(self.shifts)]
        return [
            *(
                device
                for gate, drain in copies
                for device in cascoded(f"from_{gate}", "p", drain, gate, self.copy_size)
            ),
            *cascoded("diode", "n", "away", "away", self.mirror),
            *cascoded("sink", "n", "out", "away", self.mirror),
        ]

    def measure(self, cell: Cell, around: Surroundings) -> Model:
        wires = list(around.volts_per_unit)
        seen, mirror = cell.reduce("out", *wires), cell.reduce("away")
        paths = [-seen.g[0, i] * around.volts_per_unit[wire] for i, wire in enumerate(wires, start=1)]
        gains = [sum(paths[:2]), sum(paths[2:])]
        white, flicker = seen.noise(1)
        rest_a = -cell.drawn_a("out")
        return Model(
            own_gain=gains[0],
            neighbour_gain=gains[1],
            offset_a=rest_a - sum(gain * rest for gain, rest in zip(gains, around.rest, strict=False)),
            rest_a=rest_a,
            lag_s=mirror.c[0, 0] / mirror.g[0, 0],
            peak_a=2 * cell.amps("sink"),
            output_white=white,
            output_flicker=flicker,
        )

    def discretise(self, model: Model, clock: Clock) -> tuple[Coefficients, Value]:
        noise = clock.white(model.output_white), clock.flicker(model.output_flicker)
        gains = model.own_gain, model.neighbour_gain
        return Coefficients(
            self.parasitics, *gains, model.offset_a, pole(model.lag_s, clock, 0.5), *noise
        ), model.rest_a

    @staticmethod
    def step(c: Coefficients, state: float, x: Any, white: Any, pink: Any) -> tuple[float, float]:
        return _output(c, state, c.offset_a + c.own_gain * x, white, pink)

    def noise_and_peak(self, model: Model) -> tuple[Value, Value]:
        return audio_band_rms(model.output_white, model.output_flicker), model.peak_a

    def limits(self, model: Model, signal: Signal) -> list[str]:
        return slow_mirror(model.lag_s, signal)


@register
class Inhibition(Mirror):
    """Lateral inhibition: each channel minus a higher neighbour."""

    kind = "inhibition"

    distance: int = Field(1, ge=1, le=16, description="how many channels up the neighbour is")

    @property
    def shifts(self) -> tuple[int, ...]:
        return 0, self.distance

    @staticmethod
    def step(c: Coefficients, state: float, x: Any, white: Any, pink: Any) -> tuple[float, float]:
        return _output(c, state, c.offset_a + c.own_gain * x[0] + c.neighbour_gain * x[1], white, pink)
