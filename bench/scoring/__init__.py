"""Metrics, intervals and comparisons: plain functions of scores."""
