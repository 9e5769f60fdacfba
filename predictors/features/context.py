"""A site's surroundings at several scales, as features for trees."""

import numpy as np
from scipy.special import softmax

from predictors.base import Floats
from predictors.features.base import BLOCK, Encoder
from predictors.features.columns import as_columns, look_up, shares, word_places
from predictors.sequences import BASES, Codes, Windows, centre, word_names
from predictors.threads import blocks, in_threads

CENTRAL_WIDTH = 21
SIDES = {"both sides": 0, "upstream": -1, "downstream": 1}
# k, the side, and the distance in nt over which a word's weight falls by a factor of e.
COMPOSITIONS = (
    *((k, "both sides", np.inf) for k in (1, 2, 3, 4)),
    *((k, "both sides", 10) for k in (2, 3)),
    *((1, side, reach) for reach in (3, 10, 30) for side in ("upstream", "downstream")),
)
# Coding frames avoid stops and favour a first G. The last entry is for unknown codons.
CODON_EVIDENCE = np.array(
    [0.3 * (codon[0] == "G") - 2 * (codon in ("UAA", "UAG", "UGA")) for codon in word_names(3)]
    + [0]
)


class Context(Encoder):
    """Word frequencies overall, near the centre and in each flank; codons; the central bases.

    Frequencies are taken over the known words, so padding does not dilute them. The codons are
    those of the likely reading frame, which tells coding sequence from untranslated regions.
    """

    def transform(self, X: Windows) -> Floats:
        """(windows, features) in float32 and column by column, which CatBoost reads in place."""
        codes = self._codes(X)
        features = np.empty((len(codes), len(self._names())), np.float32, order="F")

        def fill(rows: slice) -> None:
            features[rows] = self._encode(codes[rows])

        in_threads(fill, blocks(len(codes), BLOCK))
        return features

    def _encode(self, codes: Codes) -> Floats:
        columns = as_columns(codes)
        parts = [_composition(columns, *composition) for composition in COMPOSITIONS]
        parts += [*_reading_frame(columns), central_bases(codes).T]
        return np.vstack(parts, dtype=np.float32).T

    def _names(self) -> list[str]:
        half = min(CENTRAL_WIDTH, self.length_) // 2
        return [
            *(
                f"frequency {word}" + (f", {side}, reach {reach}" if reach < np.inf else "")
                for k, side, reach in COMPOSITIONS
                for word in word_names(k)
            ),
            *(f"evidence for the {rank} frame" for rank in ("worst", "middle", "best")),
            *(f"codon {codon}" for codon in word_names(3)),
            *(f"{base} at {place:+d}" for place in range(-half, half + 1) for base in BASES),
        ]


def central_bases(codes: Codes) -> Floats:
    """The central positions, one-hot: 4 a position. An unknown base is all zeros."""
    columns = as_columns(centre(codes, min(CENTRAL_WIDTH, codes.shape[1])))
    bases = np.arange(4, dtype=np.uint8)[:, None]
    return (columns[:, None] == bases).reshape(-1, len(codes)).T.astype(np.float32)


def _composition(columns: Codes, k: int, side: str, reach: float) -> Floats:
    offsets = np.arange(k)
    places = word_places(len(columns), offsets)
    weights = np.exp(-abs(places) / reach).astype(np.float32)
    if SIDES[side]:
        weights *= np.sign(places) == SIDES[side]
    return shares(columns, offsets, weights[:, None].repeat(columns.shape[1], axis=1))


def _reading_frame(columns: Codes) -> tuple[Floats, Floats]:
    """The three frames' evidence in rising order, and codon frequencies weighted by it."""
    offsets = np.arange(3)
    frames = np.arange(len(columns) - 2) % 3
    evidence = np.array(
        [look_up(columns, offsets, np.outer(frames == f, CODON_EVIDENCE)) for f in range(3)]
    )
    belief = softmax(evidence, axis=0).astype(np.float32)
    ranked = np.sort(evidence, axis=0)
    return ranked - ranked.mean(axis=0), shares(columns, offsets, belief[frames])
