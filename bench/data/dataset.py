"""A dataset in memory."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bench.files import digest
from predictors.sequences import Codes, central_motifs, encode


@dataclass(frozen=True, eq=False)
class Dataset:
    """Labelled windows of one odd length.

    `windows` has a default index and the columns `id` (unique), `sequence` (over ACGU and N),
    `label` (1 or 0) and `part` ("train" or "test"; all "train" where no split is given).
    """

    name: str
    windows: pd.DataFrame
    credit: str = ""
    simulated: bool = False
    notes: tuple[str, ...] = ()  # what loading did (cropped, dropped); leaderboards repeat them
    defects: tuple[str, ...] = ()  # a sentence for each known defect on the card
    settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by predictor name

    def __len__(self) -> int:
        return len(self.windows)

    @cached_property
    def codes(self) -> Codes:
        return encode(self.windows["sequence"].tolist())

    @cached_property
    def labels(self) -> NDArray[np.int64]:
        return self.windows["label"].to_numpy(np.int64)

    @cached_property
    def is_test(self) -> NDArray[np.bool_]:
        return (self.windows["part"] == "test").to_numpy(bool)

    @cached_property
    def motifs(self) -> NDArray[np.str_]:
        """Each window's central 5-mer."""
        return np.array(central_motifs(self.codes))

    @property
    def length(self) -> int:
        return self.codes.shape[1]

    @cached_property
    def checksum(self) -> str:
        return digest([self.windows[c].tolist() for c in ("id", "sequence", "label", "part")])
