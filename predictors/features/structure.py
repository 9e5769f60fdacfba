"""The minimum-free-energy fold of each window, by ViennaRNA (the extra `structure`)."""

from importlib.util import find_spec
from itertools import product

import numpy as np

from predictors.base import Floats
from predictors.features.base import Encoder
from predictors.features.spectrum import frequencies
from predictors.sequences import BASES, UNKNOWN, Codes, decode, tally, word_names


class Triplets(Encoder):
    """Frequency of each base with the pairing of it and its neighbours (Xue et al. 2005): 32."""

    def _encode(self, codes: Codes) -> Floats:
        return _fold(codes)[0]

    def _names(self) -> list[str]:
        return [f"triplet {''.join(parts)}" for parts in product(BASES, ".(", ".(", ".(")]


class Structure(Triplets):
    """64 trinucleotide frequencies, the 32 triplets, the free energy and that per base: 98."""

    def _encode(self, codes: Codes) -> Floats:
        triplets, energies = _fold(codes)
        trinucleotides = frequencies(codes, range(3))
        return np.column_stack([trinucleotides, triplets, energies, energies / self.length_])

    def _names(self) -> list[str]:
        trinucleotides = [f"frequency {word}" for word in word_names(3)]
        return [*trinucleotides, *super()._names(), "free energy", "free energy per base"]


def _fold(codes: Codes) -> tuple[Floats, Floats]:
    """The triplet frequencies, and the free energies in kcal/mol."""
    if find_spec("RNA") is None:
        raise ImportError('folding needs ViennaRNA: pip install ".[structure]"')
    import RNA

    folds, energies = zip(*map(RNA.fold, decode(codes)), strict=True)
    paired = np.array([list(fold) for fold in folds]) != "."
    middle = codes[:, 1:-1]
    triplets = 8 * middle + 4 * paired[:, :-2] + 2 * paired[:, 1:-1] + paired[:, 2:]
    triplets[middle == UNKNOWN] = 32
    return tally(triplets, 32) / triplets.shape[1], np.array(energies)
