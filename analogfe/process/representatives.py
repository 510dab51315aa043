"""Find a few rows of a matrix whose weighted sums give all the others: an interpolative decomposition.

Halko, Martinsson and Tropp (2011) describe it. Here a row is one transistor's behaviour at a few bias points.
"""

import numpy as np

from analogfe.parallel import one_blas_thread

_CONSTANT = 1e3  # a column this large makes each row's weights add up to 1, so that what rows share is kept


@one_blas_thread()
def representatives(rows: np.ndarray) -> tuple[list[int], np.ndarray]:
    """Indices and weights such that `weights @ rows[indices]` is within 1 of every element of `rows`."""
    centred = rows - rows.mean(axis=0)
    centred = np.column_stack([centred, np.full(len(rows), _CONSTANT * max(np.abs(centred).max(), 1))])
    residual = centred.copy()
    chosen: list[int] = []
    while np.abs(residual).max() > 1:  # Gram-Schmidt, with the worst-described row first
        chosen.append(int(np.einsum("ij,ij->i", residual, residual).argmax()))
        direction = residual[chosen[-1]] / np.linalg.norm(residual[chosen[-1]])
        residual -= np.outer(residual @ direction, direction)
    return chosen, np.linalg.lstsq(centred[chosen].T, centred.T, rcond=None)[0].T
