"""Encoders: scikit-learn transformers from windows to named features, one family a file."""
