"""The commands that meet ngspice: netlist and validate."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

import analogfe
from analogfe.cli import common as c
from analogfe.cli.common import app


@app.command()
def netlist(
    design: c.DesignArgument,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to write.")],
    die: c.Die = None,
    set_: c.Set = None,
    seed: c.Seed = 0,
    as_json: c.Json = False,
    force: c.Force = False,
) -> None:
    """Write transistor-level decks that ngspice runs as they are."""
    c.emit(analogfe.netlist(design, output, die=die, seed=seed, changes=c.changes(set_), force=force), as_json)


@app.command()
def validate(
    design: c.DesignArgument,
    audio: Annotated[Path | None, Option(metavar="PATH", help="A sound file or dataset, for synthetic speech.")] = None,
    full: Annotated[bool, Option("--full", help="Add Monte Carlo and more levels.")] = False,
    engines: Annotated[
        bool,
        Option("--engines", help="Check against the transistor engine instead: whole clips, noise, every channel."),
    ] = False,
    dies: Annotated[int | None, Option(metavar="N", help="With --engines: how many dies; 8 by default.")] = None,
    set_: c.Set = None,
    seed: c.Seed = 0,
    jobs: c.Jobs = None,
    as_json: c.Json = False,
    report: c.Report = None,
    force: c.Force = False,
) -> None:
    """Run model and ngspice side by side; exits 1 if a check fails. --report draws the overlays."""
    page = c.page(report, "validate", force, [design, audio])
    result = analogfe.validate(
        design, audio=audio, full=full, engines=engines, dies=dies, seed=seed, jobs=jobs, changes=c.changes(set_)
    )
    c.emit(result, as_json, page)
    if not result.passed:
        raise Exit(1)
