"""Read ngspice's binary raw files."""

import io
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from analogfe.errors import SpiceError

_ANALYSES = {
    "Operating Point": "op",
    "DC transfer characteristic": "dc",
    "AC Analysis": "ac",
    "Transient Analysis": "tran",
    "Noise Spectral Density": "noise",
    "Integrated Noise": "noise_total",
}


@dataclass(frozen=True, eq=False)
class Plot:
    """The vectors of one analysis: op, dc, ac, tran, noise or noise_total.

    Index it with `"v(out)"`, `"out"` or `"i(vdd)"`, in any case. Noise densities are per √Hz.
    """

    analysis: str
    vectors: dict[str, np.ndarray]

    @property
    def axis(self) -> np.ndarray:
        """Time, frequency or the swept value."""
        return next(iter(self.vectors.values())).real

    def __getitem__(self, name: str) -> np.ndarray:
        for spelling in (name.lower(), f"v({name.lower()})", f"i({name.lower()})"):
            if spelling in self.vectors:
                return self.vectors[spelling]
        raise SpiceError(f"ngspice's {self.analysis} analysis has no vector '{name}'. Is it in the deck's .save line?")


def read_raw(path: Path) -> list[Plot]:
    """Read every plot of a raw file, in the order that ngspice ran them."""
    data = path.read_bytes()
    plots = []
    with io.BytesIO(data) as stream:
        while stream.tell() < len(data):
            try:
                plots.append(_read_plot(stream))
            except (KeyError, ValueError, IndexError):
                raise SpiceError(f"{path.name} is cut short, or is not a binary ngspice raw file.") from None
    return plots


def _read_plot(stream: io.BytesIO) -> Plot:
    header: dict[str, str] = {}
    listing = []
    for raw_line in stream:
        if raw_line.startswith(b"\t"):
            listing.append(raw_line)
        elif (line := raw_line.decode(errors="replace").rstrip()) == "Binary:":
            break
        else:
            key, _, value = line.partition(":")
            header[key] = value.strip()
    names = _names(b"".join(listing))
    dtype = np.dtype(complex if "complex" in header["Flags"] else float)
    shape = int(header["No. Points"]), len(names)
    values = np.frombuffer(stream.read(shape[0] * shape[1] * dtype.itemsize), dtype).reshape(shape)
    title = header["Plotname"]
    analysis = next((short for start, short in _ANALYSES.items() if title.startswith(start)), title)
    vectors: dict[str, np.ndarray] = dict(zip(names, values.T, strict=True))
    if "frequency" in vectors:  # its imaginary part is uninitialised memory
        vectors["frequency"] = vectors["frequency"].real
    return Plot(analysis, vectors)


@lru_cache(maxsize=4)  # a characterisation's file has hundreds of plots of the same vectors
def _names(listing: bytes) -> tuple[str, ...]:
    """The vectors' names, made unique: the PSP model calls two of its noise sources "flicker"."""
    names: dict[str, None] = {}
    for index, line in enumerate(listing.splitlines()):
        name = line.decode(errors="replace").split()[1].lower()
        names[f"{name}#{index}" if name in names else name] = None
    return tuple(names)
