"""Run ngspice and read what it writes."""

from analogfe.spice.raw import Plot, read_raw
from analogfe.spice.runner import OPTIONS, RAW_NAME, find_ngspice, ngspice_version, run
from analogfe.spice.text import spice_name, wrapped

__all__ = ["OPTIONS", "RAW_NAME", "Plot", "find_ngspice", "ngspice_version", "read_raw", "run", "spice_name", "wrapped"]
