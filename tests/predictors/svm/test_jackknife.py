import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from predictors.features.motifs import Motifs
from predictors.features.pseknc import PseKNC
from predictors.ram_esvm import RAMESVM, THERMODYNAMIC, GkmSVM, SVMMotif, SVMPseKNC
from predictors.svm.gkm import gkm_kernel
from predictors.threads import thread_budget

# Equal classes; weighted classes; and a ratio that leaving one out moves across 1.5.
CLASSES = [(25, 25), (15, 35), (20, 30)]


def literal(make, rows, labels, windows=None):
    """`make` turns the class weights of the remaining windows into a scikit-learn model."""
    scores = []
    for i in range(len(labels)) if windows is None else windows:
        rest = np.delete(np.arange(len(labels)), i)
        fewer, more = sorted(np.bincount(labels[rest]))
        model = make("balanced" if more > 1.5 * fewer else None).fit(rows[rest], labels[rest])
        scores.append(model.decision_function(rows[[i]])[0])
    return scores


def literal_psednc(codes, labels, windows=None, **settings):
    features = PseKNC(2, 6, 0.9, THERMODYNAMIC).fit_transform(codes)
    return literal(
        lambda weights: make_pipeline(StandardScaler(), SVC(class_weight=weights, **settings)),
        features,
        labels,
        windows,
    )


class CentredSVC(SVC):
    """Without a free support vector, a whole range of intercepts is optimal. libsvm takes its
    middle, unless rounding leaves a coefficient 1e-16 off its bound: then it takes one end.
    """

    def fit(self, X, y):
        super().fit(X.toarray(), y)
        alphas = np.zeros(len(y))
        alphas[self.support_] = (
            np.abs(self.dual_coef_[0]) / self.C / self.class_weight_[y[self.support_]]
        )
        self.shift_ = 0
        if np.allclose(alphas, alphas.round(), atol=1e-12, rtol=0):
            residuals = 2 * y - 1 - self.decision_function(X)
            from_below = alphas.round() != y
            self.shift_ = (residuals[from_below].max() + residuals[~from_below].min()) / 2
        return self

    def decision_function(self, X):
        return super().decision_function(X.toarray()) + self.shift_


def literal_motifs(codes, labels, encoder, C):
    def make(weights):
        return make_pipeline(clone(encoder), CentredSVC(C=C, kernel="linear", class_weight=weights))

    return literal(make, codes, labels)


@pytest.mark.parametrize("classes", CLASSES)
@pytest.mark.parametrize("settings", [{"C": 1, "gamma": 0.02}, {"C": 20, "gamma": "scale"}])
def test_psednc(planted, classes, settings):
    codes, labels = planted(*classes)
    fast = SVMPseKNC(tune=False, **settings).leave_one_out(codes, labels)
    np.testing.assert_allclose(fast, literal_psednc(codes, labels, **settings), atol=0.01)


@pytest.mark.parametrize("settings", [{"C": 1, "gamma": 0.02}, {"C": 100, "gamma": 0.05}])
def test_psednc_where_the_first_order_route_is_most_strained(planted, settings):
    codes, labels = planted(450, 450, length=51)
    squares = StandardScaler().fit_transform(PseKNC(2, 6, 0.9, THERMODYNAMIC).fit_transform(codes))
    change = (squares**2 - 1).max(axis=1) / len(codes)
    windows = np.argsort(np.where(change < 0.0099, change, 0))[-12:]
    fast = SVMPseKNC(tune=False, **settings).leave_one_out(codes, labels)[windows]
    np.testing.assert_allclose(fast, literal_psednc(codes, labels, windows, **settings), atol=0.01)


@pytest.mark.parametrize("classes", CLASSES)
@pytest.mark.parametrize(("min_windows", "C"), [(1, 0.1), (2, 1), (5, 0.1)])
def test_motifs(planted, classes, min_windows, C):
    codes, labels = planted(*classes)
    fast = SVMMotif(min_windows, tune=False, C=C).leave_one_out(codes, labels)
    expected = literal_motifs(codes, labels, Motifs(min_windows), C)
    np.testing.assert_allclose(fast, expected, atol=0.01)


def test_motifs_fixed_on_all_windows(planted):
    codes, labels = planted(25, 25)
    fast = SVMMotif(2, tune=False).with_fixed_encoders(codes, labels).leave_one_out(codes, labels)
    frozen = FrozenEstimator(Motifs(2).fit(codes, labels))
    np.testing.assert_allclose(fast, literal_motifs(codes, labels, frozen, 0.1), atol=0.01)


@pytest.mark.parametrize("classes", CLASSES)
@pytest.mark.parametrize("both_strands", [True, False])
def test_gkm(planted, classes, both_strands):
    codes, labels = planted(*classes)
    kernel = gkm_kernel(codes, codes, both_strands)

    def look_up(a, b):
        return kernel[np.ix_(a[:, 0].astype(int), b[:, 0].astype(int))]

    numbers = np.arange(len(labels))[:, None]
    expected = literal(lambda weights: SVC(kernel=look_up, class_weight=weights), numbers, labels)
    fast = GkmSVM(both_strands, tune=False).leave_one_out(codes, labels)
    np.testing.assert_allclose(fast, expected, atol=0.01)


@pytest.mark.parametrize(
    "model", [RAMESVM(2, tune=False), SVMPseKNC(tune=False, imbalance="undersample")]
)
def test_the_vote_and_resampling_match_their_own_refits(planted, model):
    codes, labels = planted(8, 16)
    expected = literal(lambda _: clone(model), codes, labels)
    np.testing.assert_allclose(model.leave_one_out(codes, labels), expected, atol=0.01)
    with pytest.raises(NotFittedError):
        model.predict(codes)


def test_threads_change_nothing(planted):
    scores = []
    for threads in (1, 3):
        with thread_budget(threads):
            scores.append(GkmSVM().leave_one_out(*planted(150, 150)))
    np.testing.assert_array_equal(*scores)


def test_refuses_tuning_and_a_class_of_one(planted):
    with pytest.raises(ValueError, match="tune=False"):
        RAMESVM().leave_one_out(*planted(10, 10))
    with pytest.raises(ValueError, match="two windows of each class"):
        RAMESVM(tune=False).leave_one_out(*planted(1, 10))
