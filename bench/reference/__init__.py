"""Transcripts, their exons and coding regions, coordinates, and the context of a site.

Every position in this package, on a transcript or on the genome, counts from 0, and a range
leaves its end out.
"""

from bench.reference.account import Account
from bench.reference.letters import reverse_complement
from bench.reference.names import Chromosomes, TranscriptNames
from bench.reference.placement import Placement
from bench.reference.records import GenomeAsTranscripts, NotASequence
from bench.reference.reference import Reference
from bench.reference.sites import Sites
from bench.reference.transcript import Transcript, batches, one_per_gene

__all__ = [
    "Account",
    "Chromosomes",
    "GenomeAsTranscripts",
    "NotASequence",
    "Placement",
    "Reference",
    "Sites",
    "Transcript",
    "TranscriptNames",
    "batches",
    "one_per_gene",
    "reverse_complement",
]
