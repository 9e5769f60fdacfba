"""What Mosaic's network sees: a site's place on the transcript, its centre, and words by zone."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from predictors.base import Floats
from predictors.context import CONTEXT_COLUMNS, InContext
from predictors.sequences import DRACH, Codes, centre, encode, words

WORD_LENGTH = 5
WORDS = 4**WORD_LENGTH  # also the number of a word with an unknown base
ZONE_STARTS = (3, 10, 30, 100)  # in nt from the site, on each side
CENTRAL_WIDTH = 11
REACHES = (30, 100, 300)  # in nt: the distances at which a landmark counts as half near
DRACH_WORDS = words(encode(DRACH), range(WORD_LENGTH)).ravel()


class Surroundings(NamedTuple):
    zones: csr_array  # (windows * zones, WORDS + 1): how often each word occurs in each zone
    centre: Floats  # (windows, features): the central bases and the DRACH motif, one-hot
    place: Floats  # (windows, features): the context

    @classmethod
    def of(cls, windows: InContext) -> "Surroundings":
        numbers = words(windows.codes, range(WORD_LENGTH))
        return cls(_zones(numbers), _centre(windows.codes, centre(numbers, 1)), _place(windows))


def _zones(numbers: Codes) -> csr_array:
    """Counts over the root of the zone's width, so that all zones vary about equally by chance."""
    windows, width = numbers.shape
    middle = width // 2
    starts = np.array([start for start in ZONE_STARTS if start <= (width - 1) // 2], int)
    edges = np.r_[0, middle + 1 - starts[::-1], middle + starts, width]
    widths = np.diff(edges)
    weights = np.repeat(widths**-0.5, widths).astype(np.float32)
    row_starts = np.r_[0, np.tile(widths, windows).cumsum()].astype(np.int32)
    return csr_array(
        (np.tile(weights, windows), numbers.astype(np.int32).ravel(), row_starts),
        shape=(windows * len(widths), WORDS + 1),
    )


def _centre(codes: Codes, motifs: Codes) -> Floats:
    bases = centre(codes, min(CENTRAL_WIDTH, codes.shape[1]))
    return np.hstack(
        [*(bases == base for base in range(4)), motifs == DRACH_WORDS], dtype=np.float32
    )


def _place(windows: InContext) -> Floats:
    """Each distance on a logarithmic scale and as nearness. What is unknown is 0, and flagged."""
    to_5prime, to_3prime, from_start, from_stop, previous, following, exon, first, last = (
        windows.column(name) for name in CONTEXT_COLUMNS
    )
    length = to_5prime + to_3prime + 1
    coding_length, utr3_length = from_start - from_stop, to_3prime + from_stop
    junction = np.fmin(previous, following)
    unsigned = [to_5prime, to_3prime, previous, following, junction]
    unsigned += [exon, length, coding_length, utr3_length]
    signed = [from_start, from_stop, from_stop - previous]  # the last is the exon's start
    distances = np.array(unsigned + signed)
    logarithms = np.arcsinh(distances / 30) / 2
    logarithms[: len(unsigned)] -= 1.5  # a typical distance is then near 0, as an unknown one is
    features = np.vstack(
        [
            logarithms,
            *(2 / (1 + (distances / reach) ** 2) for reach in REACHES),
            np.sign(signed),
            [to_5prime / length, first, last],
            np.isnan([to_5prime, from_stop, exon]),
        ]
    )
    return np.where(np.isnan(features), np.float32(0), features).T
