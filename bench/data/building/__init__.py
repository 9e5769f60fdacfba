"""Datasets from site lists: read a list, place it on transcripts, and choose the negatives."""
