from functools import cache

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from bench.data.demo import simulate
from predictors.features.catalogue import ENCODERS
from predictors.features.joined import Joined
from predictors.graph.flnsa import nearest, reconstruction_weights
from predictors.graph.network import place, similarity_graph
from predictors.graph.node2vec import node2vec
from predictors.graph.spectral import grarep, socdim
from predictors.threads import serial_blas, thread_count

GRAPH = "Graph stages, on A101"
simulated = cache(simulate)


@pytest.mark.parametrize("encoder", ENCODERS)
def test_encoder(timed, size, encoder):
    folds_rna = encoder in ("triplets", "structure")
    data = simulated({"small": 2000, "large": 50_000}[size] // (50 if folds_rna else 1), 101)
    windows = data.windows["sequence"].tolist()
    features = timed(
        "Encoders: fit and transform, from strings of 101 nt",
        encoder,
        len(data),
        lambda: ENCODERS[encoder]().fit_transform(windows, data.labels),
    )
    assert features.shape[0] == len(data)


@pytest.fixture
def vectors(a101, size):
    features = Joined(a101.settings["m6age"]["features"]).fit_transform(a101.codes, a101.labels)
    with serial_blas():
        yield features[:: {"small": 8, "large": 1}[size]].astype(np.float32)


def flnsa(vectors):
    neighbours = nearest(vectors, vectors, 20, skip_self=True)
    return neighbours, reconstruction_weights(vectors, vectors, neighbours, np.ones(1))


def test_flnsa(timed, vectors):
    _, weights = timed(GRAPH, "FLNSA", len(vectors), lambda: flnsa(vectors))
    assert np.allclose(weights.sum(axis=1), 1, atol=0.2)


def test_dense_flnsa(timed, vectors):
    neighbours, expected = flnsa(vectors)

    def dense():
        gram = vectors @ vectors.T + 3
        weights = np.zeros_like(gram)
        np.put_along_axis(weights, neighbours, 1, axis=1)
        for _ in range(40):
            weights *= gram / (weights @ gram)
        return np.take_along_axis(weights, neighbours, axis=1)

    with threadpool_limits(thread_count()):
        weights = timed(GRAPH, "FLNSA in matrix form", len(vectors), dense, instead_of="FLNSA")
    assert np.allclose(weights, expected, atol=1e-3)


def test_graph(timed, vectors):
    graph, _ = timed(
        GRAPH, "graph, with FLNSA", len(vectors), lambda: similarity_graph(vectors, 20, 0)
    )
    assert graph.sum(axis=1).min() > 0


@pytest.mark.parametrize("embed", [socdim, grarep, node2vec])
def test_embedding(timed, vectors, embed):
    graph, _ = similarity_graph(vectors, 20, 0)
    assert len(timed(GRAPH, embed.__name__, len(vectors), lambda: embed(graph, 16, 0))) == len(
        vectors
    )


def test_placement(timed, vectors):
    placed = timed(
        GRAPH, "placement", len(vectors), lambda: place(vectors + 0.01, vectors, vectors, 20)
    )
    assert placed.shape == vectors.shape
