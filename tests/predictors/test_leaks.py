"""No predictor sees a test label, and no training row gives its own label away."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.metrics import roc_auc_score

from bench.data.demo import simulate
from bench.data.splits import split
from bench.running.built_in import BuiltIn
from bench.running.trials import Trial, evaluate_here
from predictors import REGISTRY, create
from predictors.classifiers import Classifier
from predictors.context import MRNA_COLUMNS
from predictors.features.catalogue import ENCODERS
from predictors.features.motifs import Motifs
from predictors.features.propensity import PSKP
from predictors.svm.base import SVMPredictor
from predictors.svm.machine import SVM

DATA = simulate(200, 21, signal=2.5)
# They hand no table of features to a classifier or an SVM of ours.
WITHOUT_TABLES = ("control-motif", "control-composition", "control-position", "deepm6aseq")


class LeaveOneOutPSNP(PSKP):
    """Leaks on purpose: it leaves each training row out of its own class's counts."""

    def _learn(self, codes, labels):
        super()._learn(codes, labels)
        self.training_ = codes, labels

    def transform(self, X):
        codes, labels = self.training_
        if not np.array_equal(X, codes):
            return super().transform(X)
        others = ~np.eye(len(codes), dtype=bool)
        return np.vstack([PSKP().fit(codes[o], labels[o]).transform(codes[~o]) for o in others])


class LeakySVM(SVMPredictor):
    def _encoder(self):
        return LeaveOneOutPSNP()


class FittedOnTheWholeSet(BuiltIn):
    """Leaks on purpose: its encoder has seen the test windows' labels."""

    def _new_model(self, dataset):
        return self.build().with_fixed_encoders(dataset.codes, dataset.labels)


def dense(table):
    return table.toarray() if sparse.issparse(table) else np.asarray(table)


def held_out(entrant, dataset, labels):
    """The harness's scores of the test part under `labels`, with random context if that is used."""
    table = dataset.windows.assign(label=labels)
    if REGISTRY[entrant.method].uses_context:
        distances = np.random.default_rng(0).integers(1, 900, (len(table), len(MRNA_COLUMNS)))
        table[list(MRNA_COLUMNS)] = distances
    return evaluate_here(Trial(split(replace(dataset, windows=table)), entrant)).scores


def leak_in_standard_errors(entrant):
    dataset = simulate(400, 21, test=0.5, signal=2.5)
    scores = held_out(entrant, dataset, np.random.default_rng(0).permutation(dataset.labels))
    negatives, positives = np.bincount(scores["label"])
    null_error = np.sqrt((positives + negatives + 1) / (12 * positives * negatives))
    return abs(roc_auc_score(scores["label"], scores["score"]) - 0.5) / null_error


def test_permuted_labels_give_chance(name, quick):
    assert leak_in_standard_errors(replace(BuiltIn.named(name), chosen=quick)) < 3.5


def test_an_encoder_fitted_on_the_test_windows_is_caught():
    assert leak_in_standard_errors(FittedOnTheWholeSet.named("ram-npps")) > 3.5


def test_flipping_the_test_labels_changes_no_score(name, quick):
    entrant = replace(BuiltIn.named(name), chosen=quick)
    before, after = (held_out(entrant, DATA, DATA.labels ^ flip) for flip in (0, DATA.is_test))
    assert (before["label"] != after["label"]).all()
    assert before[["score", "call"]].equals(after[["score", "call"]])


def rows_that_tell_their_label(model, monkeypatch):
    """For each table that `model` trains on, how many distinct rows occur in one class only.

    Every window comes many times with each label, so an honest encoding leaves no such row.
    """
    counts = []

    def watch(learner, method):
        original = getattr(learner, method)

        def watched(self, features, labels, *more):
            rows = dense(features)
            negatives, positives = ({row.tobytes() for row in rows[labels == c]} for c in (0, 1))
            counts.append(len(negatives ^ positives))
            return original(self, features, labels, *more)

        monkeypatch.setattr(learner, method, watched)

    watch(Classifier, "fit")
    watch(SVM, "fit")
    watch(SVM, "grid_values")
    labels = np.concatenate([np.arange(24) < sites for sites in (8, 10, 14, 16)])
    model.fit(DATA.codes[:4].repeat(24, axis=0), labels)
    return counts


def test_no_training_row_tells_its_label(name, quick, monkeypatch):
    counts = rows_that_tell_their_label(create(name, **quick), monkeypatch)
    assert set(counts) == (set() if name in WITHOUT_TABLES else {0})


def change_from_doubling(encoder):
    """How far a training row's features move when the training set holds every window twice.

    That changes no frequency, unless a row is left out of the counts: its copy then stays in.
    """
    codes, labels = DATA.codes[:30], DATA.labels[:30]
    once = dense(clone(encoder).fit_transform(codes, labels))
    twice = dense(clone(encoder).fit_transform(np.tile(codes, (2, 1)), np.tile(labels, 2)))
    return abs(once - twice[: len(codes)]).max()


@pytest.mark.parametrize("encoder", [name for name, make in ENCODERS.items() if make().uses_labels])
def test_no_encoder_leaves_a_row_out_of_its_counts(encoder):
    # Doubling would lift rare motifs over any higher minimum.
    assert change_from_doubling(Motifs(1) if encoder == "motifs" else ENCODERS[encoder]()) == 0


def test_a_leave_one_out_encoder_is_caught(monkeypatch):
    assert change_from_doubling(LeaveOneOutPSNP()) > 0.01
    assert rows_that_tell_their_label(LeakySVM(tune=False), monkeypatch) == [8]
