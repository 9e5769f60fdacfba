"""RAM-NPPS: nucleotide pair position specificity, then an SVM."""

from collections.abc import Sequence

from predictors.features.propensity import NPPS
from predictors.svm.base import SVMPredictor


class RAMNPPS(SVMPredictor):
    """RAM-NPPS (Xing, Su, Guo and Wei 2017, Scientific Reports 7:46757).

    Parameters
    ----------
    gaps : sequence of int
        The gaps whose NPPS features are joined.
    tune : bool
        Whether C and gamma come from the inner grid search.
    C, gamma : float, and float or "scale"
        The settings without tuning.
    imbalance : {"weights", "none", "undersample", "smote"}
    random_state : int
        Seeds the inner folds and the resampling.

    Examples
    --------
    >>> windows = ["AAAGGACUAAA", "AAUGGACUAAA", "CCCUUACGCCC", "CCGUUACGCCC"]
    >>> RAMNPPS().fit(windows, [1, 1, 0, 0]).predict(windows)
    array([1, 1, 0, 0])
    """

    def __init__(
        self,
        gaps: Sequence[int] = (0, 1, 2, 3, 4, 5, 6),
        tune: bool = True,
        C: float = 1.0,
        gamma: float | str = "scale",
        imbalance: str = "weights",
        random_state: int = 0,
    ) -> None:
        super().__init__(tune, C, gamma, imbalance, random_state)
        self.gaps = gaps

    def _encoder(self) -> NPPS:
        gaps = self.gaps if isinstance(self.gaps, list | tuple | range) else ()
        if not gaps or not all(isinstance(gap, int) and gap >= 0 for gap in gaps):
            raise ValueError(f"gaps is a list of whole numbers from 0, not {self.gaps!r}")
        return NPPS(gaps)
