"""Logistic regression on gapped words by position, kept as look-up tables."""

from itertools import combinations

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator

from predictors.base import Floats, Labels
from predictors.features.base import BLOCK
from predictors.features.columns import Offsets, as_columns, look_up, tabulate, word_places
from predictors.sequences import Codes
from predictors.threads import blocks, in_threads

LONGEST_SPAN = {1: 1, 2: 8, 3: 6, 4: 4}  # in nt, by the number of bases in the word
PRIOR_SD = {1: 0.6, 2: 0.3, 3: 0.28, 4: 0.25}
GAP_DISCOUNT = 0.8  # on the prior's SD, for each skipped position
SHAPES = [
    np.array((0, *rest))
    for k, span in LONGEST_SPAN.items()
    for rest in combinations(range(1, span), k - 1)
]


class WordTable(BaseEstimator):
    """A weight for each word of one strand at each position; their sum is the log-odds.

    That is far more weights than windows, so a Gaussian prior ties each word's weights together
    along the window. A word with an unknown base weighs nothing.
    """

    def fit(self, codes: Codes, labels: Labels, weights: Floats) -> "WordTable":
        from scipy.optimize import minimize

        columns = as_columns(codes)
        profiles = _prior_profiles(codes.shape[1])
        ends = np.cumsum(
            [p.shape[1] * 4 ** len(shape) for p, shape in zip(profiles, SHAPES, strict=True)]
        )

        def tables(coefficients: Floats) -> list[Floats]:
            return [
                np.pad(profile @ part.reshape(profile.shape[1], -1), ((0, 0), (0, 1)))
                for profile, part in zip(profiles, np.split(coefficients, ends[:-1]), strict=True)
            ]

        def loss_and_gradient(parameters: Floats) -> tuple[float, Floats]:
            mean_score, coefficients = parameters[0], parameters[1:]
            sums = _total(columns, tables(coefficients))
            # Centring keeps the intercept apart from the common words, so L-BFGS needs few steps.
            scores = sums - sums.mean() + mean_score
            loss = weights @ (np.logaddexp(0, scores) - labels * scores)
            residuals = weights * (expit(scores) - labels)
            centred = residuals - residuals.mean()
            slopes = [
                (profile.T @ tabulate(columns, shape, centred)[:, :-1]).ravel()
                for profile, shape in zip(profiles, SHAPES, strict=True)
            ]
            gradient = np.append(residuals.sum(), np.concatenate(slopes) + coefficients)
            return loss + coefficients @ coefficients / 2, gradient

        best = minimize(
            loss_and_gradient,
            np.zeros(1 + ends[-1]),
            jac=True,
            method="L-BFGS-B",
            options={"maxiter": 100, "ftol": 1e-5},
        ).x
        self.tables_ = tables(best[1:])
        self.intercept_ = float(best[0] - _total(columns, self.tables_).mean())
        return self

    def decision_function(self, codes: Codes) -> Floats:
        sums = in_threads(
            lambda rows: _total(as_columns(codes[rows]), self.tables_), blocks(len(codes), BLOCK)
        )
        return np.concatenate(sums) + self.intercept_


def prior_covariance(length: int, shape: Offsets) -> Floats:
    """The covariance of one word's weights between positions, before the word's own scale."""
    places = word_places(length, shape)
    stretched = np.sign(places) * np.log1p(abs(places) / 4)  # far positions are more alike
    nearness = 0.3 / (1 + abs(places) / 4)
    anywhere = 2 / length
    regional = np.outer(nearness, nearness) * np.exp(-abs(stretched[:, None] - stretched))
    exact = np.diag(0.25 * np.exp(-((places / 2.5) ** 2)))
    return anywhere + regional + exact


def _prior_profiles(length: int) -> list[Floats]:
    """For each shape, (positions, profiles) such that standard normal mixtures follow the prior."""
    by_span = {}
    for span, shape in {shape[-1]: shape for shape in SHAPES}.items():
        variances, directions = np.linalg.eigh(prior_covariance(length, shape))
        kept = variances > 1e-5 * variances.max()
        by_span[span] = directions[:, kept] * np.sqrt(variances[kept])
    return [
        by_span[shape[-1]] * PRIOR_SD[len(shape)] * GAP_DISCOUNT ** (shape[-1] + 1 - len(shape))
        for shape in SHAPES
    ]


def _total(columns: Codes, tables: list[Floats]) -> Floats:
    sums = [look_up(columns, shape, table) for shape, table in zip(SHAPES, tables, strict=True)]
    return sum(sums[1:], sums[0])
