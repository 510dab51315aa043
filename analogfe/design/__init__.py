"""Designs: their files, their wiring, and the chips and dies they describe."""

from analogfe.design.chip import Chip, Dies, chip_of
from analogfe.design.keys import lookup, read_value
from analogfe.design.schema import Design
from analogfe.design.storage import DesignLike, change, from_toml, load_design, on_engine, presets, show
from analogfe.design.writing import to_toml

__all__ = [
    "Chip", "Design", "DesignLike", "Dies", "change", "chip_of", "from_toml", "load_design", "lookup",
    "on_engine", "presets", "read_value", "show", "to_toml",
]  # fmt: skip
