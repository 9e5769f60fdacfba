"""Fitting and scoring: entrants, tasks, workers and the store."""
