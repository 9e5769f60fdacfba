"""A fitted predictor, with what held-out data say about its scores."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bench.errors import InputError
from bench.sites.calibration import Calibration
from bench.sites.provenance import Provenance
from bench.text import listing
from predictors.context import LEVELS, InContext
from predictors.sequences import UNKNOWN, Codes, Windows, centre

DEFAULT_SPECIFICITY = 0.9
LEAST_AUC = 0.65  # matched; below it a scan would mostly report noise
DECIMALS = 6
SHORTEST_PADDED = 41  # nt

WITH_CONTEXT = {
    "exons": "With the exons known",
    "mrna": "On whole mRNAs, without knowing where their exons lie",
    "none": "From the sequence around a site alone",
}
REGION_NAMES = {"5utr": "the 5' UTR", "cds": "the coding region", "3utr": "the 3' UTR"}
MEASURED_ON = {
    "transcripts": "These figures come from whole transcripts that were held out of training.",
    "annotated transcripts": "These figures come from whole transcripts that were held out of "
    "training, with their annotated coding regions. A scan without annotation must guess those, "
    "and may do worse.",
    "windows": "These figures come from windows that were held out of training, and not from "
    "whole transcripts, where the model may do worse.",
}
MANY_FALSE = (
    "On a transcript, non-sites far outnumber sites, so many calls will be false. Treat a call as "
    "a reason for an experiment."
)
TOO_WEAK = f"With a matched AUC below {LEAST_AUC}, the model's calls are little better than chance."


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    estimator: Any
    provenance: Provenance
    length: int  # of its windows
    motifs: tuple[str, ...]  # the central 5-mers that it scans: both training classes had them
    centres: str  # the bases at its sites: A for m6A
    calibrations: Mapping[str, Calibration]  # by level of context, from the poorest

    def __repr__(self) -> str:
        return f"<Model: {self.name}>"

    @property
    def name(self) -> str:
        return f"{self.provenance.label} trained on {self.provenance.dataset}"

    @property
    def organism(self) -> str:
        return self.provenance.organism

    @property
    def levels(self) -> tuple[str, ...]:
        return tuple(self.calibrations)

    @property
    def can_scan(self) -> bool:
        return any((one.matched_auc or 0) >= LEAST_AUC for one in self.calibrations.values())

    @property
    def shortest(self) -> int:
        """The shortest window that it takes. Ours learn from fragments where they use context."""
        pads = len(self.levels) > 1 and self.provenance.predictor
        return min(self.length, SHORTEST_PADDED) if pads else self.length

    def resized(self, codes: Codes) -> Codes:
        """Cropped to its length, or padded with unknown bases, as a scan pads a fragment."""
        missing = max(self.length - codes.shape[1], 0) // 2
        padded = np.pad(codes, ((0, 0), (missing, missing)), constant_values=UNKNOWN)
        return centre(padded, self.length)

    def threshold(self, specificity: float = DEFAULT_SPECIFICITY, level: str = "none") -> float:
        """A site is called if its score is above this."""
        return self.calibrations[level].threshold(as_share(specificity))

    def judge(
        self,
        windows: Windows,
        specificity: float = DEFAULT_SPECIFICITY,
        context: pd.DataFrame | None = None,
    ) -> pd.DataFrame:
        """`score, specificity, call, context` for each window: the rule behind every interface.

        `context` has a row for each window. The richest level that it gives, and that the model
        was trained on, is used and reported.
        """
        sites = InContext.of(windows, context)
        places = np.minimum(sites.levels(), len(self.levels) - 1)
        scores = score(self.estimator, sites.at_level(places))
        reached, calls = np.zeros(len(sites)), np.zeros(len(sites), int)
        for place, (level, calibration) in enumerate(self.calibrations.items()):
            rows = places == place
            reached[rows] = calibration.specificity(scores[rows])
            calls[rows] = scores[rows] > self.threshold(specificity, level)
        used = np.array(list(LEVELS), object)[places]
        return pd.DataFrame(
            {"score": scores, "specificity": reached, "call": calls, "context": used}
        )

    def describe(
        self, specificity: float = DEFAULT_SPECIFICITY, contexts: Collection[str] | None = None
    ) -> str:
        """In plain words: what the model is, and how well it does at these levels of context."""
        share = as_share(specificity)
        levels = [level for level in reversed(self.levels) if contexts is None or level in contexts]
        sentences = [self._introduction()]
        sentences += [self._figures(level, share) for level in levels]
        bases = {self.calibrations[level].basis for level in levels}
        sentences += [MEASURED_ON[basis] for basis in reversed(MEASURED_ON) if basis in bases][:1]
        sentences.append(MANY_FALSE if self.can_scan else TOO_WEAK)
        return "\n".join(sentences)

    def _introduction(self) -> str:
        subject = f"This model is for {self.organism} RNA. It" if self.organism else "The model"
        simulated = " (simulated)" if self.provenance.simulated else ""
        return (
            f"{subject} is the predictor {self.provenance.label}, trained on the dataset "
            f"{self.provenance.dataset}{simulated}. Its candidates are the centres of "
            f"{len(self.motifs)} five-letter words (5-mers), and it scores each from a window of "
            f"{self.length} nt."
        )

    def _figures(self, level: str, share: float) -> str:
        calibration = self.calibrations[level]
        regions = [REGION_NAMES[name] for name in calibration.regions]
        where = f" in {'each of ' * (len(regions) > 1)}{listing(regions)}" if regions else ""
        matched = "unknown" if calibration.matched_auc is None else f"{calibration.matched_auc:.3f}"
        return (
            f"{WITH_CONTEXT[level]}, it finds {calibration.sensitivity(share):.1%} of the known "
            f"sites (sensitivity) and leaves at least {100 * share:g}% of the other candidates "
            f"uncalled{where} (specificity). It has matched AUC {matched}, where 0.5 is chance."
        )


def score(estimator: Any, sites: InContext) -> NDArray[np.float64]:
    """Rounded, so that the last digits, which vary between machines, decide no call."""
    if not len(sites):
        return np.empty(0)
    return estimator.predict_proba(seen_by(estimator, sites))[:, 1].round(DECIMALS)


def seen_by(estimator: Any, sites: InContext) -> Any:
    return sites if getattr(estimator, "uses_context", False) else sites.codes


def as_share(specificity: float) -> float:
    """0.9 from 0.9 or from 90."""
    if not (0 <= specificity <= 1 or 50 <= specificity <= 100):
        raise InputError(
            "The specificity is a share such as 0.9, or a percentage from 50 to 100. It cannot be "
            f"{specificity:g}."
        )
    return round(specificity / 100, 10) if specificity > 1 else specificity
