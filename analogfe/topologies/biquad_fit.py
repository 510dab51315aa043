"""The biquad that a filter's exact response is closest to.

A Gm-C filter's OTAs have poles of their own, which move its peak. So its two integrating nets give only a first
estimate, and the figures come from three points of the whole circuit's response.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from analogfe.behaviours.lag import MIRROR_SHARE, lag_response
from analogfe.circuit import Array, Reduced

HIGH_PASS, BAND_PASS, LOW_PASS = 2, 1, 0  # the power of s in the numerator

# The outer points lie bandwidth / 2.4 from the middle one, or 0.83 of the way to the half-power edges. That is
# between the three-point nodes with the least rms error over the band (0.77) and with the least largest one (0.87).
_BANDWIDTHS_PER_SPACING = 2.4
_LAG_ROUNDS = 2  # the second corrects the lag by about 5 %
_LEAST_LAG_S = 1e-9


class FittedBiquad(NamedTuple):
    """`gain` is that of the pass band. Where a fit is not `is_stable`, the filter oscillates."""

    centre_hz: Array
    bandwidth_hz: Array
    gain: Array
    is_stable: Array


def estimate_biquad(seen: Reduced) -> tuple[Array, Array]:
    """The centre and the bandwidth, in Hz, of the first two nets alone."""
    a2, a1, a0 = seen.characteristic()
    return np.sqrt(np.abs(a0 / a2)) / (2 * np.pi), np.abs(a1 / a2) / (2 * np.pi)


def fit_biquad(response: Callable[[Array], Array], centre_hz: Array, bandwidth_hz: Array, power: int) -> FittedBiquad:
    """The biquad with s^`power` above the line that passes through three points of a complex `response`.

    With u as the square of the frequency over the estimated centre, u^power / |response|² is a parabola in u.
    """
    spacing = 1 + bandwidth_hz / centre_hz / _BANDWIDTHS_PER_SPACING
    towards_pass_band = power - BAND_PASS
    u = spacing ** (np.array([-2, 0, 2])[:, None, None] + towards_pass_band)
    points = response(centre_hz * np.sqrt(u))
    a, b, c = _parabola(u, u**power / np.abs(points) ** 2)
    damping_squared = b + 2 * np.sqrt(np.abs(a * c))
    is_stable = (np.angle(points[2] / points[0]) < 0) & (a > 0) & (c > 0) & (damping_squared > 0)
    high, band, low = np.sqrt(np.abs([a, damping_squared, c]))
    pass_band = {HIGH_PASS: high, BAND_PASS: band, LOW_PASS: low}[power]
    return FittedBiquad(centre_hz * np.sqrt(low / high), centre_hz * band / high, 1 / pass_band, is_stable)


def fit_lagged_bandpass(response: Callable[[Array], Array], start: FittedBiquad) -> tuple[FittedBiquad, Array]:
    """A band-pass biquad followed by a mirror's lag, whose length gives the response its phase at the centre."""
    fitted, lag_s = start, np.zeros_like(start.centre_hz)

    def without_lag(hertz: Array) -> Array:
        return response(hertz) / lag_response(lag_s, MIRROR_SHARE, hertz)

    for _ in range(_LAG_ROUNDS):
        delay_s = -np.angle(without_lag(fitted.centre_hz[None])[0]) / (2 * np.pi * fitted.centre_hz)
        lag_s = np.maximum(lag_s + delay_s / MIRROR_SHARE, _LEAST_LAG_S)
        fitted = fit_biquad(without_lag, fitted.centre_hz, fitted.bandwidth_hz, BAND_PASS)
    return fitted, lag_s


def _parabola(x: Array, y: Array) -> tuple[Array, Array, Array]:
    """The coefficients, highest first, of the parabola through three points."""
    left, right = (y[1] - y[0]) / (x[1] - x[0]), (y[2] - y[1]) / (x[2] - x[1])
    a = (right - left) / (x[2] - x[0])
    return a, left - a * (x[0] + x[1]), y[0] - x[0] * (left - a * x[1])
