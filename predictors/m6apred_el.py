"""M6APred-EL: the majority vote of three SVMs on unscaled features."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression

from predictors.base import Floats, Labels
from predictors.features.base import Encoder
from predictors.features.chemical import NCPND
from predictors.features.dacc import DACC
from predictors.features.propensity import PSKP
from predictors.features.properties import STRUCTURAL
from predictors.imbalance import ALL_MODES
from predictors.sequences import Codes, Windows
from predictors.svm.base import SVMPredictor, Vote
from predictors.svm.machine import RBFSVM

ENERGETIC = ("Enthalpy(RNA)1", "Entropy(RNA)", "Stacking_energy(RNA)", "Free_energy(RNA)")
# The authors' C and gamma for S51.
SETTINGS = {"psnp": (13.03, 0.3232), "dacc": (5.305, 0.03125), "ncp-nd": (0.513, 0.0374)}


class M6APredEL(Vote):
    """M6APred-EL (Wei, Chen and Su 2018, Molecular Therapy Nucleic Acids 12:635).

    `predict` is the members' majority, and `predict_proba` their mean probability, whose logit
    is `decision_function`. As in the authors' program, the two can disagree near the threshold.

    Parameters
    ----------
    tune : bool
        Whether each member's C and gamma come from the inner grid search.
    psnp_C, psnp_gamma, dacc_C, dacc_gamma, ncp_nd_C, ncp_nd_gamma : float or None
        The settings without tuning. None is the authors' value for S51.
    imbalance : {"weights", "none", "undersample", "smote"}
    random_state : int
        Seeds the inner folds and the resampling.

    Examples
    --------
    >>> windows = ["AAAGGACUAAA", "AAUGGACUAAA", "CCCUUACGCCC", "CCGUUACGCCC"]
    >>> M6APredEL().fit(windows, [1, 1, 0, 0]).predict(windows)
    array([1, 1, 0, 0])
    """

    imbalance_modes = ALL_MODES

    def __init__(
        self,
        tune: bool = True,
        psnp_C: float | None = None,
        psnp_gamma: float | None = None,
        dacc_C: float | None = None,
        dacc_gamma: float | None = None,
        ncp_nd_C: float | None = None,
        ncp_nd_gamma: float | None = None,
        imbalance: str = "weights",
        random_state: int = 0,
    ) -> None:
        self.tune = tune
        self.psnp_C, self.psnp_gamma = psnp_C, psnp_gamma
        self.dacc_C, self.dacc_gamma = dacc_C, dacc_gamma
        self.ncp_nd_C, self.ncp_nd_gamma = ncp_nd_C, ncp_nd_gamma
        self.imbalance = imbalance
        self.random_state = random_state

    def _members(self) -> dict[str, SVMPredictor]:
        return {
            "psnp": Member("psnp", C=self.psnp_C, gamma=self.psnp_gamma, **self._shared()),
            "dacc": Member("dacc", C=self.dacc_C, gamma=self.dacc_gamma, **self._shared()),
            "ncp-nd": Member("ncp-nd", C=self.ncp_nd_C, gamma=self.ncp_nd_gamma, **self._shared()),
        }

    def _score(self, codes: Codes) -> Floats:
        slopes, offsets = np.array([member.sigmoid_ for member in self.members_.values()]).T
        probabilities = expit(slopes * self._member_scores(codes).T + offsets)
        return logit(probabilities.mean(axis=1).clip(1e-15, 1 - 1e-15))

    def predict(self, X: Windows) -> NDArray[Any]:
        majority = np.median(self._member_scores(self._codes(X)), axis=0) > 0
        return self.classes_[majority.astype(int)]


class Member(SVMPredictor):
    """One of M6APred-EL's three SVMs.

    Parameters
    ----------
    features : {"psnp", "dacc", "ncp-nd"}
    C, gamma : float or None
        The settings without tuning. None is the authors' value for S51.
    tune, imbalance, random_state
        As in `M6APredEL`.
    """

    sigmoid_: tuple[float, float]  # Platt's slope and offset

    def __init__(
        self,
        features: str = "psnp",
        tune: bool = True,
        C: float | None = None,
        gamma: float | None = None,
        imbalance: str = "weights",
        random_state: int = 0,
    ) -> None:
        self.features = features
        self.tune = tune
        self.C, self.gamma = C, gamma  # type: ignore[assignment]
        self.imbalance = imbalance
        self.random_state = random_state

    def _encoder(self) -> BaseEstimator:
        encoders = {"psnp": PSKP(1), "dacc": DACC(STRUCTURAL + ENERGETIC), "ncp-nd": FlankNCPND()}
        return encoders[self.features]

    def _machine(self) -> RBFSVM:
        if self.features not in SETTINGS:
            raise ValueError(f"features is one of {', '.join(SETTINGS)}, not {self.features!r}")
        C, gamma = SETTINGS[self.features]
        return RBFSVM(
            C=C if self.C is None else self.C,
            gamma=gamma if self.gamma is None else self.gamma,
            standardise=False,
        )

    def _fit(self, codes: Codes, labels: Labels) -> None:
        self.sigmoid_ = (1.0, 0.0)  # stays so without a search, which alone has held-out values
        super()._fit(codes, labels)

    def _calibrate(self, values: Floats, labels: Labels) -> None:
        platt = LogisticRegression(class_weight=None if self.imbalance_ == "none" else "balanced")
        platt.fit(values[:, None], labels)
        self.sigmoid_ = (platt.coef_.item(), platt.intercept_.item())


class FlankNCPND(Encoder):
    """NCP-ND of the window with its central three bases cut out."""

    def _encode(self, codes: Codes) -> Floats:
        flanks = np.delete(codes, self._centre(), axis=1)
        return NCPND().fit(flanks).transform(flanks)

    def _names(self) -> list[str]:
        whole = NCPND().fit(["A" * self.length_]).get_feature_names_out()
        return np.delete(whole.reshape(self.length_, -1), self._centre(), axis=0).ravel().tolist()

    def _centre(self) -> slice:
        return slice(self.length_ // 2 - 1, self.length_ // 2 + 2)
