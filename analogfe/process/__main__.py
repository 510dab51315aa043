"""`python -m analogfe.process [NAME...]` measures the built-in processes again and replaces their tables."""

import sys
import tempfile
from pathlib import Path

from analogfe.files import atomic, shipped
from analogfe.process import BUILT_IN, characterize
from analogfe.process.description import Description
from analogfe.process.kits import built_in_arguments
from analogfe.process.process import save_process


def rebuild(name: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        process = characterize(output=Path(folder, f"{name}.npz"), **built_in_arguments(name))
    figures = process.model_dump(include=set(Description.model_fields))
    if name == "gf180mcu":  # the kit's models are installed apart
        figures["cards"] = ()
    with atomic(shipped("ngspice_models") / f"{name}.npz") as scratch:
        save_process(scratch, Description(**figures), process.tables)


if __name__ == "__main__":
    for built_in in sys.argv[1:] or BUILT_IN:
        rebuild(built_in)
