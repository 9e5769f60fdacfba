"""Sequences as one uint8 matrix, and the k-mer arithmetic that encoders share."""

from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

BASES = "ACGU"
UNKNOWN = 4
INVALID = 255
AMBIGUOUS = "NRYSWKMBDHV-"
# The 18 central 5-mers at which most m6A lies. The methylated A is the third base.
DRACH = tuple(map("".join, product("AGU", "AG", "A", "C", "ACU")))

Codes = NDArray[np.uint8]  # (windows, length): A 0, C 1, G 2, U 3, UNKNOWN 4
Windows = Iterable[str] | Codes

CODE_OF_BYTE = np.full(256, INVALID, np.uint8)
for _code, _letters in enumerate(["A", "C", "G", "UT", AMBIGUOUS]):
    CODE_OF_BYTE[list((_letters + _letters.lower()).encode())] = _code


def encode(windows: Windows) -> Codes:
    """Equally long sequences as an (n, length) matrix. A matrix passes through."""
    if isinstance(windows, np.ndarray) and windows.dtype == np.uint8 and windows.ndim == 2:
        return windows
    if isinstance(windows, str) or getattr(windows, "ndim", 1) != 1:
        raise ValueError("expected a list, array or Series of sequences")
    strings = list(windows)
    if not strings:
        raise ValueError("no sequences given")
    lengths = set(map(len, strings))
    if len(lengths) > 1:
        raise ValueError(f"windows differ in length: {min(lengths)} to {max(lengths)} nt")
    raw = np.frombuffer("".join(strings).encode("ascii", "replace"), np.uint8)
    codes = CODE_OF_BYTE[raw].reshape(len(strings), -1)
    if codes.max(initial=0) == INVALID:
        row, column = np.argwhere(codes == INVALID)[0]
        raise ValueError(f"window {row + 1} holds {strings[row][column]!r}, which is not a base")
    return codes


def decode(codes: Codes) -> list[str]:
    letters = np.frombuffer(f"{BASES}N".encode(), np.uint8)[codes]
    return [row.tobytes().decode() for row in letters]


def centre(codes: Codes, width: int) -> Codes:
    """The central `width` columns."""
    start = (codes.shape[1] - width) // 2
    return codes[:, start : start + width]


def words(codes: Codes, offsets: Sequence[int]) -> NDArray[np.unsignedinteger]:
    """Number the word that `offsets` pick at each position: (n, length - max(offsets)).

    ``range(k)`` picks k-mers and ``(0, 3)`` pairs with a gap of two. Words are numbered
    alphabetically; one with an unknown base gets the number after the last, 4 ** k.
    """
    width = max(codes.shape[1] - max(offsets), 0)
    unknown_word = 4 ** len(offsets)
    numbers = np.zeros((len(codes), width), np.min_scalar_type(unknown_word))
    unknown = np.zeros(numbers.shape, bool)
    for offset in offsets:
        bases = codes[:, offset : offset + width]
        numbers *= 4
        numbers += bases
        unknown |= bases == UNKNOWN
    numbers[unknown] = unknown_word
    return numbers


def word_names(k: int, gap: int = 0) -> list[str]:
    """The words in the order that `words` numbers them; a dot stands for a gap position."""
    return [("." * gap).join(letters) for letters in product(BASES, repeat=k)]


def tally(numbers: NDArray[np.integer], size: int) -> NDArray[np.int64]:
    """How often each row holds 0 .. size - 1: (rows, size). The unknown word is not counted."""
    shifted = numbers + np.arange(len(numbers))[:, None] * (size + 1)
    counts = np.bincount(shifted.ravel(), minlength=len(numbers) * (size + 1))
    return counts.reshape(-1, size + 1)[:, :size]


def central_motifs(codes: Codes) -> list[str]:
    """Each window's central 5-mer."""
    return decode(centre(codes, 5))
