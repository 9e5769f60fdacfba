import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import log_loss

from predictors import mosaic_network as network
from predictors.context import CONTEXT_COLUMNS, InContext
from predictors.features.surroundings import ZONE_STARTS, Surroundings
from predictors.mosaic import Mosaic
from predictors.sequences import UNKNOWN


def example(length, count=6):
    random = np.random.default_rng(length)
    codes = random.choice(5, (count, length), p=[0.24] * 4 + [0.04]).astype(np.uint8)
    context = pd.DataFrame(random.integers(0, 99, (count, 9)), columns=CONTEXT_COLUMNS)
    inputs = Surroundings.of(InContext.of(codes, context))
    weights = network.random_weights(inputs, random)
    return codes, inputs, {name: values.astype(float) for name, values in weights.items()}


@pytest.mark.parametrize("length", [11, 23, 25, 101, 301])
def test_the_table_equals_a_filter_slid_along_the_window(length):
    codes, inputs, weights = example(length)
    taps, bias = weights["filters"][:-1].reshape(5, 4, -1), weights["filters"][-1]

    def response(word):
        return np.maximum(taps[range(5), word].sum(axis=0) - taps.sum(axis=(0, 1)) / 4 + bias, 0)

    average = np.mean([response(word) for word in np.ndindex(4, 4, 4, 4, 4)], axis=0)
    for window, sums in zip(codes, network.forward(weights, inputs).sums, strict=True):
        zones = {}
        for start in range(length - 4):
            word, place = window[start : start + 5], start + 2 - length // 2
            zone = np.sign(place) * sum(abs(place) >= edge for edge in ZONE_STARTS)
            value = 0 * average if UNKNOWN in word else response(word) - average
            zones.setdefault(zone, []).append(value)
        expected = [np.sum(values, axis=0) / len(values) ** 0.5 for values in zones.values()]
        assert_allclose(sums, network.ZONE_SCALE * np.ravel(expected), atol=1e-5)


def test_the_gradients_equal_finite_differences():
    _, inputs, weights = example(41)
    labels, random = np.arange(6) % 2, np.random.default_rng(0)

    def loss(name, step):
        log_odds = network.forward(weights | {name: weights[name] + step}, inputs).log_odds
        return log_loss(labels, 1 / (1 + np.exp(-log_odds)))

    slopes = network.gradients(weights, inputs, labels)
    assert slopes.keys() == weights.keys()
    for name, slope in slopes.items():
        step = 1e-5 * random.normal(size=slope.shape)
        rise = (loss(name, step) - loss(name, -step)) / 2
        assert np.sum(slope * step) == pytest.approx(rise, rel=0.02), name


def test_two_windows_with_extreme_context_give_finite_scores():
    table = pd.DataFrame(
        {"sequence": ["N" * 11, "A" * 11]} | dict.fromkeys(CONTEXT_COLUMNS, (0, 1e7))
    )
    assert np.isfinite(Mosaic().fit(table, [0, 1]).decision_function(table)).all()
    with pytest.raises(ValueError, match="epochs is at least 1, not 0"):
        Mosaic(epochs=0).fit(table, [0, 1])
