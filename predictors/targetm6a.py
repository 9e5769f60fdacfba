"""TargetM6A: position-specific propensities, incremental feature selection, then an SVM."""

from math import ceil
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import FeatureUnion, Pipeline, make_pipeline, make_union

from predictors.base import Floats, Labels
from predictors.features.propensity import PSKP
from predictors.features.spectrum import Composition
from predictors.svm.base import SVMPredictor
from predictors.svm.search import Search

SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1)  # of the ranked features


class TargetM6A(SVMPredictor):
    """TargetM6A (Li et al. 2016, IEEE Transactions on NanoBioscience 15:674).

    PSNP, PSDP and base composition are ranked by F-score, and inner cross-validation chooses
    how many of the best are kept.

    Parameters
    ----------
    tune : bool
        Whether the number of features, C and gamma are searched. Without, all features are kept.
    C, gamma : float, and float or "scale"
        The settings without tuning, and while the numbers of features are compared.
    imbalance : {"weights", "none", "undersample", "smote"}
    random_state : int
        Seeds the inner folds and the resampling.

    Examples
    --------
    >>> windows = ["AAAGGACUAAA", "AAUGGACUAAA", "CCCUUACGCCC", "CCGUUACGCCC"]
    >>> TargetM6A().fit(windows, [1, 1, 0, 0]).predict(windows)
    array([1, 1, 0, 0])
    """

    def _encoder(self) -> FeatureUnion:
        return make_union(PSKP(1), PSKP(2), Composition())

    def _select(self, encoder: BaseEstimator, search: Search) -> Pipeline:
        return max((make_pipeline(encoder, BestByFScore(s)) for s in SHARES), key=search.auc)

    def details(self) -> dict[str, Any]:
        return super().details() | {"features": self.svm_.vectors_.shape[1]}


class BestByFScore(TransformerMixin, BaseEstimator):
    """Keeps the `share` of the columns with the highest F-score (Chen and Lin 2006)."""

    def __init__(self, share: float) -> None:
        self.share = share

    def fit(self, X: Floats, y: Labels) -> Self:
        classes, mean = [X[y == c] for c in (0, 1)], X.mean(axis=0)
        between = sum((rows.mean(axis=0) - mean) ** 2 for rows in classes)
        within = sum(rows.var(axis=0, ddof=1) for rows in classes)
        ranking = np.argsort(-between / np.maximum(within, 1e-20), kind="stable")
        self.columns_ = np.sort(ranking[: ceil(self.share * len(ranking))])
        return self

    def transform(self, X: Floats) -> Floats:
        return X.take(self.columns_, axis=1)
