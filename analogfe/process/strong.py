"""What a drive above the main tables does to a list of transistors."""

import numpy as np

from analogfe.process.tables import TOP_DRIVE, Surface, strong_grid, strong_span

_THRESHOLD_DRIVE = 6.0  # about where the overdrive starts
_SQUARE_LAW_DRIVE = 24.0
_LAST_POWER = 1.5  # of the drive, just past the table: between a switch's 1 and saturation's 2


def shrinkage(drive: np.ndarray) -> np.ndarray:
    """The overdrive at the top of the tables of capacitance and noise, as a share of a larger one.

    In strong inversion a channel's shape depends on vds over the overdrive, so a vds shrunk alike reads them.
    """
    return (TOP_DRIVE - _THRESHOLD_DRIVE) / (np.maximum(drive, TOP_DRIVE) - _THRESHOLD_DRIVE)


def square_law_change(drive: np.ndarray) -> list[np.ndarray]:
    """A stand-in for `StrongCurrent.change`, for a process file without its table."""
    excess = np.maximum(drive - TOP_DRIVE, 0) / _SQUARE_LAW_DRIVE
    return [np.log1p(excess**2), 2 * excess / (_SQUARE_LAW_DRIVE * (1 + excess**2)), 0 * drive, 0 * drive]


class StrongCurrent:
    """The change in ln(current) above `TOP_DRIVE`, from the coefficients of the `main` table and the `strong` one."""

    def __init__(self, main: np.ndarray, strong: np.ndarray, supply_v: float, thermal_v: float) -> None:
        self._grid, self._span = strong_grid(supply_v), strong_span(supply_v, thermal_v)
        # A spline through the points rings past the sharp knee, where the current would then fall as vds rises.
        # One whose coefficients are the points' values cannot. It takes over from the main table within a few points.
        top = _at_points(main)[..., -1:, :]
        whole = _without_ringing(top + strong)
        is_near_top = np.arange(strong.shape[-2])[:, None] < 3  # these B-splines add up to 1 at the top
        self._surface = Surface(self._grid, whole - np.where(is_near_top, _at_points(whole)[..., :1, :], top))

    def change(self, drive: np.ndarray, drain: np.ndarray, by_body: np.ndarray) -> list[np.ndarray]:
        """It and its slopes along drive, drain and vsb. Past the table it follows the drive alone."""
        last_drive = TOP_DRIVE * np.exp(self._span)
        inside = np.clip(drive, TOP_DRIVE, last_drive)
        position = np.log(inside / TOP_DRIVE) / self._span
        level, by_position, by_drain, by_vsb = self._surface.gradient(position, drain, by_body)
        level = level + _LAST_POWER * (drive - inside) / last_drive
        by_drive = np.where(drive > last_drive, _LAST_POWER, by_position / self._span) / inside
        return [part * (drive > TOP_DRIVE) for part in (level, by_drive, by_drain, by_vsb)]


def _at_points(coefficients: np.ndarray) -> np.ndarray:
    """A cubic B-spline's values at its points, along the last axis but one."""
    return (coefficients[..., :-2, :] + 4 * coefficients[..., 1:-1, :] + coefficients[..., 2:, :]) / 6


def _without_ringing(coefficients: np.ndarray) -> np.ndarray:
    """Schoenberg's variation-diminishing spline, along the last two axes."""
    for _ in range(2):
        values = _at_points(coefficients)
        first = values[..., :1, :] + coefficients[..., :1, :] - coefficients[..., 1:2, :]  # keeps the slope there
        last = 2 * values[..., -1:, :] - values[..., -2:-1, :]
        coefficients = np.concatenate([first, values, last], axis=-2).swapaxes(-1, -2)
    return coefficients
