import numpy as np
import pytest


@pytest.fixture(scope="session")
def planted():
    """Makes windows whose positives lean to A on the left, and often share one of two words."""

    def make(positives, negatives, length=21, seed=0):
        generator = np.random.default_rng(seed)
        labels = generator.permutation(np.repeat([1, 0], [positives, negatives]))
        codes = generator.integers(0, 4, (len(labels), length), dtype=np.uint8)
        codes[:, :5] *= generator.random((len(labels), 5)) > 0.4 * labels[:, None]
        for word in ([2, 2, 0, 1, 3], [3, 2, 3, 0, 0]):
            codes[generator.random(len(labels)) < 0.02 + 0.25 * labels, -5:] = word
        codes[generator.random(codes.shape) < 0.01] = 4
        return codes, labels

    return make
