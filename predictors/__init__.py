"""m6A site predictors as scikit-learn estimators over raw sequences."""

from predictors.registry import REGISTRY, create

__all__ = ["REGISTRY", "create"]
