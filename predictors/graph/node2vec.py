"""Node2Vec (Grover and Leskovec 2016): skip-gram over biased random walks."""

import numpy as np
from scipy.sparse import csr_array

from predictors.base import Floats
from predictors.graph.flnsa import Indices

WALKS_PER_NODE = 10
WALK_LENGTH = 80


def node2vec(
    adjacency: csr_array, dimensions: int, seed: int, p: float = 1, q: float = 1
) -> Floats:
    """(n, dimensions). A low `p` favours stepping back, and a low `q` moving outward."""
    from gensim.models import Word2Vec

    walks = random_walks(adjacency, seed, p, q)
    nodes = np.arange(adjacency.shape[0]).astype(str).astype(object)
    model = Word2Vec(
        vector_size=dimensions,
        window=5,
        sg=1,
        negative=5,
        sample=0,
        alpha=0.05,
        min_count=1,
        seed=seed,
        workers=1,  # gensim is repeatable with one worker only
    )
    model.build_vocab_from_freq(dict(zip(nodes, np.bincount(walks.ravel()).tolist(), strict=True)))
    model.train(nodes[walks].tolist(), total_examples=len(walks), epochs=1)
    return model.wv[nodes.tolist()]


def random_walks(adjacency: csr_array, seed: int, p: float = 1, q: float = 1) -> Indices:
    """(10 n, 80) nodes. All walks advance together, and rejection sampling applies the bias."""
    if min(p, q) <= 0:
        raise ValueError("Node2Vec's p and q must be above zero")
    rng = np.random.default_rng(seed)
    n, degrees = adjacency.shape[0], np.diff(adjacency.indptr)
    walks = np.empty((WALK_LENGTH, WALKS_PER_NODE * n), np.intp)
    walks[0] = np.concatenate([rng.permutation(n) for _ in range(WALKS_PER_NODE)])
    for step in range(1, WALK_LENGTH):
        waiting = np.arange(walks.shape[1])
        while len(waiting):
            here = walks[step - 1, waiting]
            offered = adjacency.indices[adjacency.indptr[here] + rng.integers(degrees[here])]
            walks[step, waiting] = offered
            if step == 1 or p == q == 1:
                break
            before = walks[step - 2, waiting]
            bias = np.select([offered == before, adjacency[before, offered] > 0], [1 / p, 1], 1 / q)
            waiting = waiting[rng.random(len(waiting)) * max(1 / p, 1, 1 / q) >= bias]
    return walks.T
