"""Readers of users' files. Every refusal names the file, the record and the cause."""

from bench.data.readers.label_words import label_values
from bench.data.readers.tables import read_table
from bench.data.readers.windows import Reading, distinct, read_labelled, read_pair, read_windows

__all__ = [
    "Reading",
    "distinct",
    "label_values",
    "read_labelled",
    "read_pair",
    "read_table",
    "read_windows",
]
