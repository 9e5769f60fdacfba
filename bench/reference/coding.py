"""Reading frames, and what a bare sequence says about being a whole mRNA."""

import numpy as np

from predictors.sequences import CODE_OF_BYTE, encode, words

START_CODON = "AUG"
RARE_START_CODONS = ("CUG", "GUG", "UUG", "ACG", "AUU", "AUA", "AUC")  # MYC begins with CUG
STOP_CODONS = ("UAA", "UAG", "UGA")

SHORTEST_TAIL = 10
# docs/references.md says how these were chosen, and how often they mislead.
SHORTEST_ORF = 300
SHORTEST_3UTR = 30
LONGEST_5UTR = 1_500

_START, *_STOPS = words(encode([START_CODON, *STOP_CODONS]), range(3))[:, 0]


def without_tail(rna: str) -> str:
    """Less its poly(A) tail."""
    body = rna.rstrip("A")
    return body if len(rna) - len(body) >= SHORTEST_TAIL else rna


def is_open(rna: str, start: int, end: int) -> bool:
    """Whether no stop codon in the frame of `start` begins before `end`."""
    return not any(rna.startswith(STOP_CODONS, first) for first in range(start, end, 3))


def longest_orf(rna: str) -> tuple[int, int] | None:
    """The first bases of the start and stop codons of the longest open reading frame (ORF).

    An ORF that runs off the sequence has its stop at the end, where no whole codon is left.
    """
    codes = CODE_OF_BYTE[np.frombuffer(rna.encode(), np.uint8)]
    codons = words(codes[None], range(3))[0]
    starts = np.flatnonzero(codons == _START)
    if not len(starts):
        return None
    stops = np.flatnonzero((codons == _STOPS[0]) | (codons == _STOPS[1]) | (codons == _STOPS[2]))
    stops = np.append(stops, len(codons) + np.arange(3))
    # Laying the three frames end to end lets one search find each start's stop.
    span = len(rna) + 3
    stops_by_frame = np.sort(stops % 3 * span + stops)
    ends = stops_by_frame[np.searchsorted(stops_by_frame, starts % 3 * span + starts)] % span
    best = np.argmax(ends - starts)
    return int(starts[best]), int(ends[best])


def orf_of_whole_mrna(rna: str) -> tuple[int, int] | None:
    """The longest ORF, if `rna` looks like a whole mRNA."""
    orf = longest_orf(rna) if len(rna) >= SHORTEST_ORF else None
    if orf is None:
        return None
    start, stop = orf
    is_whole = (
        start <= LONGEST_5UTR
        and stop - start >= SHORTEST_ORF
        and len(rna) - (stop + 3) >= SHORTEST_3UTR
    )
    return orf if is_whole else None
