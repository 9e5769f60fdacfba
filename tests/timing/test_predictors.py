import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import bench
from predictors import REGISTRY, create
from predictors.features.propensity import NPPS
from predictors.threads import in_threads

FITS = "Predictors: fit on A101"
JACKKNIFE = "Jackknife on S51"
LITERAL_REFITS = 8


@pytest.fixture(scope="module")
def fitted():
    """Fits by predictor and size, kept from one benchmark for the next."""
    return {}


@pytest.fixture
def training(a101, size):
    rows = np.flatnonzero(~a101.is_test)[:: {"small": 8, "large": 1}[size]]
    return a101.codes[rows], a101.labels[rows]


def auc_on_test_part(model, a101):
    return roc_auc_score(
        a101.labels[a101.is_test], model.decision_function(a101.codes[a101.is_test])
    )


@pytest.fixture(params=[name for name, entry in REGISTRY.items() if not entry.needs_context])
def name(request):
    return request.param


def test_fit(timed, benchmark, fitted, a101, training, name, size):
    model = fitted[name, size] = create(name, **a101.settings.get(name, {}))
    timed(FITS, name, len(training[1]), lambda: model.fit(*training), predictor=name)
    benchmark.extra_info["auc"] = auc_on_test_part(model, a101)
    assert benchmark.extra_info["auc"] > 0.5


def test_score(timed, fitted, training, name, size):
    model = fitted.get((name, size)) or create(name).fit(*training)
    new = np.random.default_rng(0).integers(4, size=(len(training[1]), 101), dtype=np.uint8)
    group = "Predictors: score as many new windows as were trained on"
    assert np.isfinite(
        timed(group, f"{name}, scoring", len(new), lambda: model.decision_function(new))
    ).all()


def test_plain_grid_search(timed, fitted, a101, training, size):
    columns = NPPS(range(7)).fit_transform(*training).shape[1]
    grid = {"svc__C": [0.125, 0.5, 2, 8], "svc__gamma": np.array([0.03, 0.1, 0.3, 1]) / columns}
    pipeline = make_pipeline(NPPS(range(7)), StandardScaler(), SVC())
    search = GridSearchCV(pipeline, grid, scoring="balanced_accuracy", n_jobs=-1)
    name = "GridSearchCV(SVC()) on RAM-NPPS's features"
    timed(FITS, name, len(training[1]), lambda: search.fit(*training), instead_of="ram-npps")

    # By the plain search's own measure, our setting is as good as its best.
    ours = (fitted.get(("ram-npps", size)) or create("ram-npps").fit(*training)).details()
    results = pd.DataFrame(search.cv_results_)
    same = (results["param_svc__C"] == ours["C"]) & np.isclose(
        results["param_svc__gamma"], ours["gamma"], rtol=0.2
    )
    assert (
        results.loc[same, "mean_test_score"].item()
        > search.best_score_ - results["std_test_score"].mean()
    )


@pytest.fixture
def s51(size):
    data, step = bench.load_dataset("S51"), {"small": 8, "large": 1}[size]
    return data.codes[::step], data.labels[::step]


@pytest.mark.parametrize("member", ["ram-esvm", "svm-pseknc", "svm-motif", "gkm-svm"])
def test_jackknife(timed, s51, member):
    model = create(member, tune=False)
    scores = timed(
        JACKKNIFE, f"{member}, jackknife", len(s51[1]), lambda: model.leave_one_out(*s51)
    )
    assert np.isfinite(scores).sum() == len(s51[1])


def test_literal_jackknife(timed, s51):
    codes, labels = s51

    def refit(row):
        model = create("ram-esvm", tune=False).fit(np.delete(codes, row, 0), np.delete(labels, row))
        return model.decision_function(codes[[row]])

    scores = timed(
        JACKKNIFE,
        "literal refits of ram-esvm",
        len(labels),
        lambda: in_threads(refit, range(LITERAL_REFITS)),
        instead_of="ram-esvm, jackknife",
        scale=len(labels) / LITERAL_REFITS,
    )
    assert np.isfinite(scores).all()
