"""The application, the options that commands share, and how a result is shown."""

import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option
from typer.core import TyperGroup

from analogfe.errors import ConfigError
from analogfe.version import __version__

if TYPE_CHECKING:
    from analogfe.studies.result import Result


class Commands(TyperGroup):
    """Commands that refuse an option given twice with different values, where the parser would keep the last."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, command, rest = super().resolve_command(ctx, args)
        words = [part for word in rest for part in (word.split("=", 1) if word.startswith("--") else [word])]
        for option in command.params if command else ():
            if option.param_type_name == "option" and not option.multiple and not getattr(option, "is_flag", False):
                values = list(dict.fromkeys(value for word, value in pairwise(words) if word in option.opts))
                if len(values) > 1:
                    raise ConfigError(f"{option.opts[0]} is given as {values[0]} and as {values[1]}. Give it once")
        return name, command, rest


app = typer.Typer(
    cls=Commands, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)


def _version(asked: bool) -> None:
    if asked:
        print(f"analogfe {__version__}")
        raise typer.Exit


@app.callback()
def _analogfe(
    version: Annotated[bool, Option("--version", callback=_version, is_eager=True, help="Print the version.")] = False,
) -> None:
    """How many microwatts, for what accuracy, on what share of dies?"""


def quantity(unit: str) -> Any:
    """A parser for an option typed with or without its unit. For "" it takes a fraction or a percentage."""

    def read(text: str) -> float:
        from analogfe.units import parse

        try:
            return parse(text, unit)
        except ValueError as error:
            raise typer.BadParameter(str(error)) from None

    return read


def number(metavar: str, meaning: str, unit: str = "") -> Any:
    """An option that `quantity` reads."""
    return Option(metavar=metavar, parser=quantity(unit), help=meaning)


DesignArgument = Annotated[str, Argument(metavar="DESIGN", help="A preset's name or a TOML file.")]
DataArgument = Annotated[str, Argument(metavar="DATA", help="A folder of classes, a clip table, a corpus, or 'demo'.")]
Set = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a design key; may be repeated.")]
Seed = Annotated[int, Option(min=0, max=2**31 - 1, help="Seeds dies, folds, classifiers and searches.")]
NoiseSeed = Annotated[int, Option(min=0, max=2**31 - 1, help="Seeds circuit noise and added noise.")]
Jobs = Annotated[int | None, Option(help="Cores to use; all by default.")]
DeviceOption = Annotated[str, Option("--device", metavar="cpu|cuda", help="Where to simulate.")]
Json = Annotated[bool, Option("--json", help="Print JSON, in SI units and fractions.")]
Report = Annotated[Path | None, Option(metavar="FILE.html", help="Also write a page.")]
Force = Annotated[bool, Option("--force", help="Replace files that were edited, or that this command did not write.")]
Classifier = Annotated[str | None, Option(help="gmm-all-frames, gmm-mean-variance, gmm-stacked or lda.")]
Training = Annotated[str | None, Option(help="nominal, mismatch-aware, calibrated or per-die.")]
DieCount = Annotated[int, Option("--dies", metavar="N", help="Also score this many mismatched dies.")]
Die = Annotated[int | None, Option(min=0, metavar="N", help="A mismatched die in place of the nominal one.")]
Snr = Annotated[float | None, number("DB", "Add white noise to the test clips.", "dB")]
Test = Annotated[str | None, Option(metavar="DATA", help="Train on all of DATA, and score on this.")]
Columns = Annotated[
    str | None, Option(metavar="ROLE=NAME,...", help="Name a clip table's columns, as in label=scene,group=place.")
]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this dask.distributed scheduler.")]
Retrain = Annotated[bool, Option("--retrain", help="Train at the temperature, level and SNR of the test.")]
LevelSpread = Annotated[float, number("DB", "Draw each clip's level from within ± this.", "dB")]
MinAccuracy = Annotated[float | None, number("A", "What a good die scores, as 0.7 or 70%.")]


def changes(assignments: list[str] | None) -> dict[str, Any]:
    """`--set` options as the `changes` that the Python calls take."""
    from analogfe.design import read_value

    found: dict[str, Any] = {}
    for assignment in assignments or ():
        key, equals, text = assignment.partition("=")
        if not equals:
            raise ConfigError(f"--set {assignment}: write KEY=VALUE, as in --set bandpass.q=2")
        if found.setdefault(key, value := read_value(text)) != value:
            raise ConfigError(f"--set {key} is given as {found[key]} and as {value}. Give it once")
    return found


@dataclass(frozen=True)
class Page:
    """Where a command's report goes, and whether it is forced there."""

    path: Path
    force: bool


def page(
    report: Path | None, command: str, force: bool, reads: Sequence[Any], writes: Sequence[Path | None] = ()
) -> Page | None:
    """Check `--report` before the work starts. The command `reads` and `writes` these other paths."""
    if report is None:
        return None
    from analogfe.outputs import Outputs, require_distinct
    from analogfe.studies.input_files import input_files

    require_distinct(*writes, report)
    return Page(Outputs(command, list(input_files(*reads)), force).check(report, ".html", ".htm"), force)


def emit(result: "Result", as_json: bool, page: Page | None = None) -> None:
    """Print a result, and write its report."""
    if as_json:
        print(result.to_json())
    else:
        from rich.console import Console

        from analogfe.report.terminal import renderables

        Console(width=None if sys.stdout.isatty() else 120).print(*renderables(result.all_parts()), sep="\n")
    if page:
        result.save(page.path, shlex.join(["analogfe", *sys.argv[1:]]), force=page.force)
        print(f"Wrote {page.path}", file=sys.stderr)
