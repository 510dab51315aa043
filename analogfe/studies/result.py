"""What every study returns: a result that prints, plots and saves itself, and says what made it."""

import json
import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from analogfe.design import Design, chip_of, to_toml
from analogfe.design.variation import assumed_for
from analogfe.files import PathLike
from analogfe.outputs import Outputs
from analogfe.report import Chart, Listing, Part
from analogfe.report.terminal import as_text
from analogfe.studies.input_files import input_files
from analogfe.version import __version__

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from analogfe.data import Dataset

FORMAT = 1


@dataclass(frozen=True)
class Origin:
    """What made a result. `settings` are the study's arguments, and `assumed` the figures that it rests on.

    `inputs` are files that it was made from, which saving it never replaces. They are not stored with it.
    """

    study: str
    design: str
    process: str
    assumed: tuple[str, ...]
    settings: dict[str, Any] = field(default_factory=dict)
    data: str | None = None
    fingerprint: str | None = None
    version: str = __version__
    inputs: tuple[Path, ...] = field(default=(), repr=False, compare=False)

    @classmethod
    def of(cls, study: str, design: Design, data: "Dataset | None" = None, **settings: Any) -> "Origin":
        chip = chip_of(design)
        process, devices = chip.process, [device for devices in chip.devices.values() for device in devices]
        assumed = () if design.ideal else assumed_for(process, devices)
        description, fingerprint = (data.description, data.fingerprint) if data else (None, None)
        origin = cls(
            study, to_toml(design), f"{process.name} {process.digest}", assumed, settings, description, fingerprint
        )
        return origin.reading(design, data)

    def reading(self, *sources: Any) -> "Origin":
        """The same origin, with the files behind `sources` among its inputs."""
        return replace(self, inputs=(*self.inputs, *input_files(*sources)))

    def to_dict(self) -> dict[str, Any]:
        """What is stored with a result."""
        return {each.name: getattr(self, each.name) for each in fields(self) if each.name != "inputs"}


class Result(ABC):
    """`print` it, `plot` it, `save` it as JSON or HTML, or leave it last in a notebook cell."""

    origin: Origin
    _suffixes: ClassVar[tuple[str, ...]] = ".html", ".htm", ".json", ".png", ".svg", ".pdf"

    @property
    @abstractmethod
    def title(self) -> str: ...

    @abstractmethod
    def parts(self) -> list[Part]:
        """The report, with the answer first."""

    @abstractmethod
    def figures(self) -> dict[str, Any]:
        """The result's numbers, in SI units and fractions."""

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints: the figures, with their origin."""
        return _plain({**self.figures(), "format": FORMAT, "origin": self.origin.to_dict()})

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=1, allow_nan=False)

    def plot(self) -> "Figure":
        """All of the result's charts in one matplotlib figure."""
        from analogfe.report.figures import figure

        return figure([part for part in self.parts() if isinstance(part, Chart)])

    def save(self, path: PathLike, command: str = "", *, force: bool = False) -> Path:
        """Write a `.html` report, the `.json` figures, or the plot as `.png`, `.svg` or `.pdf`.

        Features also save as `.npz`, `.csv` or `.nc`, and a sweep as `.nc` or `.csv`. Without `force`, only an
        unedited file from the same study is replaced.
        """
        outputs = Outputs(self.origin.study, self.origin.inputs, force)
        path = outputs.check(path, *self._suffixes)
        with outputs.writing(path) as scratch:
            self._write(scratch, command)
        return path

    def _write(self, path: Path, command: str) -> None:
        match path.suffix.lower():
            case ".html" | ".htm":
                path.write_text(self._html(command, whole_page=True), encoding="utf-8", errors="backslashreplace")
            case ".json":
                path.write_text(self.to_json(), encoding="utf-8")
            case _:
                self.plot().savefig(path, dpi=150)

    def all_parts(self) -> list[Part]:
        """`parts`, then what they rest on."""
        assumed = [f"Assumed process figures: {', '.join(self.origin.assumed)}."] if self.origin.assumed else []
        return [*self.parts(), *assumed]

    def __str__(self) -> str:
        return as_text(self.all_parts())

    def __repr__(self) -> str:
        return f"<{self.title}>"

    def _repr_html_(self) -> str:
        return self._html("", whole_page=False)

    def _html(self, command: str, whole_page: bool) -> str:
        from analogfe.report.page import as_html

        origin = self.origin
        arguments = ["design", "data"] if origin.data else ["design"]
        arguments += [f"{name}={value!r}" for name, value in origin.settings.items()]
        made = [command or f"analogfe.{origin.study}({', '.join(arguments)})"]
        if origin.data:
            made.append(f"data: {origin.data}, fingerprint {origin.fingerprint}")
        made += [f"process: {origin.process}", f"analogfe {origin.version}"]
        listings = Listing("What made this", "\n".join(made)), Listing("Design", origin.design)
        return as_html(self.title, [*self.all_parts(), *listings], whole_page)


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value if isinstance(value, str | int | float | None) else str(value)
