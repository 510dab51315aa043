"""The DCT as a matrix. It stands apart so that `features` need not import scikit-learn or SciPy."""

import numpy as np


def dct_matrix(size: int, kept: int) -> np.ndarray:
    """The first `kept` basis vectors of the orthonormal DCT-II as columns, or all if there are fewer."""
    index = np.arange(size)
    matrix = np.cos(np.pi / size * np.outer(index + 0.5, index))
    return (matrix / np.linalg.norm(matrix, axis=0))[:, :kept]
