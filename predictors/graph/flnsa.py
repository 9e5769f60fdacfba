"""Fast linear neighbourhood similarity (Zhang et al. 2017; m6AGE Eq. 11-13), row by row.

Row i of Eq. 13 involves only the vectors of its c neighbours, once √μ is appended to every
vector as one more coordinate. An update then costs O(n c d) instead of O(n³).
"""

import numpy as np
from numpy.typing import NDArray

from predictors.base import Floats
from predictors.compiling import compiled
from predictors.threads import blocks, in_threads

MU = 3.0
UPDATES = 40
FLOOR = 1e-12  # keeps both terms of the update positive where features are signed
NEGLIGIBLE = 1e-20  # smaller weights would turn into subnormal floats, which are very slow
LARGEST = 100.0  # a row sums to about 1, but dividing by the floor could overflow

Indices = NDArray[np.intp]


def nearest(queries: Floats, points: Floats, count: int, skip_self: bool = False) -> Indices:
    """The `count` nearest points to each query: (queries, count), in order of index.

    On a binary grid every product and sum is exact, so that ties, which are common, go to the
    earlier point whatever the batch or the BLAS.
    """
    queries, points = (np.rint(np.asarray(x, float) * 2**14) for x in (queries, points))
    half_norms = (points**2).sum(axis=1) / 2

    def search(rows: slice) -> Indices:
        distances = half_norms - queries[rows] @ points.T
        if skip_self:
            np.fill_diagonal(distances[:, rows], np.inf)
        limit = np.partition(distances, count - 1, axis=1)[:, count - 1, None]
        closer, tied = distances < limit, distances == limit
        room = count - closer.sum(axis=1, keepdims=True)
        chosen = closer | (tied & (tied.cumsum(axis=1, dtype=np.int32) <= room))
        return np.nonzero(chosen)[1].reshape(-1, count)

    return np.vstack(in_threads(search, blocks(len(queries), 256)))


def reconstruction_weights(
    queries: Floats, points: Floats, neighbours: Indices, start: Floats
) -> Floats:
    """The weights that rebuild each query from its neighbours, after 40 updates from `start`."""
    queries, points = _with_mu(queries), _with_mu(points)
    weights = np.array(np.broadcast_to(start, neighbours.shape), np.float32, order="C")
    in_threads(
        lambda rows: _update(queries[rows], points, neighbours[rows], weights[rows]),
        blocks(len(queries), 128),
    )
    return weights


def _with_mu(vectors: Floats) -> Floats:
    # Zero columns up to a multiple of 32 keep the inner loops in whole SIMD registers.
    padded = np.zeros((len(vectors), (vectors.shape[1] // 32 + 1) * 32), np.float32)
    padded[:, : vectors.shape[1]] = vectors
    padded[:, -1] = np.sqrt(MU)
    return padded


@compiled(fastmath=True, error_model="numpy")
def _update(queries: Floats, points: Floats, neighbours: Indices, weights: Floats) -> None:
    count, width = neighbours.shape[1], points.shape[1]
    near = np.empty((count, width), np.float32)
    wanted = np.empty(count, np.float32)
    rebuilt = np.empty(width, np.float32)
    for i in range(len(queries)):
        for j in range(count):
            overlap = np.float32(0)
            for k in range(width):
                near[j, k] = points[neighbours[i, j], k]
                overlap += near[j, k] * queries[i, k]
            wanted[j] = max(float(overlap), FLOOR)
        for _ in range(UPDATES):
            for k in range(width):
                rebuilt[k] = 0
            for j in range(count):
                weight = weights[i, j]
                for k in range(width):
                    rebuilt[k] += weight * near[j, k]
            for j in range(count):
                overlap = np.float32(0)
                for k in range(width):
                    overlap += near[j, k] * rebuilt[k]
                updated = weights[i, j] * wanted[j] / max(overlap, FLOOR)
                weights[i, j] = min(max(updated, NEGLIGIBLE), LARGEST)
