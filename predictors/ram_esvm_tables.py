"""The rows of RAM-ESVM's Tables 1 and 2: one kind of feature before one classifier."""

from scipy import sparse
from sklearn.base import BaseEstimator

from predictors.base import Floats, Labels, Predictor
from predictors.classifiers import Classifier
from predictors.features.structure import Structure, Triplets
from predictors.imbalance import ALL_MODES
from predictors.ram_esvm import SVMMotif, SVMPseKNC
from predictors.sequences import Codes
from predictors.svm.jackknife import FastJackknife
from predictors.svm.machine import RBFSVM, SVM


class FeatureSVM(FastJackknife):
    """An SVM on one kind of feature (Chen, Xing and Zou 2017, Table 1).

    Parameters
    ----------
    features : {"psednc", "motifs", "triplets", "structure"}
        The first two give `SVMPseKNC` and `SVMMotif`. The others are the paper's 32-D and 98-D
        sets, at C 1 and gamma "scale" without tuning.
    min_windows, tune, imbalance, random_state
        As in `SVMMotif`.

    Examples
    --------
    >>> windows = ["AAAGGACUAAA", "AAUGGACUAAA", "CCCUUACGCCC", "CCGUUACGCCC"]
    >>> FeatureSVM("psednc").fit(windows, [1, 1, 0, 0]).predict(windows)
    array([1, 1, 0, 0])
    """

    def __init__(
        self,
        features: str = "psednc",
        min_windows: int = 5,
        tune: bool = True,
        imbalance: str = "weights",
        random_state: int = 0,
    ) -> None:
        self.features = features
        self.min_windows = min_windows
        self.tune = tune
        self.imbalance = imbalance
        self.random_state = random_state

    def _encoder(self) -> BaseEstimator:
        return _recipe(self.features, self.min_windows)[0]

    def _machine(self) -> SVM:
        return _recipe(self.features, self.min_windows)[1]


class FeatureClassifier(Predictor):
    """Another classifier on the same features (Chen, Xing and Zou 2017, Table 2).

    Parameters
    ----------
    classifier : str
        A name from `predictors.classifiers`, such as "random-forest", "nearest-neighbour",
        "decision-tree" or "naive-bayes".
    features, min_windows, imbalance, random_state
        As in `FeatureSVM`.

    Examples
    --------
    >>> windows = ["AAAGGACUAAA", "AAUGGACUAAA", "CCCUUACGCCC", "CCGUUACGCCC"]
    >>> FeatureClassifier("psednc", "decision-tree").fit(windows, [1, 1, 0, 0]).predict(windows)
    array([1, 1, 0, 0])
    """

    imbalance_modes = ALL_MODES

    def __init__(
        self,
        features: str = "psednc",
        classifier: str = "random-forest",
        min_windows: int = 5,
        imbalance: str = "weights",
        random_state: int = 0,
    ) -> None:
        self.features = features
        self.classifier = classifier
        self.min_windows = min_windows
        self.imbalance = imbalance
        self.random_state = random_state

    def _fit(self, codes: Codes, labels: Labels) -> None:
        self.encoder_ = _recipe(self.features, self.min_windows)[0].fit(codes, labels)
        table = self._table(codes)
        if (table == table[0]).all():
            raise ValueError(f"the {self.features} features are the same in all training windows")
        self.model_ = Classifier(
            self.classifier, imbalance=self.imbalance, random_state=self.random_state
        ).fit(table, labels)
        self.imbalance_ = self.model_.imbalance_

    def _score(self, codes: Codes) -> Floats:
        return self.model_.decision_function(self._table(codes))

    def _table(self, codes: Codes) -> Floats:
        features = self.encoder_.transform(codes)
        return features.toarray() if sparse.issparse(features) else features


def _recipe(features: str, min_windows: int) -> tuple[BaseEstimator, SVM]:
    psednc, motifs = SVMPseKNC(), SVMMotif(min_windows)
    recipes = {
        "psednc": (psednc._encoder(), psednc._machine()),
        "motifs": (motifs._encoder(), motifs._machine()),
        "triplets": (Triplets(), RBFSVM(C=1.0)),
        "structure": (Structure(), RBFSVM(C=1.0)),
    }
    if features not in recipes:
        raise ValueError(f"features is one of {', '.join(recipes)}, not {features!r}")
    return recipes[features]
