"""The fast jackknife on S51 against literal scikit-learn refits of 30 windows."""

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from bench import load_dataset
from predictors import create
from predictors.features.motifs import Motifs
from predictors.features.pseknc import PseKNC
from predictors.ram_esvm import THERMODYNAMIC
from predictors.svm.gkm import gkm_kernel


def psednc_kernels(codes, labels, rests):
    features = PseKNC(2, 6, 0.9, THERMODYNAMIC).fit_transform(codes)
    for rest in rests:
        yield rbf_kernel(StandardScaler().fit(features[rest]).transform(features), gamma=0.02)


def motif_kernels(codes, labels, rests):
    for rest in rests:
        features = Motifs(5).fit(codes[rest], labels[rest]).transform(codes)
        yield (features @ features.T).toarray()


def gkm_kernels(codes, labels, rests):
    return [gkm_kernel(codes, codes, both_strands=True)] * len(rests)


@pytest.mark.parametrize(
    ("name", "kernels", "C"),
    [
        ("svm-pseknc", psednc_kernels, 1),
        ("svm-motif", motif_kernels, 0.1),
        ("gkm-svm", gkm_kernels, 1),
    ],
)
def test_matches_literal_refits(name, kernels, C):
    dataset = load_dataset("S51")
    codes, labels = dataset.codes, dataset.labels
    windows = np.random.default_rng(0).choice(len(labels), 30, replace=False)
    rests = [np.arange(len(labels)) != i for i in windows]
    literal = [
        SVC(C=C, kernel="precomputed")
        .fit(kernel[np.ix_(rest, rest)], labels[rest])
        .decision_function(kernel[np.ix_(~rest, rest)])[0]
        for rest, kernel in zip(rests, kernels(codes, labels, rests), strict=True)
    ]
    fast = create(name, tune=False).leave_one_out(codes, labels)
    np.testing.assert_allclose(fast[windows], literal, atol=0.01)
