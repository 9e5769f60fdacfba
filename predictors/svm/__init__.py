"""Kernels, the one tuned SVM that all methods share, and its fast jackknife."""
