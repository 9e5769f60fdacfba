"""Context: what a window cannot show about its site's place on the transcript.

An estimator with `uses_context = True` gets a DataFrame of `sequence` and these columns, which
count nucleotides of the spliced transcript. What is unknown is NaN.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from predictors.sequences import Codes, encode

# Known for a whole mRNA. The codon distances are negative upstream of the codon's first base.
CODON_COLUMNS = ("from_start_codon", "from_stop_codon")
MRNA_COLUMNS = ("to_5prime_end", "to_3prime_end", *CODON_COLUMNS)
# Known for a placed transcript. The first exon has no previous junction, nor the last a next one.
EXON_COLUMNS = (
    "to_previous_junction",
    "to_next_junction",
    "exon_length",
    "is_first_exon",
    "is_last_exon",
)
CONTEXT_COLUMNS = (*MRNA_COLUMNS, *EXON_COLUMNS)

# How much is known, from the poorest level to the richest.
LEVELS = {"none": (), "mrna": MRNA_COLUMNS, "exons": CONTEXT_COLUMNS}


@dataclass(frozen=True, eq=False)
class InContext:
    """Windows as codes, each with its row of context. Our predictors take it for the DataFrame."""

    codes: Codes
    context: NDArray[np.float32]  # (windows, CONTEXT_COLUMNS)

    @classmethod
    def of(cls, windows: Any, context: Any = None) -> "InContext":
        """From a DataFrame as above, or from sequences or codes and a DataFrame of their context.

        Absent columns are unknown. No other column is read, so an outcome cannot slip in.
        """
        if isinstance(windows, cls):
            return windows
        if "sequence" in getattr(windows, "columns", ()):
            windows, context = windows["sequence"], windows
        codes = encode(windows)
        values = np.full((len(codes), len(CONTEXT_COLUMNS)), np.nan, np.float32)
        if context is not None:
            if len(context) != len(codes):
                raise ValueError(f"{len(codes)} windows, but {len(context)} rows of context")
            for place, name in enumerate(CONTEXT_COLUMNS):
                if name in context.columns:
                    values[:, place] = context[name].to_numpy(np.float32, na_value=np.nan)
            if np.isinf(values).any():
                raise ValueError("the context holds an infinite value; what is unknown is NaN")
        return cls(codes, values)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Any) -> "InContext":
        return InContext(self.codes[rows], self.context[rows])

    def column(self, name: str) -> NDArray[np.float32]:
        return self.context[:, CONTEXT_COLUMNS.index(name)]

    def levels(self) -> NDArray[np.integer]:
        """How much is known of each window, as a place in LEVELS."""
        known = ~np.isnan(self.context)
        return np.where(known[:, len(MRNA_COLUMNS) :].any(axis=1), 2, known.any(axis=1))

    def at_level(self, level: str | NDArray[np.integer]) -> "InContext":
        """With all that is richer than `level` hidden: a name, or each row's place in LEVELS."""
        places = list(LEVELS).index(level) if isinstance(level, str) else level
        shown = np.array([np.isin(CONTEXT_COLUMNS, columns) for columns in LEVELS.values()])
        return InContext(self.codes, np.where(shown[places], self.context, np.float32("nan")))
