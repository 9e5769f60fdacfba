"""M6A-HPCS: a greedy choice of physicochemical properties, PseDNC and DACC, then an SVM."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.pipeline import FeatureUnion, make_union

from predictors.features.dacc import DACC
from predictors.features.properties import PROPERTIES
from predictors.features.pseknc import PseKNC
from predictors.svm.base import SVMPredictor
from predictors.svm.search import Search
from predictors.threads import in_threads


class M6AHPCS(SVMPredictor):
    """M6A-HPCS (Zhang et al. 2016, Analytical Biochemistry 511:52).

    Properties are added one at a time, each the best by AUC on one inner validation split,
    until none brings a gain.

    Parameters
    ----------
    properties : sequence of str
        The candidates, by their names in `predictors.features.properties`.
    tune : bool
        Whether the properties, C and gamma are searched. Without, all candidates are used.
    C, gamma : float, and float or "scale"
        The settings without tuning, and while properties are compared.
    imbalance : {"weights", "none", "undersample", "smote"}
    random_state : int
        Seeds the inner folds and the resampling.

    Examples
    --------
    >>> windows = ["AAAGGACUAAA", "AAUGGACUAAA", "CCCUUACGCCC", "CCGUUACGCCC"]
    >>> M6AHPCS().fit(windows, [1, 1, 0, 0]).predict(windows)
    array([1, 1, 0, 0])
    """

    def __init__(
        self,
        properties: Sequence[str] = tuple(PROPERTIES),
        tune: bool = True,
        C: float = 1.0,
        gamma: float | str = "scale",
        imbalance: str = "weights",
        random_state: int = 0,
    ) -> None:
        super().__init__(tune, C, gamma, imbalance, random_state)
        self.properties = properties

    def _encoder(self) -> FeatureUnion:
        names = self.properties if isinstance(self.properties, list | tuple) else ()
        if not names or not set(names) <= set(PROPERTIES):
            raise ValueError(f"properties is a list from: {', '.join(PROPERTIES)}")
        return _features(list(names))

    def _select(self, encoder: BaseEstimator, search: Search) -> FeatureUnion:
        chosen: list[str] = []
        best = -np.inf
        while trials := [[*chosen, name] for name in self.properties if name not in chosen]:
            aucs = in_threads(lambda trial: search.auc(_features(trial), folds=1), trials)
            if max(aucs) <= best:
                break
            chosen, best = trials[np.argmax(aucs)], max(aucs)
        return _features(chosen)

    def details(self) -> dict[str, Any]:
        return super().details() | {"properties": self.encoder_["dacc"].properties}


def _features(properties: list[str]) -> FeatureUnion:
    return make_union(PseKNC(k=2, tiers=6, weight=0.9, properties=properties), DACC(properties))
