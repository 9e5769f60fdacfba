"""DeepM6ASeq: two convolutions and a bidirectional LSTM. Needs the extra `deep`."""

from importlib.util import find_spec
from typing import Any

import numpy as np

from predictors.base import Floats, Labels, Predictor
from predictors.device import require
from predictors.imbalance import WEIGHTING_MODES, applied_mode, sample_weights
from predictors.sequences import Codes

HELD_OUT = 8  # one window in so many


class DeepM6ASeq(Predictor):
    """DeepM6ASeq (Zhang and Hamada 2018, BMC Bioinformatics 19:524).

    An eighth of the training windows is held out, and the epoch that is most accurate on them
    is kept.

    Parameters
    ----------
    epochs : int
        The most that are trained.
    patience : int
        Training stops after so many epochs without a better held-out accuracy. Epochs that give
        all held-out windows the same call do not count.
    imbalance : {"weights", "none"}
        Weights apply to the loss and to the held-out accuracy.
    random_state : int
    device : {"cpu", "cuda"}
        Where to train. Scoring always runs on the CPU, so that a saved model needs no GPU.

    Examples
    --------
    >>> windows = ["AAAGGACUAAA", "AAUGGACUAAA", "CCCUUACGCCC", "CCGUUACGCCC"]
    >>> DeepM6ASeq(epochs=1).fit(windows, [1, 1, 0, 0]).predict_proba(windows).shape
    (4, 2)
    """

    imbalance_modes = WEIGHTING_MODES

    def __init__(
        self,
        epochs: int = 50,
        patience: int = 5,
        imbalance: str = "weights",
        random_state: int = 0,
        device: str = "cpu",
    ) -> None:
        self.epochs = epochs
        self.patience = patience
        self.imbalance = imbalance
        self.random_state = random_state
        self.device = device

    def _fit(self, codes: Codes, labels: Labels) -> None:
        _require_torch()
        from predictors.deepm6aseq_network import repeatable
        from predictors.deepm6aseq_training import Training

        require(self.device)
        if not all(isinstance(n, int | np.integer) and n > 0 for n in (self.epochs, self.patience)):
            raise ValueError("epochs and patience are whole numbers from 1")
        if np.bincount(labels).min() < 2:
            raise ValueError("DeepM6ASeq needs two windows of each class, to hold one out")
        self.imbalance_ = applied_mode(self.imbalance, labels)
        weights = sample_weights(self.imbalance, labels)
        generator = np.random.default_rng(self.random_state)
        held = np.concatenate(
            [generator.permutation(np.flatnonzero(labels == c))[::HELD_OUT] for c in (0, 1)]
        )
        train = np.delete(np.arange(len(labels)), held)

        self.accuracies_: list[float] = []
        with repeatable():
            training = Training(generator, self.device)
            for epoch in range(self.epochs):
                training.run_epoch(codes[train], labels[train], weights[train])
                calls = training.network.scores(codes[held]) > 0
                right = calls == labels[held]
                self.accuracies_.append(float(np.average(right, weights=weights[held])))
                if np.argmax(self.accuracies_) == epoch:
                    self.weights_, waited = training.network.weights(), 0
                # On a small set, batch norm takes many epochs to settle, and until then every
                # window gets one call. Stopping there would return a network that knows nothing.
                elif calls.any() and not calls.all():
                    waited += 1
                if waited >= self.patience:
                    break

    def _score(self, codes: Codes) -> Floats:
        _require_torch()
        from predictors.deepm6aseq_network import exact_scores

        return exact_scores(self.weights_, codes)

    def details(self) -> dict[str, Any]:
        return {
            "epochs": len(self.accuracies_),
            "best_epoch": int(np.argmax(self.accuracies_)) + 1,
            "held_out_accuracy": max(self.accuracies_),
        }


def _require_torch() -> None:
    if find_spec("torch") is None:
        raise ValueError("DeepM6ASeq needs PyTorch: pip install '.[deep]'")
