"""Where a model came from, and enough of a trace of its training data to recognise them."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np

from predictors.sequences import BASES, Codes

HASH_BYTES = 5  # chance matches are rare, yet countless windows share each hash
MOST_HASHES = 100_000  # a larger dataset with genes is recognised by those alone
ORGANISMS = {
    "Arabidopsis thaliana": "Arabidopsis",
    "Homo sapiens": "human",
    "Mus musculus": "mouse",
    "Rattus norvegicus": "rat",
    "Saccharomyces cerevisiae": "yeast",
}


@dataclass(frozen=True, eq=False)
class Provenance:
    predictor: str  # its name in the registry; empty for a user's estimator
    label: str  # its name, with the settings that the user chose
    dataset: str
    organism: str  # empty where it is unknown
    credit: str
    simulated: bool
    windows: int  # how many it was trained on
    genes: list[str]
    window_hashes: list[int]  # ascending, so their order says nothing of the labels
    versions: dict[str, str]  # of the libraries that fitted it


def window_hashes(codes: Codes) -> list[int]:
    rows = np.ascontiguousarray(codes)
    return [int.from_bytes(blake2b(row, digest_size=HASH_BYTES).digest()) for row in rows]


def organism_of(dataset: str) -> str:
    """The everyday name of a built-in dataset's organism. A user's data do not name theirs."""
    from bench.data.cards import card_names, read_card

    species = read_card(dataset).species if dataset in card_names() else ""
    return ORGANISMS.get(species, species)


def centre_bases(codes: Codes, motifs: Iterable[str]) -> str:
    """The bases that a model is about: the windows' usual centre, and those of its 5-mers."""
    counts = np.bincount(codes[:, codes.shape[1] // 2], minlength=len(BASES))[: len(BASES)]
    return "".join(sorted({BASES[counts.argmax()], *(motif[2] for motif in motifs)}))
