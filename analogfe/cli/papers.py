"""The command that runs the papers' experiments: reproduce."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Option, Typer

import analogfe
from analogfe.cli import common as c
from analogfe.cli.common import app
from analogfe.cli.interrupts import advise_on_interrupt

papers = Typer(cls=c.Commands, no_args_is_help=True, rich_markup_mode=None)
app.add_typer(papers, name="reproduce", help="Run a paper's experiment, with its published figures alongside.")


def _emit(result: Any, as_json: bool, page: c.Page | None) -> None:
    c.emit(result, as_json, page)
    if not page and not as_json:
        print("For the plots, add --report FILE.html.", file=sys.stderr)


@papers.command()
def nraf(
    data: c.DataArgument,
    design: Annotated[str, Option("--design", metavar="DESIGN", help="For NRAF; nraf is the circuit.")] = "nraf-ideal",
    test: c.Test = None,
    columns: c.Columns = None,
    pair: Annotated[str | None, Option(metavar="A,B", help="The noise test's classes. Default: speech,music.")] = None,
    set_: c.Set = None,
    seed: c.Seed = 0,
    noise_seed: c.NoiseSeed = 0,
    jobs: c.Jobs = None,
    device: c.DeviceOption = "cpu",
    as_json: c.Json = False,
    report: c.Report = None,
    force: c.Force = False,
) -> None:
    """NRAF against MFCC, clean and in white noise. --report draws the spectra."""
    page = c.page(report, "reproduce", force, [design, data, test])
    result = analogfe.reproduce(
        "nraf", data, design=design, test=test, pair=pair, seed=seed, noise_seed=noise_seed, jobs=jobs, device=device,
        columns=columns, changes=c.changes(set_),
    )  # fmt: skip
    _emit(result, as_json, page)


@papers.command()
def ams(
    data: c.DataArgument,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="DIR", help="Keeps the search, so that it can carry on.")
    ] = None,
    generations: Annotated[int, Option(metavar="N", help="Generations in each of the six searches.")] = 60,
    population: Annotated[int, Option(metavar="N", help="Candidates in each generation.")] = 22,
    columns: c.Columns = None,
    set_: c.Set = None,
    seed: c.Seed = 0,
    noise_seed: c.NoiseSeed = 0,
    jobs: c.Jobs = None,
    device: c.DeviceOption = "cpu",
    as_json: c.Json = False,
    report: c.Report = None,
    force: c.Force = False,
) -> None:
    """AMS with the paper's parameters and with optimised ones. --report draws the filters."""
    page = c.page(report, "reproduce", force, [data], [output])
    if output:
        advise_on_interrupt("Finished generations are kept; run the same command to carry on.")
    result = analogfe.reproduce(
        "ams", data, output=output, generations=generations, population=population, seed=seed, noise_seed=noise_seed,
        jobs=jobs, device=device, columns=columns, changes=c.changes(set_), force=force,
    )  # fmt: skip
    _emit(result, as_json, page)
