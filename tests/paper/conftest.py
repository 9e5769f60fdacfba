import pytest

import bench


@pytest.fixture(scope="session")
def human_model():
    """Trained as the shipped one was. Its `estimator` is Mosaic on the training chromosomes."""
    return bench.train(species="human")
