"""Kernel blocks through BLAS, and the whole matrix built from them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from predictors.base import Floats
from predictors.threads import blocks, in_threads

Rows = Any  # one row a window: an array of features or codes, or a sparse matrix

MAX_WINDOWS = 25_000  # a kernel of 2.5 GB
STRIPE = 256


def require_room(windows: int) -> None:
    if windows > MAX_WINDOWS:
        raise ValueError(
            f"an SVM on {windows:,} training windows needs a kernel matrix of "
            f"{4e-9 * windows**2:.1f} GB; the limit is {MAX_WINDOWS:,} windows "
            f"({4e-9 * MAX_WINDOWS**2:.1f} GB)"
        )


def gram(pairs: Callable[[Rows, Rows], Floats], rows: Rows) -> Floats:
    """The symmetric `pairs` of all rows with each other, in single precision like libsvm's."""
    n = rows.shape[0]
    require_room(n)
    matrix = np.empty((n, n), np.float32)

    def fill(stripe: slice) -> None:
        values = pairs(rows[stripe], rows[: stripe.stop])
        matrix[: stripe.stop, stripe] = values.T
        matrix[stripe, : stripe.stop] = values

    in_threads(fill, blocks(n, STRIPE))
    return matrix


def squared_distances(a: Floats, b: Floats) -> Floats:
    # scikit-learn's own would compute single-precision input in double, at half the speed.
    distances = (-2 * a) @ b.T
    distances += np.einsum("ij,ij->i", a, a)[:, None]
    distances += np.einsum("ij,ij->i", b, b)
    return distances


def gaussian(distances: Floats, gamma: float, out: Floats) -> Floats:
    """exp(-gamma * distances), written to `out`, which may be `distances`."""
    for rows in blocks(len(out), 32):  # few enough to stay in the cache between the two steps
        np.exp(np.multiply(distances[rows], -gamma, out=out[rows]), out=out[rows])
    return out
