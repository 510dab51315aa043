"""The result of `validate`."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from analogfe.report import Chart, Part, Table, percent
from analogfe.studies.result import Origin, Result
from analogfe.studies.validation.checks import NGSPICE, TRANSISTOR_ENGINE, Check
from analogfe.units import render

_AXIS_NAMES = {"s": "time", "Hz": "frequency"}
_PREFIXES = {0: "", -3: "m", -6: "µ", -9: "n", -12: "p", -15: "f"}


@dataclass(frozen=True, repr=False)
class Validation(Result):
    """The `checks`, and whether all `passed`. `problems` say where the design leaves the model's region.

    `ngspice` is its version, or empty if the checks are against the transistor engine.
    """

    origin: Origin
    name: str
    ngspice: str
    checks: list[Check]
    problems: list[str]
    notes: list[str]

    @property
    def title(self) -> str:
        return f"{self.name} beside {self.reference}"

    @property
    def reference(self) -> str:
        """What the design was checked against."""
        return NGSPICE if self.ngspice else TRANSISTOR_ENGINE

    @property
    def _column(self) -> str:
        return NGSPICE if self.ngspice else "transistors"

    @property
    def failed(self) -> list[Check]:
        return [check for check in self.checks if not check.passed]

    @property
    def passed(self) -> bool:
        return bool(self.checks) and not self.failed

    def figures(self) -> dict[str, Any]:
        rows = [
            {key: value for key, value in vars(check).items() if key != "overlay"} | {"passed": check.passed}
            for check in self.checks
        ]
        rest = {"problems": self.problems, "notes": self.notes, "ngspice": self.ngspice}
        return {"passed": self.passed, "checks": rows, **rest}

    def parts(self) -> list[Part]:
        failed = dict.fromkeys(f"{check.stage} ({check.quantity})" for check in self.failed)
        verdict = f"FAILED {len(self.failed)} of" if failed else "passed all"
        answer = f"{self.name} {verdict} {len(self.checks)} checks against {self.reference} {self.ngspice}".strip()
        columns = ["stage", "quantity", "channel", "model", self._column, "error", "limit", ""]
        note = "An output's error is its NRMSE, beside its rms above rest. A curve is read where the two differ most."
        note += " `--report FILE.html` draws the overlays."
        groups: dict[str, list[Check]] = {}
        for check in (check for check in self.checks if check.overlay):
            groups.setdefault(f"{check.stage}: {check.quantity}", []).append(check)
        return [
            f"{answer}{': ' + ', '.join(failed) if failed else ''}.",
            Table("Checks", columns, [_row(check) for check in self.checks], note, labels=2),
            *self.notes,
            *(f"Outside the model's region: {problem}." for problem in self.problems),
            *(Chart(title, partial(_draw, checks), (9.0, 2.4)) for title, checks in groups.items()),
        ]


def _row(check: Check) -> list[str]:
    values = [render(value, check.unit) if np.isfinite(value) else "none" for value in (check.model, check.spice)]
    errors = [f"{share:.2f} dB" if check.in_db else percent(share) for share in (check.error, check.limit)]
    channel = "" if check.channel is None else str(check.channel)
    return [check.stage, check.quantity, channel, *values, *errors, "ok" if check.passed else "FAIL"]


def _scaled(values: np.ndarray, unit: str) -> tuple[float, str]:
    power = int(np.clip(3 * np.floor(np.log10(np.abs(values).max() + 1e-30) / 3), -15, 0)) if unit else 0
    return 10.0**-power, _PREFIXES[power] + unit


def _draw(checks: list[Check], figure: Any) -> None:
    for axes, check in zip(figure.subplots(1, len(checks), squeeze=False)[0], checks, strict=True):
        if overlay := check.overlay:
            (x_scale, x_unit), (y_scale, y_unit) = (
                _scaled(overlay.x, overlay.x_unit),
                _scaled(overlay.spice, overlay.y_unit),
            )
            axes.plot(
                x_scale * overlay.x,
                y_scale * overlay.spice,
                label=check.reference.removeprefix("the "),
                linewidth=2.2,
                alpha=0.6,
            )
            axes.plot(x_scale * overlay.x, y_scale * overlay.model, label="model", linewidth=1, linestyle="--")
            axes.set(**{f"{axis}scale": "log" for axis in overlay.log})
            axes.set_xlabel(f"{_AXIS_NAMES.get(overlay.x_unit, 'input')} ({x_unit})")
            axes.set_ylabel(("gain" if "gain" in check.quantity else "output") + f" ({y_unit})" * bool(y_unit))
            axes.set_title(f"channel {check.channel}" + ": FAIL" * (not check.passed), fontsize=9)
    axes.legend()
