"""One comparison of model and ngspice, and the limits that comparisons are held to."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

# Shares of ngspice's figure, unless the name says otherwise.
LIMITS = {
    "centre": 0.01,
    "response": 0.05,  # Q, gain and time constant
    "curve": 0.03,  # of full scale
    "compression_db": 1.0,
    "power": 0.03,
    "noise_db": 1.0,
    "resting": 0.15,
    "speech": 0.10,  # NRMSE at the default level and 6 dB above
    "speech_wide": 0.15,  # from 8 dB below to 12 dB above
    "speech_die": 0.15,
    "spread": 0.15,  # σ over dies
    "transistor_speech": 0.05,  # for stages on the transistor engine, at every level and on dies
    "transistor_power": 0.02,
    "events": 0.03,
}
NGSPICE, TRANSISTOR_ENGINE = "ngspice", "the transistor engine"


@dataclass(frozen=True, eq=False)
class Overlay:
    """The two curves behind a check. `x_unit` is "s", "Hz", "V" or "A", and `log` names the logarithmic axes."""

    x: np.ndarray
    model: np.ndarray
    spice: np.ndarray
    x_unit: str
    y_unit: str
    log: str = ""


@dataclass(frozen=True)
class Check:
    """A figure from both simulators, in `unit`. `error` and `limit` are shares, or decibels if `in_db`.

    `spice` is the figure of the `reference`, which is ngspice or the transistor engine.
    """

    stage: str
    channel: int | None
    quantity: str
    model: float
    spice: float
    unit: str
    error: float
    limit: float
    in_db: bool = False
    overlay: Overlay | None = field(default=None, repr=False, compare=False)
    reference: str = NGSPICE

    @property
    def passed(self) -> bool:
        return bool(self.error <= self.limit)  # false for NaN


Job = Callable[[], list[Check]]
"""Work for one thread, usually one run of ngspice."""


@dataclass(frozen=True)
class Place:
    """A stage's channel (None for several together), and the ways to compare two figures there."""

    stage: str
    channel: int | None
    reference: str = NGSPICE

    def ratio(
        self, quantity: str, model: float, spice: float, unit: str, limit: str, overlay: Overlay | None = None
    ) -> Check:
        """Compare two numbers: in decibels of amplitude if the name of the `limit` ends in `_db`."""
        in_db = limit.endswith("_db")
        with np.errstate(divide="ignore", invalid="ignore"):
            ratio = 1.0 if model == spice else np.divide(model, spice)
            error = 20 * np.log10(ratio) if in_db else ratio - 1
        return self._check(quantity, model, spice, unit, abs(error), limit, overlay)

    def curve(self, quantity: str, overlay: Overlay) -> Check:
        """Compare two transfer curves where they differ most, as a share of ngspice's largest output."""
        worst = np.abs(overlay.model - overlay.spice).argmax()
        model, spice = overlay.model[worst], overlay.spice[worst]
        error = abs(model - spice) / np.abs(overlay.spice).max()
        return self._check(quantity, model, spice, overlay.y_unit, error, "curve", overlay)

    def waveform(self, quantity: str, overlay: Overlay, rest: float, limit: str) -> Check:
        """NRMSE: the rms error over the rms of ngspice's output above its `rest`."""
        model, spice = rms(overlay.model - rest), rms(overlay.spice - rest)
        error = rms(overlay.model - overlay.spice) / spice if spice else np.nan
        return self._check(quantity, model, spice, overlay.y_unit, error, limit, overlay)

    def _check(
        self, quantity: str, model: float, spice: float, unit: str, error: float, limit: str, overlay: Overlay | None
    ) -> Check:
        figures = float(model), float(spice), unit, float(error), LIMITS[limit]
        return Check(self.stage, self.channel, quantity, *figures, limit.endswith("_db"), overlay, self.reference)


def rms(x: np.ndarray) -> float:
    return float(np.sqrt(np.mean(np.square(x, dtype=float))))
