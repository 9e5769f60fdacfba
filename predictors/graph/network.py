"""The connected, unweighted graph over windows, and the placing of new windows on it."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from predictors.base import Floats
from predictors.graph.flnsa import Indices, nearest, reconstruction_weights

THRESHOLD_STEPS = 100


def similarity_graph(vectors: Floats, neighbours: int, seed: int) -> tuple[csr_array, int]:
    """The adjacency matrix, and the number of neighbours c that it took to connect it.

    Edges are the FLNSA weights above a threshold, which falls from 1/c in steps of 1/(100 c)
    until the graph is connected. Where even all edges are too few, c grows by 10.
    """
    chosen = _connecting_neighbours(vectors, neighbours)
    count = chosen.shape[1]
    start = np.random.default_rng(seed).random(chosen.shape, np.float32)
    weights = reconstruction_weights(vectors, vectors, chosen, start)
    for step in range(THRESHOLD_STEPS, -1, -1):
        edges = rows_to_matrix(chosen, weights > step / THRESHOLD_STEPS / count, len(vectors))
        if _connected(edges):
            break
    return csr_array(edges + edges.T, dtype=np.float32), count


def place(queries: Floats, nodes: Floats, embeddings: Floats, neighbours: int) -> Floats:
    """Each query at the mean of its neighbours' embeddings, by its normalised FLNSA weights."""
    chosen = nearest(queries, nodes, neighbours)
    # An even start, not a random one: a window's place must not depend on its row.
    weights = reconstruction_weights(queries, nodes, chosen, np.ones(1)).astype(float)
    weights /= weights.sum(axis=1, keepdims=True)
    return rows_to_matrix(chosen, weights, len(nodes)) @ embeddings


def rows_to_matrix(columns: Indices, values: np.ndarray, width: int) -> csr_array:
    """The sparse matrix whose row i holds `values[i]` at `columns[i]`."""
    kept = values != 0
    starts = np.append(0, kept.sum(axis=1).cumsum())
    return csr_array((values[kept], columns[kept], starts), shape=(len(columns), width))


def _connecting_neighbours(vectors: Floats, least: int) -> Indices:
    """The neighbour lists at the first c of `least`, `least` + 10, ... that connects the graph."""
    most = len(vectors) - 1

    def attempt(steps: int) -> Indices | None:
        chosen = nearest(vectors, vectors, min(least + 10 * steps, most), skip_self=True)
        edges = rows_to_matrix(chosen, np.ones(chosen.shape, bool), len(vectors))
        return chosen if _connected(edges) else None

    # More neighbours never disconnect, so doubling and bisecting finds the same c as stepping.
    failed, steps = -1, 0
    while (best := attempt(steps)) is None:
        failed, steps = steps, 2 * steps + 1
    while steps - failed > 1:
        middle = (failed + steps) // 2
        if (chosen := attempt(middle)) is None:
            failed = middle
        else:
            best, steps = chosen, middle
    return best


def _connected(edges: csr_array) -> bool:
    return connected_components(edges, directed=False, return_labels=False) == 1
