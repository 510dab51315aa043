"""A pass's input, as the kernel reads it: how far each wire of each source channel is from rest, at close points."""

import numpy as np

from analogfe.engine.kernels import load_module
from analogfe.engine.plan import CARRIED
from analogfe.engine.resampling import MARGIN, interpolator
from analogfe.engine.transistor.fitting import NANO
from analogfe.engine.transistor.strip import Strip

_BESIDE = 2  # samples that the cubic between the points needs at each end
REACH = MARGIN + _BESIDE


class Inputs:
    """A *column* is one wire of one source channel. `columns` has the one for each channel and inlet of the strip.

    A window has `points` a sample, and its `first_point` is the instant at which its first step starts.
    """

    def __init__(self, strip: Strip) -> None:
        self._strip, inlets = strip, strip.inlets
        self._wires = list(dict.fromkeys(inlet.wire for inlet in inlets))
        self._width = int(max(inlet.channels.max() for inlet in inlets)) + 1
        self.columns = np.stack([self._wires.index(i.wire) * self._width + i.channels for i in inlets], axis=1)
        is_fine = strip.plan.rate_hz >= CARRIED * strip.plan.stages[0].signal.rate_hz
        self.points = 1 if is_fine else CARRIED
        self.first_point = _BESIDE * self.points - 1

    def departures(self, signal: np.ndarray, row: int) -> np.ndarray:
        """(column, time) in volts or nanoamperes, from the source's (time, channel) on the die in one row."""
        source, dies = self._strip.plan.source, self._strip.dies
        terminal, cell = self._strip.chip.terminal(source), dies.cells.get(source)
        unit = 1.0 if self._strip.inlets[0].is_held else NANO
        change = signal - (dies.rest[source][row] if cell else 0.0)
        by_wire = [unit * terminal.departure(cell, row, wire, change).T[: self._width] for wire in self._wires]
        return np.concatenate(by_wire, dtype=np.float32)

    def window(self, departures: np.ndarray, lengths: np.ndarray, mirrored: bool, first: int, count: int) -> np.ndarray:
        """(job, column, point) for `count` samples from sample `first` on."""
        window = load_module("transistor/windows").window
        return window(departures, lengths, mirrored, first - _BESIDE, count + 2 * _BESIDE, interpolator(self.points))
