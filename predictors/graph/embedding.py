"""Feature vectors in, graph embeddings out."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Self

import numpy as np
from sklearn.base import BaseEstimator

from predictors.base import Floats
from predictors.graph.network import place, similarity_graph
from predictors.graph.node2vec import node2vec
from predictors.graph.spectral import GRAREP_ORDERS, grarep, socdim
from predictors.threads import in_threads, thread_budget, thread_count

if TYPE_CHECKING:
    import networkx


class GraphEmbedding(BaseEstimator):
    """Node2Vec, SocDim and GraRep coordinates on the FLNSA graph of the fitted vectors.

    It sees no labels. A vector that is a node gets that node's coordinates; any other is placed
    among its neighbours. Above `max_nodes` vectors, the graph is built on a random sample.
    """

    def __init__(
        self,
        neighbours: int = 20,
        node2vec_dimensions: int = 16,
        socdim_dimensions: int = 16,
        grarep_dimensions: int = 16,
        p: float = 1,
        q: float = 1,
        max_nodes: int = 7000,
        random_state: int = 0,
    ) -> None:
        self.neighbours = neighbours
        self.node2vec_dimensions = node2vec_dimensions
        self.socdim_dimensions = socdim_dimensions
        self.grarep_dimensions = grarep_dimensions
        self.p = p
        self.q = q
        self.max_nodes = max_nodes
        self.random_state = random_state

    def fit(self, vectors: Floats) -> Self:
        seed = self.random_state
        # In a random order: ties go to the earlier node, and files list the classes in turn.
        sample = np.random.default_rng(seed).permutation(len(vectors))[: self.max_nodes]
        self.nodes_ = vectors[sample].astype(np.float32)
        graph, self.neighbours_ = similarity_graph(self.nodes_, self.neighbours, seed)
        self.adjacency_ = graph

        most = len(sample) - 2  # the eigensolvers need fewer dimensions than nodes
        self.sizes_ = [min(size, most) for size in (self.socdim_dimensions, self.grarep_dimensions)]
        self.embeddings_ = _side_by_side(
            partial(node2vec, graph, self.node2vec_dimensions, seed, self.p, self.q),
            partial(socdim, graph, self.sizes_[0], seed),
            partial(grarep, graph, self.sizes_[1], seed),
        )
        return self

    def transform(self, vectors: Floats) -> Floats:
        vectors = vectors.astype(np.float32)
        node_of = {node.tobytes(): index for index, node in enumerate(self.nodes_)}
        nodes = np.array([node_of.get(vector.tobytes(), -1) for vector in vectors])
        coordinates = self.embeddings_[nodes]
        if (new := nodes < 0).any():
            coordinates[new] = place(vectors[new], self.nodes_, self.embeddings_, self.neighbours_)
        return coordinates

    def get_feature_names_out(self) -> list[str]:
        socdim_size, grarep_size = self.sizes_
        return [
            *(f"Node2Vec {i + 1}" for i in range(self.node2vec_dimensions)),
            *(f"SocDim {i + 1}" for i in range(socdim_size)),
            *(
                f"GraRep order {order + 1}, {i + 1}"
                for order in range(GRAREP_ORDERS)
                for i in range(grarep_size)
            ),
        ]

    def to_networkx(self) -> "networkx.Graph":
        """The graph; node i has the feature vector `nodes_[i]`."""
        import networkx

        return networkx.from_scipy_sparse_array(self.adjacency_)


def _side_by_side(*embeddings: Callable[[], Floats]) -> Floats:
    """Each may use all the threads, so that one fills the cores that another leaves idle."""
    threads = thread_count()

    def embed(embedding: Callable[[], Floats]) -> Floats:
        with thread_budget(threads):
            return embedding()

    return np.hstack(in_threads(embed, embeddings))
