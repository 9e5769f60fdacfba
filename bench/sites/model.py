"""A fitted predictor, with what held-out folds say about its scores."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from bench.data.dataset import Dataset
from bench.errors import InputError
from bench.running.entrants import Entrant
from bench.scoring.statistics import auc
from predictors.sequences import Windows

DEFAULT_SPECIFICITY = 0.9
LEAST_AUC = 0.65  # motif-matched; below it a scan would mostly report noise
DECIMALS = 6


@dataclass(frozen=True)
class Calibration:
    """Scores of held-out training windows, on the central 5-mers that both classes have."""

    motifs: list[str]
    matched_auc: float | None
    positives: list[float]
    negatives: list[float]  # ascending

    @classmethod
    def of(cls, held_out: pd.DataFrame) -> Self:
        in_both = held_out.groupby("motif")["label"].transform("nunique") == 2
        shared = held_out[in_both & ~held_out["motif"].str.contains("N")]
        # With no such 5-mer a scan refuses, but `predict` still needs a threshold.
        kept = shared if len(shared) else held_out
        matched = auc(kept["label"], kept["score"], kept["fold"], kept["motif"].to_numpy(str)).value
        scores = kept["score"].round(DECIMALS)
        return cls(
            sorted(set(shared["motif"])),
            None if np.isnan(matched) else matched,
            sorted(scores[kept["label"] == 1]),
            sorted(scores[kept["label"] == 0]),
        )

    def specificity(self, scores: Any) -> Any:
        """The share of held-out non-sites that score lower."""
        return np.searchsorted(self.negatives, scores, "left") / len(self.negatives)

    def sensitivity(self, specificity: float) -> float:
        return float(np.mean(self.specificity(self.positives) >= specificity))


@dataclass(frozen=True, eq=False)
class Model:
    entrant: Entrant
    training: Dataset
    estimator: Any
    calibration: Calibration

    @property
    def length(self) -> int:
        return self.training.length

    @property
    def can_scan(self) -> bool:
        return (self.calibration.matched_auc or 0) >= LEAST_AUC

    def judge(self, windows: Windows, specificity: float = DEFAULT_SPECIFICITY) -> pd.DataFrame:
        """`score, specificity, call` for each window: the one rule behind every interface."""
        scores = self.estimator.predict_proba(windows)[:, 1].round(DECIMALS)
        reached = self.calibration.specificity(scores)
        calls = (reached >= as_share(specificity)).astype(int)
        # Rounded down, so that a site never shows the threshold without reaching it.
        shown = np.floor(reached * 1e4 + 1e-9) / 1e4
        return pd.DataFrame({"score": scores, "specificity": shown, "call": calls})

    def describe(self, specificity: float = DEFAULT_SPECIFICITY) -> str:
        calibration, share = self.calibration, as_share(specificity)
        matched = "unknown" if calibration.matched_auc is None else f"{calibration.matched_auc:.3f}"
        return (
            f"{self.entrant.label} trained on {self.training.name}"
            f"{' (simulated)' if self.training.simulated else ''}, {self.length}-nt windows. "
            f"Held out, on the {len(calibration.motifs)} central 5-mers that it scans: "
            f"motif-matched AUC {matched}, and sensitivity {calibration.sensitivity(share):.1%} "
            f"at {100 * share:g}% specificity."
        )


def as_share(specificity: float) -> float:
    """0.9 from 0.9 or from 90."""
    if not (0 <= specificity <= 1 or 50 <= specificity <= 100):
        raise InputError(
            f"specificity is a share such as 0.9 or a percentage such as 90, not {specificity:g}"
        )
    return specificity / 100 if specificity > 1 else specificity
