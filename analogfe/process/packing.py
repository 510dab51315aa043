"""Tables that few designs use, rounded and deflated so that a process's file stays small and opens quickly."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from analogfe.parallel import one_blas_thread
from analogfe.process.tables import Table


@dataclass(frozen=True, eq=False)
class PackedTable:
    """The bytes of a compressed `.npz` file that holds a `Table`. They are unpacked on first use."""

    packed: np.ndarray

    @classmethod
    def of(cls, table: Table, tolerance: float) -> "PackedTable":
        """Pack a table, changing none of its values by more than `tolerance`."""
        file = io.BytesIO()
        np.savez_compressed(file, **vars(_rounded(table, tolerance)))
        return cls(np.frombuffer(file.getvalue(), np.uint8))

    @cached_property
    def table(self) -> Table:
        with np.lib.npyio.NpzFile(io.BytesIO(self.packed.tobytes())) as arrays:
            return Table(**arrays)

    def select(self, corner: int, temperature_c: float, sizes: Sequence[tuple[str, float, float]]) -> np.ndarray:
        return self.table.select(corner, temperature_c, sizes)


@one_blas_thread()
def _rounded(table: Table, tolerance: float) -> Table:
    """Zero the bits that do not matter. Most shapes add little to any device, and so need only a few."""
    count = len(table.shapes)
    mixes, shapes = table.mixes.reshape(-1, count).astype(float), table.shapes.reshape(count, -1).astype(float)
    exact, share = mixes @ shapes, tolerance / 2
    while True:
        few_mixes = _in_steps(mixes, share / np.abs(shapes).max(axis=1))
        few_shapes = _in_steps(shapes, share / np.abs(mixes).max(axis=0, initial=tolerance)[:, None])
        if np.abs(few_mixes @ few_shapes - exact).max() <= tolerance:
            break
        share /= 2**0.5
    return replace(
        table,
        mixes=few_mixes.astype("f4").reshape(table.mixes.shape),
        shapes=few_shapes.astype("f4").reshape(table.shapes.shape),
    )


def _in_steps(values: np.ndarray, largest_step: np.ndarray) -> np.ndarray:
    step = 2 ** np.floor(np.log2(largest_step))
    return np.round(values / step) * step + 0.0  # adding zero turns -0 into 0
