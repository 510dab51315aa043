"""The command that searches for a design: optimize."""

import re
from pathlib import Path
from typing import Annotated

from typer import Option

import analogfe
from analogfe.cli import common as c
from analogfe.cli.common import app
from analogfe.cli.interrupts import advise_on_interrupt


def _square_metres(text: str) -> float:
    return 1e-6 * c.quantity("")(re.sub(r"\s*mm(²|\^?2)\s*$", "", text))


@app.command()
def optimize(
    design: c.DesignArgument,
    data: c.DataArgument,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="Gets best.toml, the history and a plot.")],
    over: Annotated[
        list[str] | None,
        Option(metavar="KEY=LOW..HIGH", help="A key to vary, or KEY=V1,V2; may be repeated. Default: the usual keys."),
    ] = None,
    generations: Annotated[int, Option(metavar="N", help="Generations of CMA-ES.")] = 60,
    population: Annotated[int, Option(metavar="N", help="Candidates in each.")] = 22,
    step: Annotated[float, c.number("SHARE", "The first spread, as a share of each range.")] = 0.2,
    holdout: Annotated[float, c.number("SHARE", "Clips kept from the search, to score the winner.")] = 0.2,
    nested: Annotated[bool, Option("--nested", help="Hold out every fold in turn, with a search for each.")] = False,
    columns: c.Columns = None,
    classifier: c.Classifier = None,
    training: c.Training = None,
    min_accuracy: Annotated[float | None, c.number("A", "Minimise system power, keeping this accuracy.")] = None,
    min_yield: Annotated[float, c.number("SHARE", "The share of dies that must reach the accuracy.")] = 0.9,
    max_power: Annotated[float | None, c.number("WATTS", "Limit on the analog stages, as in 2uW.", "W")] = None,
    max_area: Annotated[float | None, Option(metavar="MM²", parser=_square_metres, help="Limit on area.")] = None,
    pareto: Annotated[bool, Option("--pareto", help="Also trace the front of power against accuracy.")] = False,
    dies: Annotated[int | None, Option(metavar="N", help="Dies per candidate: 8 with a limit, else 0.")] = None,
    fresh_dies: Annotated[int, Option(metavar="N", help="Other dies on which the winner is scored.")] = 100,
    level_spread: Annotated[
        float | None, c.number("DB", "± range of clip levels: 10 with a limit, else 0.", "dB")
    ] = None,
    validate: Annotated[bool, Option(help="Check a winning circuit against ngspice.")] = True,
    scheduler: c.Scheduler = None,
    set_: c.Set = None,
    seed: c.Seed = 0,
    noise_seed: c.NoiseSeed = 0,
    jobs: c.Jobs = None,
    device: c.DeviceOption = "cpu",
    as_json: c.Json = False,
    report: c.Report = None,
    force: c.Force = False,
) -> None:
    """Search with CMA-ES for the most accuracy, or the least power. Run it again to carry on."""
    page = c.page(report, "optimize", force, [design, data], [output])
    advise_on_interrupt("Finished generations are kept; run the same command to carry on.")
    result = analogfe.optimize(
        design, data, output, over=over, generations=generations, population=population, step=step, holdout=holdout,
        nested=nested, classifier=classifier, training=training, min_accuracy=min_accuracy, min_yield=min_yield,
        max_power=max_power, max_area=max_area, pareto=pareto, dies=dies, fresh_dies=fresh_dies,
        level_spread=level_spread, validate=validate, seed=seed, noise_seed=noise_seed, jobs=jobs, device=device,
        changes=c.changes(set_), columns=columns, scheduler=scheduler, force=force,
    )  # fmt: skip
    c.emit(result, as_json, page)
