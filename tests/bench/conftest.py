import numpy as np
import pytest

import bench
from bench.data.demo import simulate
from predictors.sequences import decode


@pytest.fixture(scope="session")
def model_path(tmp_path_factory):
    """A saved model of 21-nt windows that is good enough to scan with."""
    path = tmp_path_factory.mktemp("model") / "saved.m6a"
    bench.train(simulate(400, 21, signal=2), "ram-npps", jobs=1, output=path)
    return path


@pytest.fixture(scope="session")
def transcript():
    """Random bases, with windows that hold the planted signal among them."""
    planted = simulate(12, 21, seed=5, signal=3).windows["sequence"]
    spacers = decode(np.random.default_rng(0).integers(4, size=(12, 40), dtype=np.uint8))
    return "".join(window + spacer for window, spacer in zip(planted, spacers, strict=True))
