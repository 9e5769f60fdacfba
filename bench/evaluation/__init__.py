"""Protocols, the runner, the result store, metrics, statistics and the audit."""
