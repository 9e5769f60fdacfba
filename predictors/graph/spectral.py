"""The two embeddings that are matrix factorisations: SocDim and GraRep."""

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import LinearOperator, eigsh, svds

from predictors.base import Floats
from predictors.threads import blocks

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
    """U √S of max(0, log(n Pᵏ / column sums)) for k 1-5 (Cao et al. 2015): (n, 5 × dimensions)."""
    n = adjacency.shape[0]
    transition = csr_array(diags_array(1 / adjacency.sum(axis=1)) @ adjacency, dtype=np.float32)
    # Columns of Pᵏ evolve independently, and a narrow block of them stays in the cache.
    columns = blocks(n, 32)
    by_column = transition.tocsc()
    powers = [by_column[:, block].toarray(order="C") for block in columns]
    association = np.empty((n, n), np.float32)
    parts = []
    for order in range(GRAREP_ORDERS):
        for index, block in enumerate(columns):
            power = powers[index] = transition @ powers[index] if order else powers[index]
            association[:, block] = np.log(np.maximum(power * (n / power.sum(axis=0)), 1))
        parts.append(_factor(association, dimensions, seed))
    return np.hstack(parts)


def _factor(matrix: Floats, dimensions: int, seed: int) -> Floats:
    filled = np.count_nonzero(matrix)
    if not filled:  # the walk has mixed: no pair is more associated than by chance
        return np.zeros((len(matrix), dimensions))
    operand = csr_array(matrix) if filled < matrix.size / 10 else matrix
    left, values, _ = svds(operand, dimensions, tol=1e-3, rng=seed)
    order = np.argsort(-values)
    return _signed(left[:, order] * np.sqrt(values[order]))


def _signed(vectors: Floats) -> Floats:
    """An eigenvector's sign is arbitrary; make its largest entry positive."""
    largest = vectors[np.abs(vectors).argmax(axis=0), np.arange(vectors.shape[1])]
    return vectors * np.where(largest < 0, -1, 1)
