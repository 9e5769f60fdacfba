"""All that a model file may hold, beyond the arrays and scikit-learn estimators that skops trusts."""

ALLOWED_TYPES = frozenset({})
