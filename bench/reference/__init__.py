"""Transcripts, their exons and coding regions, coordinates, and the context of a site."""
