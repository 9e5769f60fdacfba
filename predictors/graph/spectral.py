"""The two embeddings that are matrix factorisations: SocDim and GraRep."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, eigsh, svds

from predictors.base import Floats
from predictors.compiling import compiled
from predictors.graph.flnsa import Indices
from predictors.threads import blocks, in_threads

GRAREP_ORDERS = 5


def socdim(adjacency: csr_array, dimensions: int, seed: int) -> Floats:
    """Top eigenvectors of the modularity matrix, A - d dᵀ / 2m (Tang and Liu 2009)."""
    adjacency = adjacency.astype(float)
    degrees = adjacency.sum(axis=1)
    modularity = LinearOperator(
        adjacency.shape,
        lambda x: adjacency @ x - degrees * (degrees @ x) / degrees.sum(),
        dtype=float,
    )
    start = np.random.default_rng(seed).random(len(degrees))
    _, vectors = eigsh(modularity, dimensions, which="LA", v0=start, rng=seed)
    return _signed(vectors[:, ::-1])


def grarep(adjacency: csr_array, dimensions: int, seed: int) -> Floats:
    """U √S of max(0, log(n Pᵏ / column sums)) for k 1-5 (Cao et al. 2015): (n, 5 × dimensions).

    The graph is unweighted. P is A over the degrees, so Pᵏ⁺¹ is A Pᵏ over the degrees.
    """
    n = adjacency.shape[0]
    degrees = adjacency.sum(axis=1).astype(np.float32)[:, None]
    work = adjacency.astype(np.float32).toarray()  # A Pᵏ⁻¹, and then the matrix to factorise
    power = np.empty_like(work)

    def multiply(columns: slice) -> None:
        # A Pᵏ is symmetric, so only its lower half is computed.
        below = slice(columns.start, None)
        lower = _neighbour_sums(
            adjacency.indptr[below], adjacency.indices, power[:, columns].copy()
        )
        work[below, columns], work[columns, below] = lower, lower.T

    def associate(columns: slice) -> None:
        block = power[:, columns] = work[:, columns] / degrees
        block *= n / block.sum(axis=0)
        work[:, columns] = np.log(np.maximum(block, 1, out=block), out=block)

    parts = []
    for order in range(GRAREP_ORDERS):
        if order:
            in_threads(multiply, blocks(n, 256))
        in_threads(associate, blocks(n, 256))
        parts.append(_factor(work, dimensions, seed))
    return np.hstack(parts)


@compiled(fastmath=True)
def _neighbour_sums(starts: Indices, neighbours: Indices, rows: Floats) -> Floats:
    """An unweighted CSR matrix times `rows`. Adding four at a time doubles SciPy's speed."""
    sums = np.zeros((len(starts) - 1, rows.shape[1]), np.float32)
    for node, total in enumerate(sums):
        near = neighbours[starts[node] : starts[node + 1]]
        spare = len(near) % 4
        for single in near[:spare]:
            total += rows[single]
        for a, b, c, d in near[spare:].reshape(-1, 4):
            for k in range(len(total)):
                total[k] += rows[a, k] + rows[b, k] + rows[c, k] + rows[d, k]
    return sums


def _factor(matrix: Floats, dimensions: int, seed: int) -> Floats:
    filled = matrix > 0
    count = np.count_nonzero(filled)
    if not count:  # the walk has mixed: no pair is more associated than by chance
        return np.zeros((len(matrix), dimensions))
    operand = matrix
    if count < matrix.size / 10:
        cells = np.divmod(np.flatnonzero(filled), len(matrix))  # far quicker than SciPy's search
        operand = csr_array((matrix[cells], cells), shape=matrix.shape)
    left, values, _ = svds(operand, dimensions, tol=1e-3, rng=seed)
    order = np.argsort(-values)
    return _signed(left[:, order] * np.sqrt(values[order]))


def _signed(vectors: Floats) -> Floats:
    """An eigenvector's sign is arbitrary; make its largest entry positive."""
    largest = vectors[np.abs(vectors).argmax(axis=0), np.arange(vectors.shape[1])]
    return vectors * np.where(largest < 0, -1, 1)
