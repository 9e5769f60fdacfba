import networkx as nx
import numpy as np
import pytest
from gensim.models import Word2Vec
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from predictors.graph.node2vec import node2vec, random_walks
from predictors.graph.spectral import grarep, socdim
from predictors.threads import thread_budget

GRAPH = nx.planted_partition_graph(3, 40, 0.35, 0.02, seed=0)
ADJACENCY = csr_array(nx.to_scipy_sparse_array(GRAPH, dtype=np.float32))
COMMUNITIES = np.repeat(range(3), 40)


def assert_same_but_for_signs(ours, expected, atol):
    assert_allclose(ours * np.sign((ours * expected).sum(axis=0)), expected, atol=atol)


def test_socdim_matches_the_modularity_matrix():
    _, vectors = np.linalg.eigh(nx.modularity_matrix(GRAPH))
    assert_same_but_for_signs(socdim(ADJACENCY, 5, seed=0), vectors[:, :-6:-1], 1e-8)


@pytest.mark.parametrize("graph", [GRAPH, nx.planted_partition_graph(5, 111, 0.2, 0.01, seed=0)])
def test_grarep_matches_a_dense_calculation(graph):
    dense = nx.to_numpy_array(graph)
    parts = []
    for order in range(1, 6):
        power = np.linalg.matrix_power(dense / dense.sum(axis=1, keepdims=True), order)
        with np.errstate(divide="ignore"):
            association = np.log(len(dense) * power / power.sum(axis=0))
        left, values, _ = np.linalg.svd(np.maximum(0, association))
        parts.append(left[:, :4] * np.sqrt(values[:4]))
    assert_same_but_for_signs(grarep(csr_array(dense), 4, seed=0), np.hstack(parts), 1e-3)


@pytest.mark.parametrize(("embed", "dimensions"), [(socdim, 2), (grarep, 3), (node2vec, 8)])
def test_planted_communities_are_recovered(embed, dimensions):
    coordinates = embed(ADJACENCY, dimensions, seed=0)
    found = KMeans(3, n_init=5, random_state=0).fit_predict(coordinates)
    assert adjusted_rand_score(COMMUNITIES, found) > 0.95
    assert_array_equal(coordinates, embed(ADJACENCY, dimensions, seed=0))


def test_node2vec_ignores_the_thread_count_and_matches_one_gensim_model():
    with thread_budget(1):
        ours = node2vec(ADJACENCY, 16, seed=0)
    with thread_budget(2):
        assert_array_equal(ours, node2vec(ADJACENCY, 16, seed=0))
    walks = random_walks(ADJACENCY, seed=0).astype(str).tolist()
    plain = Word2Vec(walks, vector_size=16, sg=1, sample=0, alpha=0.05, epochs=1, workers=1)
    expected = plain.wv[[str(node) for node in GRAPH]]
    assert ours.shape == expected.shape
    assert np.corrcoef(pdist(ours), pdist(expected))[0, 1] > 0.9


def test_walks_follow_edges_from_every_node():
    walks = random_walks(ADJACENCY, seed=0)
    assert walks.shape == (1200, 80)
    assert (np.bincount(walks[:, 0]) == 10).all()
    assert ADJACENCY.toarray()[walks[:, :-1], walks[:, 1:]].all()


def test_p_and_q_bias_the_next_step():
    # From 0 to 1, the next node is 0 (back), 2 (a common neighbour) or 3 (outward).
    kites = nx.disjoint_union_all([nx.Graph([(0, 1), (0, 2), (1, 2), (1, 3)])] * 20)
    walks = random_walks(csr_array(nx.to_scipy_sparse_array(kites)), seed=0, p=0.5, q=4) % 4
    following = walks[:, 2:][(walks[:, :-2] == 0) & (walks[:, 1:-1] == 1)]
    assert_allclose(
        np.bincount(following) / len(following), np.array([2, 0, 1, 0.25]) / 3.25, atol=0.02
    )
