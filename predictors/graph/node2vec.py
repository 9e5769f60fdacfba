"""Node2Vec (Grover and Leskovec 2016): skip-gram over biased random walks."""

from copy import deepcopy

import numpy as np
from scipy.sparse import csr_array

from predictors.base import Floats
from predictors.graph.flnsa import Indices
from predictors.threads import in_threads

WALKS_PER_NODE = 10
WALK_LENGTH = 80
FIRST_RATE, LAST_RATE = 0.05, 0.0001


def node2vec(
    adjacency: csr_array, dimensions: int, seed: int, p: float = 1, q: float = 1
) -> Floats:
    """(n, dimensions). A low `p` favours stepping back, and a low `q` moving outward.

    gensim's own threads race, and give another result every time. So one-thread models share each
    round's walks, and go on from their mean.
    """
    from gensim.models import Word2Vec

    walks = random_walks(adjacency, seed, p, q)
    nodes = np.arange(adjacency.shape[0]).astype(str).astype(object)
    # BLAS is quicker on 32 values than on 16. Coordinates that start at zero stay there.
    padding = -dimensions % 32 if dimensions % 32 >= 16 else 0
    first = Word2Vec(
        vector_size=dimensions + padding,
        window=5,
        sg=1,
        negative=5,
        sample=0,
        min_count=1,
        seed=seed,
        workers=1,
    )
    first.build_vocab_from_freq(dict(zip(nodes, np.bincount(walks.ravel()).tolist(), strict=True)))
    first.wv.vectors[:, dimensions:] = 0
    models = [first, deepcopy(first)]
    models[1].random.seed(seed + 1)

    def train(model: Word2Vec, share: Indices, rates: Floats) -> None:
        model.train(
            nodes[share].tolist(),
            total_examples=len(share),
            epochs=1,
            start_alpha=rates[0],
            end_alpha=rates[1],
        )

    rates = np.linspace(FIRST_RATE, LAST_RATE, WALKS_PER_NODE + 1)
    for turn, batch in enumerate(np.split(walks, WALKS_PER_NODE)):
        jobs = zip(models, np.array_split(batch, 2), [rates[turn:]] * 2, strict=True)
        in_threads(lambda job: train(*job), jobs)
        for copies in ([m.wv.vectors for m in models], [m.syn1neg for m in models]):
            copies[0][:] = copies[1][:] = np.mean(copies, axis=0)
    return first.wv[nodes.tolist()][:, :dimensions]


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
