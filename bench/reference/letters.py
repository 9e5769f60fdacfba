"""Which letters a sequence may hold."""

import re

from predictors.sequences import AMBIGUOUS

SHORTEST, LONGEST = 11, 1001  # of a window

_LETTERS = f"ACGUT{AMBIGUOUS}"
_EITHER_CASE = _LETTERS + _LETTERS.lower()
_NOT_A_BASE = re.compile(f"[^{re.escape(_EITHER_CASE)}]")
_AS_RNA = str.maketrans(_EITHER_CASE, ("ACGUU" + "N" * len(AMBIGUOUS)) * 2)
_COMPLEMENT = str.maketrans("ACGU", "UGCA")
_PLAIN_BASES = re.compile("[ACGTUN-]", re.IGNORECASE)
_PROTEIN = re.compile(r"(?=.*[EFILPQ])[A-Z*]{11,}")


def foreign_letter(sequence: str) -> str | None:
    """Why `sequence` is not RNA or DNA, if it is not."""
    if not sequence.encode().translate(None, _EITHER_CASE.encode()):  # far faster than the search
        return None
    found = next(_NOT_A_BASE.finditer(sequence))
    hint = " (is this protein?)" if _PROTEIN.fullmatch(sequence) else ""
    return f"holds {found[0]!r} at position {found.start() + 1}, which is not a base{hint}"


def as_rna(sequence: str) -> str:
    """Upper case, with U for T, and N for every unknown base."""
    return sequence.translate(_AS_RNA)


def reverse_complement(rna: str) -> str:
    return rna.translate(_COMPLEMENT)[::-1]


def resembles_sequence(text: str) -> bool:
    """Whether `text` is meant as a sequence, valid or not, rather than as a name or a title."""
    if len(text) < SHORTEST or not text.strip("- "):
        return False
    return len(_PLAIN_BASES.findall(text[:100])) >= 0.75 * len(text[:100])
