"""What a score means: the share of held-out non-sites below it, and of sites above it."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bench.reference.sites import MRNA_REGIONS

STEPS = 10_000  # a specificity has four decimals
LEAST_IN_REGION = 100  # non-sites; the top tenth of fewer would be mostly chance

# What was held out: every candidate of whole transcripts, exactly as a scan sees them; the same,
# but with annotated codons where a scan would take the longest ORF's; or a selection of windows.
Basis = Literal["transcripts", "annotated transcripts", "windows"]


@dataclass(frozen=True, eq=False)
class Calibration:
    """For one level of context. A score above ``cuts[k - 1]`` has the specificity k / STEPS."""

    cuts: list[float]  # ascending
    found: list[int]  # the sites that score above each cut
    sites: int
    non_sites: int
    regions: list[str]  # the specificity holds in each of these, and over all candidates
    basis: Basis
    auc: float | None
    matched_auc: float | None

    @classmethod
    def of(
        cls,
        scores: ArrayLike,
        labels: ArrayLike,
        regions: ArrayLike | None = None,
        basis: Basis = "windows",
        auc: float | None = None,
        matched_auc: float | None = None,
    ) -> Self:
        """From held-out candidates. The lowest of the regions' specificities is the highest cut."""
        scores, is_site = np.asarray(scores, float), np.asarray(labels) == 1
        in_region = {
            name: scores[~is_site & (np.asarray(regions) == name)] for name in MRNA_REGIONS
        }
        measured = {name: some for name, some in in_region.items() if len(some) >= LEAST_IN_REGION}
        cuts = np.max([_cuts(some) for some in (scores[~is_site], *measured.values())], axis=0)
        sites = np.sort(scores[is_site])
        found = len(sites) - np.searchsorted(sites, cuts, "right")
        counts = len(sites), len(scores) - len(sites)
        return cls(cuts.tolist(), found.tolist(), *counts, list(measured), basis, auc, matched_auc)

    def specificity(self, scores: ArrayLike) -> NDArray[np.float64]:
        """Rounded down, so that a site never shows a specificity without reaching it."""
        return np.searchsorted(self.cuts, scores, "left") / STEPS

    def threshold(self, specificity: float) -> float:
        """The score above which that specificity is reached."""
        step = _step(specificity)
        return self.cuts[step - 1] if step else -np.inf

    def sensitivity(self, specificity: float) -> float:
        step = _step(specificity)
        return self.found[step - 1] / self.sites if step else 1.0


def _cuts(non_sites: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each step, the lowest score that has that share of the non-sites at or below it."""
    needed = -(-np.arange(1, STEPS + 1) * len(non_sites) // STEPS)  # rounded up
    return np.sort(non_sites)[needed - 1]


def _step(specificity: float) -> int:
    return int(np.ceil(round(specificity * STEPS, 6)))  # 0.07 * 10000 is 700.0000000000001
