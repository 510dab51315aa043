"""`reproduce`: a paper's experiment on any labelled audio, with its published figures alongside."""

from typing import Any

from analogfe.data import DataSource
from analogfe.errors import ConfigError, unknown
from analogfe.studies.reproduction.ams import AmsReproduction, reproduce_ams
from analogfe.studies.reproduction.nraf import NrafReproduction, reproduce_nraf

__all__ = ["AmsReproduction", "NrafReproduction", "reproduce", "reproduce_ams", "reproduce_nraf"]


def reproduce(paper: str, data: DataSource, **options: Any) -> NrafReproduction | AmsReproduction:
    """Run the "nraf" or the "ams" paper's experiment. `options` are those of `reproduce_nraf` or `reproduce_ams`."""
    match paper.lower():
        case "nraf":
            return reproduce_nraf(data, **options)
        case "ams":
            return reproduce_ams(data, **options)
    raise ConfigError(unknown("paper", paper, ["nraf", "ams"]))
