from decimal import Decimal
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics

from bench.errors import InputError
from bench.reproduction.arithmetic import COUNTED, check, fitting_matrix
from bench.reproduction.figures import Figure, standard_error

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def by_formula(tp, tn, positives, negatives):
    fn, fp = positives - tp, negatives - tn
    spread = ((tp + fp) * positives * negatives * (tn + fn)) ** 0.5
    return {
        "acc": (tp + tn) / (positives + negatives),
        "sen": tp / positives,
        "spe": tn / negatives,
        "mcc": (tp * tn - fp * fn) / spread if spread else 0,
        "f1": 2 * tp / (2 * tp + fp + fn),
        "precision": tp / (tp + fp) if tp else 0,
    }


def read(**written):
    return {metric: Figure.read(metric, text) for metric, text in written.items()}


@settings(max_examples=150)
@given(st.data(), st.sampled_from([3, 40, 3000]), st.sets(st.sampled_from(COUNTED), min_size=1))
def test_the_rounded_figures_of_a_real_matrix_are_never_impossible(data, most, quoted):
    positives, negatives = (data.draw(st.integers(1, most)) for _ in range(2))
    tp, tn = (data.draw(st.integers(0, count)) for count in (positives, negatives))
    real = by_formula(tp, tn, positives, negatives)
    forms = st.sampled_from(["{:.1f}", "{:.2f}", "{:.4f}", "{:.6f}", "{:.0%}", "{:.2%}"])
    figures = read(**{metric: data.draw(forms).format(real[metric]) for metric in sorted(quoted)})
    assert check(figures, positives, negatives).verdict == "possible"


def test_the_search_agrees_with_trying_every_matrix():
    random, found = np.random.default_rng(0), []
    for _ in range(200):
        positives, negatives = map(int, random.integers(1, 13, 2))
        counts = product(range(positives + 1), range(negatives + 1))
        every = {pair: by_formula(*pair, positives, negatives) for pair in counts}
        # Figures from two matrices, mixed, may or may not have one in common.
        two = random.choice(list(every.values()), 2)
        quoted = random.choice(COUNTED, 3, replace=False)
        figures = read(**{metric: f"{random.choice(two)[metric]:.1f}" for metric in quoted})
        fitting = [
            pair
            for pair, real in every.items()
            if all(abs(real[m] - f.value) < 0.05 + 1e-9 for m, f in figures.items())
        ]
        found.append(fitting_matrix(figures, positives, negatives))
        assert found[-1] in (fitting or [None])
    assert 40 < found.count(None) < 160


def test_a_large_test_set_gives_its_matrix_back():
    labels, calls, counts = [1, 1, 0, 0], [1, 0, 0, 1], [41_234, 8_766, 45_678, 4_322]
    figures = read(
        mcc=f"{metrics.matthews_corrcoef(labels, calls, sample_weight=counts):.9f}",
        f1=f"{metrics.f1_score(labels, calls, sample_weight=counts):.9f}",
    )
    assert fitting_matrix(figures, 50_000, 50_000) == (41_234, 45_678)


@pytest.mark.parametrize(
    ("written", "verdict", "reason"),
    [
        ({"sen": "66.67", "spe": "90.0"}, "possible", "20 true positives and 27 true negatives"),
        ({"sen": "66.66", "spe": "90.0"}, "impossible", "cut off"),
        ({"sen": "90.0", "spe": "90.0", "acc": "90.0", "mcc": "0.90"}, "impossible", "but the MCC"),
        ({"auc": "0.9"}, "not checked", "confusion matrix"),
    ],
)
def test_the_reason_is_given(written, verdict, reason):
    found = check(read(**written), 30, 30)
    assert found.verdict == verdict
    assert reason in found.reason


@pytest.mark.parametrize(
    ("written", "value", "rounding"),
    [
        (Decimal("0.950"), 0.95, 0.0005),
        ("0.95", 0.95, 0.005),
        (Decimal("95.0"), 0.95, 0.0005),
        (" 95,00 %", 0.95, 0.00005),
        (95, 0.95, 0.005),
        ("0.5%", 0.005, 0.0005),
        (1, 1, 0.005),
        ("−.12", -0.12, 0.005),
    ],
)
def test_the_written_digits_give_the_rounding(written, value, rounding):
    figure = Figure.read("mcc", written)
    assert (figure.value, figure.rounding) == approx((value, rounding))


@pytest.mark.parametrize("written", ["", "high", "0.9 ± 0.1", Decimal("nan"), 101, "-0.2"])
def test_what_is_no_figure_is_refused(written):
    with pytest.raises(InputError, match="acc"):
        Figure.read("acc", written)


@pytest.mark.parametrize(("positives", "negatives", "cut"), [(200, 200, 0.9), (100, 500, 1.45)])
def test_standard_errors_are_close_to_the_spread_over_simulated_test_sets(
    positives, negatives, cut
):
    """At the threshold that the formulas assume, which gives as many FP as FN."""
    random, drawn = np.random.default_rng(0), []
    for _ in range(600):
        sites, others = random.normal(1.8, size=positives), random.normal(size=negatives)
        counted = by_formula((sites > cut).sum(), (others <= cut).sum(), positives, negatives)
        drawn.append(counted | {"auc": (sites[:, None] > others).mean()})
    for metric in ("acc", "sen", "spe", "mcc", "f1", "auc"):
        values = [one[metric] for one in drawn]
        stated = standard_error(metric, np.mean(values), positives, negatives)
        assert stated == approx(np.std(values), rel=0.2), metric
