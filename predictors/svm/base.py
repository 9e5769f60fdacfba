"""What the SVM methods share: an encoder before the tuned SVM, and votes of several."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone
from sklearn.frozen import FrozenEstimator

from predictors.base import Floats, Labels, Predictor
from predictors.imbalance import ALL_MODES, applied_mode
from predictors.sequences import Codes, Windows
from predictors.svm.machine import RBFSVM, SVM
from predictors.svm.search import Search, inner_folds


class Freezable(Predictor):
    """A predictor whose label-dependent `_encoder` can be fitted too early, on purpose."""

    # Not a parameter, so that no setting can bring whole-set fitting into a ranking.
    _frozen: FrozenEstimator | None = None

    def _encoder(self) -> BaseEstimator:
        raise NotImplementedError

    def with_fixed_encoders(self, X: Windows, y: ArrayLike) -> Self:
        """An unfitted copy whose encoders are fitted on `X` now, and never again.

        Cross-validating it on `X` leaks the test labels. It exists to measure that leak.
        """
        twin = clone(self)
        twin._frozen = FrozenEstimator(self._encoder().fit(X, y))
        return twin

    def __sklearn_clone__(self) -> Self:
        twin = super().__sklearn_clone__()
        twin._frozen = self._frozen
        return twin


class SVMPredictor(Freezable):
    """Subclasses write `_encoder`, and `_select` if they choose among features.

    With `tune`, C and gamma come from the inner grid search. Without it, or with fewer than five
    windows in a class, the parameters `C` and `gamma` are used and nothing is searched.
    """

    imbalance_modes: ClassVar[tuple[str, ...]] = ALL_MODES

    def __init__(
        self,
        tune: bool = True,
        C: float = 1.0,
        gamma: float | str = "scale",
        imbalance: str = "weights",
        random_state: int = 0,
    ) -> None:
        self.tune = tune
        self.C = C
        self.gamma = gamma
        self.imbalance = imbalance
        self.random_state = random_state

    def _machine(self) -> SVM:
        return RBFSVM(C=self.C, gamma=self.gamma)

    def _select(self, encoder: BaseEstimator, search: Search) -> BaseEstimator:
        return encoder

    def _calibrate(self, values: Floats, labels: Labels) -> None:
        """Receives the chosen setting's decision values on the inner held-out windows."""

    def _checked_machine(self, labels: Labels) -> SVM:
        svm = self._machine()
        svm.imbalance, svm.random_state = self.imbalance, self.random_state
        svm.check(labels)
        return svm

    def _fit(self, codes: Codes, labels: Labels) -> None:
        svm, encoder = self._checked_machine(labels), self._frozen or self._encoder()
        self.imbalance_ = applied_mode(self.imbalance, labels)
        folds = inner_folds(labels, self.random_state) if self.tune and svm.COSTS else []
        self.tuned_ = bool(folds)
        if folds:
            search = Search(svm, codes, labels, folds)
            encoder = self._select(encoder, search)
            svm, values, truth = search.grid(encoder)
            self._calibrate(values, truth)
        self.encoder_ = encoder.fit(codes, labels)
        self.svm_ = svm.fit(self.encoder_.transform(codes), labels)

    def _score(self, codes: Codes) -> Floats:
        return self.svm_.decision_function(self.encoder_.transform(codes))

    def details(self) -> dict[str, Any]:
        return {"tuned": self.tuned_} | self.svm_.details()


class Vote(Predictor):
    """Subclasses write `_members`, and combine `_member_scores` in `_score`."""

    tune: bool
    imbalance: str
    random_state: int

    def _members(self) -> dict[str, SVMPredictor]:
        raise NotImplementedError

    def _shared(self) -> dict[str, Any]:
        return {"tune": self.tune, "imbalance": self.imbalance, "random_state": self.random_state}

    def _fit(self, codes: Codes, labels: Labels) -> None:
        self.imbalance_ = applied_mode(self.imbalance, labels)
        # One after another, so that only one kernel matrix is held at a time.
        self.members_ = {name: m.fit(codes, labels) for name, m in self._members().items()}

    def _member_scores(self, codes: Codes) -> Floats:
        """(members, windows)."""
        return np.array([member.decision_function(codes) for member in self.members_.values()])

    def details(self) -> dict[str, Any]:
        return {name: member.details() for name, member in self.members_.items()}
