"""Readers of users' files. Every refusal names the file, the record and the cause."""

from bench.data.readers.tables import read_table
from bench.data.readers.windows import read_labelled, read_windows

__all__ = ["read_labelled", "read_table", "read_windows"]
