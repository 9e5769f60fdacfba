import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from predictors.graph.embedding import GraphEmbedding
from predictors.graph.flnsa import nearest, reconstruction_weights
from predictors.graph.network import place, similarity_graph


def equation_13(vectors, neighbours, start):
    rows = np.arange(len(vectors))[:, None]
    weights = np.zeros((len(vectors),) * 2)
    weights[rows, neighbours] = start
    gram = vectors @ vectors.T + 3
    for _ in range(40):
        weights *= gram / (weights @ gram)
    return weights


@given(st.integers(0, 999), st.integers(1, 12), st.integers(1, 40))
def test_rows_match_the_matrix_form(seed, count, width):
    rng = np.random.default_rng(seed)
    vectors, start = rng.random((25, width)), rng.random((25, count)) + 1e-3
    neighbours = nearest(vectors, vectors, count, skip_self=True)
    expected = np.take_along_axis(equation_13(vectors, neighbours, start), neighbours, axis=1)
    assert_allclose(
        reconstruction_weights(vectors, vectors, neighbours, start), expected, atol=1e-4
    )


@given(st.integers(0, 999), st.integers(1, 20))
def test_ties_go_to_the_earlier_point(seed, count):
    vectors = np.random.default_rng(seed).integers(3, size=(300, 4)) / 2
    distances = cdist(vectors, vectors) + np.diag(np.full(300, np.inf))
    expected = np.sort(np.argsort(distances, axis=1, kind="stable")[:, :count], axis=1)
    assert_array_equal(nearest(vectors, vectors, count, skip_self=True), expected)


def test_signed_features_keep_weights_positive():
    rng = np.random.default_rng(0)
    vectors = rng.normal(0, 5, (40, 6))
    neighbours = nearest(vectors, vectors, 30, skip_self=True)
    weights = reconstruction_weights(vectors, vectors, neighbours, rng.random((40, 30)))
    assert np.isfinite(weights).all() and (weights > 0).all()


def test_edges_are_those_above_the_first_threshold_that_connects():
    vectors = np.random.default_rng(1).random((60, 3))
    start = np.random.default_rng(0).random((60, 5), np.float32)
    weights = equation_13(vectors, nearest(vectors, vectors, 5, skip_self=True), start)
    candidates = (np.maximum(weights, weights.T) > step / 500 for step in range(100, -1, -1))
    expected = next(edges for edges in candidates if nx.is_connected(nx.from_numpy_array(edges)))
    assert_array_equal(similarity_graph(vectors, 5, seed=0)[0].toarray(), expected)


@pytest.mark.parametrize(("cluster", "needed"), [(10, 15), (35, 35), (36, 45), (52, 55)])
def test_neighbours_grow_by_ten_until_clusters_join(cluster, needed):
    vectors = np.random.default_rng(0).random((2 * cluster, 3))
    vectors[cluster:] += 5
    graph, neighbours = similarity_graph(vectors, 5, seed=0)
    assert neighbours == needed
    assert nx.is_connected(nx.from_scipy_sparse_array(graph))


def test_a_window_between_two_nodes_is_placed_between_them():
    nodes, embeddings = np.array([[4.0, 0], [0, 4], [30, 30]]), np.array([[0.0], [1], [100]])
    assert_allclose(place(np.array([[3.0, 1]]), nodes, embeddings, 2), [[0.25]], atol=1e-3)


def test_a_large_set_gets_a_bounded_graph_and_the_rest_is_placed():
    vectors = np.random.default_rng(0).random((200, 5))
    fitted = GraphEmbedding(5, 2, 2, 1, max_nodes=50).fit(vectors)
    assert fitted.to_networkx().number_of_nodes() == 50
    assert fitted.transform(vectors).shape == (200, len(fitted.get_feature_names_out())) == (200, 9)
    assert_array_equal(fitted.transform(fitted.nodes_), fitted.embeddings_)
