"""Classifiers over feature tables, by name, behind one interface."""

from pkgutil import resolve_name
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.utils.validation import has_fit_parameter

from predictors import boosters
from predictors.base import Floats, Labels
from predictors.device import require
from predictors.imbalance import applied_mode, resample, sample_weights

# The class, the scaler that it needs, and our departures from scikit-learn's defaults.
CLASSICAL: dict[str, tuple[str, Any, dict[str, Any]]] = {
    "random-forest": ("sklearn.ensemble:RandomForestClassifier", None, {}),
    "decision-tree": ("sklearn.tree:DecisionTreeClassifier", None, {}),
    "logistic-regression": (
        "sklearn.linear_model:LogisticRegression",
        StandardScaler,
        {"max_iter": 2000},
    ),
    # As WEKA's IBk: one neighbour, on features scaled to their range.
    "nearest-neighbour": (
        "sklearn.neighbors:KNeighborsClassifier",
        MinMaxScaler,
        {"n_neighbors": 1, "algorithm": "brute"},
    ),
    "naive-bayes": ("sklearn.naive_bayes:GaussianNB", None, {}),
}
NAMES = (*boosters.TRAINERS, *CLASSICAL)


class Classifier(BaseEstimator):
    """The classifier `name`, with `options` passed to its library. Scores are log-odds."""

    def __init__(
        self,
        name: str = "catboost",
        options: dict[str, Any] | None = None,
        imbalance: str = "weights",
        random_state: int = 0,
        device: str = "cpu",
    ) -> None:
        self.name = name
        self.options = options
        self.imbalance = imbalance
        self.random_state = random_state
        self.device = device

    def fit(self, features: Floats, labels: Labels) -> Self:
        if self.name not in NAMES:
            raise ValueError(f"classifier is one of {', '.join(NAMES)}, not {self.name!r}")
        require(self.device)
        self.imbalance_ = applied_mode(self.imbalance, labels)
        features, labels = resample(self.imbalance, features, labels, self.random_state)
        weights = sample_weights(self.imbalance, labels)
        if self.name in CLASSICAL:
            self.model_ = self._fit_classical(features, labels, weights)
        else:
            options = {"random_state": self.random_state, **(self.options or {})}
            if self.name == "catboost" and self.device == "cuda":
                options["task_type"] = "GPU"
            self.model_ = boosters.TRAINERS[self.name](features, labels, weights, options)
        return self

    def decision_function(self, features: Floats) -> Floats:
        if self.name not in CLASSICAL:
            return boosters.log_odds(self.name, self.model_, features)
        if hasattr(self.model_, "decision_function"):
            return self.model_.decision_function(features)
        # Pure leaves give 0 and 1, and a score must be finite.
        negative, positive = np.log(self.model_.predict_proba(features).astype(float) + 1e-300).T
        return positive - negative

    def importances(self) -> Floats:
        """CatBoost's share of prediction change for each feature, in percent."""
        return boosters.load(self.name, self.model_).get_feature_importance()

    def _fit_classical(self, features: Floats, labels: Labels, weights: Floats) -> Any:
        target, scaler, defaults = CLASSICAL[self.name]
        model = resolve_name(target)(**{**defaults, **(self.options or {})})
        if "random_state" in model.get_params():
            model.set_params(random_state=self.random_state)
        pipeline = make_pipeline(scaler and scaler(), model)
        if has_fit_parameter(model, "sample_weight"):
            step = pipeline.steps[-1][0]
            return pipeline.fit(features, labels, **{f"{step}__sample_weight": weights})
        if self.imbalance_ == "weights":
            self.imbalance_ = "none"
        return pipeline.fit(features, labels)
