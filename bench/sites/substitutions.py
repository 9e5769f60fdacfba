"""The substitution map: how a score changes when each base of a window is replaced in turn."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from predictors.sequences import BASES, UNKNOWN, Codes, Windows, encode
from predictors.threads import blocks

Scorer = Callable[[Codes, pd.DataFrame | None], ArrayLike]  # windows and their context
BASES_AT_A_TIME = 4_000_000


def substitution_map(
    score: Scorer, windows: Windows, context: pd.DataFrame | None = None
) -> NDArray[np.floating]:
    """The change in score for each window, new base (A, C, G, U) and position: (n, 4, length).

    It is 0 for a position's own base, and NaN where that base is unknown. A changed window
    keeps its row of `context`.
    """
    codes = encode(windows)

    def scores(changed: Codes, rows: NDArray[np.integer]) -> NDArray[np.floating]:
        own_context = None if context is None else context.iloc[rows].reset_index(drop=True)
        return np.asarray(score(changed, own_context), float)

    before = scores(codes, np.arange(len(codes)))
    is_own = codes[:, None, :] == np.arange(len(BASES))[:, None]
    changes = np.where(is_own, 0.0, np.nan)
    substitutions = np.argwhere(~is_own & (codes != UNKNOWN)[:, None, :])
    for block in blocks(len(substitutions), BASES_AT_A_TIME // codes.shape[1]):
        window, base, position = substitutions[block].T
        changed = codes[window]
        changed[np.arange(len(changed)), position] = base
        changes[window, base, position] = scores(changed, window) - before[window]
    return changes
