"""RAM-ESVM: the vote of SVMs on PseDNC, on motifs and on gapped k-mers."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.preprocessing import FunctionTransformer

from predictors.base import Floats
from predictors.features.motifs import Motifs
from predictors.features.pseknc import PseKNC
from predictors.imbalance import WEIGHTING_MODES
from predictors.sequences import Codes, Windows
from predictors.svm.base import Freezable, Vote
from predictors.svm.jackknife import FastJackknife
from predictors.svm.machine import GappedKmerSVM, LinearSVM

THERMODYNAMIC = ("Enthalpy(RNA)", "Entropy(RNA)", "Free_energy(RNA)1")


class RAMESVM(Vote, Freezable):
    """RAM-ESVM (Chen, Xing and Zou 2017, Scientific Reports 7:40242).

    The score is the median of the three members' decision values, so its sign is their vote.

    Parameters
    ----------
    min_windows : int
        The training windows that a motif must occur in.
    both_strands : bool
        Whether the gapped k-mer kernel also compares reverse complements.
    tune : bool
        Whether the PseDNC and motif members get the inner grid search.
    pseknc_C, pseknc_gamma, motif_C : float
        Their settings without tuning.
    gkm_C : float
        Never tuned.
    imbalance : {"weights", "none"}
    random_state : int
        Seeds the inner folds.

    Examples
    --------
    >>> windows = ["AAAGGACUAAA", "AAUGGACUAAA", "CCCUUACGCCC", "CCGUUACGCCC"]
    >>> RAMESVM().fit(windows, [1, 1, 0, 0]).predict(windows)
    array([1, 1, 0, 0])
    """

    imbalance_modes = WEIGHTING_MODES

    def __init__(
        self,
        min_windows: int = 5,
        both_strands: bool = True,
        tune: bool = True,
        pseknc_C: float = 1.0,
        pseknc_gamma: float | str = 0.02,
        motif_C: float = 0.1,
        gkm_C: float = 1.0,
        imbalance: str = "weights",
        random_state: int = 0,
    ) -> None:
        self.min_windows = min_windows
        self.both_strands = both_strands
        self.tune = tune
        self.pseknc_C = pseknc_C
        self.pseknc_gamma = pseknc_gamma
        self.motif_C = motif_C
        self.gkm_C = gkm_C
        self.imbalance = imbalance
        self.random_state = random_state

    def _encoder(self) -> Motifs:
        return Motifs(self.min_windows)  # the only one that sees labels

    def _members(self) -> dict[str, Any]:
        motif = SVMMotif(self.min_windows, C=self.motif_C, **self._shared())
        motif._frozen = self._frozen
        return {
            "svm-pseknc": SVMPseKNC(C=self.pseknc_C, gamma=self.pseknc_gamma, **self._shared()),
            "svm-motif": motif,
            "gkm-svm": GkmSVM(self.both_strands, self.tune, self.gkm_C, self.imbalance),
        }

    def _score(self, codes: Codes) -> Floats:
        return np.median(self._member_scores(codes), axis=0)

    def leave_one_out(self, X: Windows, y: ArrayLike) -> Floats:
        """Each window's score from a fit on all the others. Needs ``tune=False``."""
        codes, labels = clone(self)._training_set(X, y)
        return np.median([m.leave_one_out(codes, labels) for m in self._members().values()], axis=0)


class SVMPseKNC(FastJackknife):
    """RAM-ESVM's RBF SVM on standardised PseDNC (λ 6, w 0.9). See `RAMESVM`.

    Examples
    --------
    >>> windows = ["AAAGGACUAAA", "AAUGGACUAAA", "CCCUUACGCCC", "CCGUUACGCCC"]
    >>> SVMPseKNC().fit(windows, [1, 1, 0, 0]).predict(windows)
    array([1, 1, 0, 0])
    """

    def __init__(
        self,
        tune: bool = True,
        C: float = 1.0,
        gamma: float | str = 0.02,
        imbalance: str = "weights",
        random_state: int = 0,
    ) -> None:
        super().__init__(tune, C, gamma, imbalance, random_state)

    def _encoder(self) -> PseKNC:
        return PseKNC(k=2, tiers=6, weight=0.9, properties=THERMODYNAMIC)


class SVMMotif(FastJackknife):
    """RAM-ESVM's linear SVM on substrings that occur in one class only. See `RAMESVM`.

    Examples
    --------
    >>> windows = ["AAAGGACUAAA", "AAUGGACUAAA", "CCCUUACGCCC", "CCGUUACGCCC"]
    >>> SVMMotif(min_windows=2).fit(windows, [1, 1, 0, 0]).predict(windows)
    array([1, 1, 0, 0])
    """

    def __init__(
        self,
        min_windows: int = 5,
        tune: bool = True,
        C: float = 0.1,
        imbalance: str = "weights",
        random_state: int = 0,
    ) -> None:
        self.min_windows = min_windows
        self.tune = tune
        self.C = C
        self.imbalance = imbalance
        self.random_state = random_state

    def _encoder(self) -> Motifs:
        return Motifs(self.min_windows)

    def _machine(self) -> LinearSVM:
        return LinearSVM(C=self.C)

    def details(self) -> dict[str, Any]:
        return super().details() | {"motifs": len(self.encoder_.motifs_)}


class GkmSVM(FastJackknife):
    """RAM-ESVM's gapped k-mer SVM (Ghandi et al. 2014). See `RAMESVM`.

    It keeps its `C`, so `tune` changes nothing.

    Examples
    --------
    >>> windows = ["AAAGGACUAAA", "AAUGGACUAAA", "CCCUUACGCCC", "CCGUUACGCCC"]
    >>> GkmSVM(both_strands=False).fit(windows, [1, 1, 0, 0]).predict(windows)
    array([1, 1, 0, 0])
    """

    imbalance_modes = WEIGHTING_MODES
    random_state = 0  # nothing here is random

    def __init__(
        self,
        both_strands: bool = True,
        tune: bool = True,
        C: float = 1.0,
        imbalance: str = "weights",
    ) -> None:
        self.both_strands = both_strands
        self.tune = tune
        self.C = C
        self.imbalance = imbalance

    def _encoder(self) -> FunctionTransformer:
        return FunctionTransformer()  # the kernel reads the windows themselves

    def _machine(self) -> GappedKmerSVM:
        return GappedKmerSVM(C=self.C, both_strands=self.both_strands)
