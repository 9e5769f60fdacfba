"""Mosaic where there is context: how its network is trained and asked."""

from collections.abc import Iterator
from itertools import islice
from math import ceil, log

import numpy as np
from sklearn.base import BaseEstimator

from predictors import mosaic_network as network
from predictors.base import Floats, Labels
from predictors.context import CODON_COLUMNS, CONTEXT_COLUMNS, InContext
from predictors.features.surroundings import Surroundings
from predictors.imbalance import applied_mode
from predictors.sequences import UNKNOWN

BATCH = 256
FEWEST_STEPS = 200  # so a small dataset gets more epochs
NEGATIVES_A_SITE = 3  # in an epoch, which draws them afresh
LEVEL_SHARES = (0.15, 0.25, 0.6)  # of the training rows shown at each level of context
NON_CODING_SHARE = 0.04  # shown without their codons
CROPPED_SHARE = 0.1  # shown as a shorter window, padded with unknown bases


class ContextModel(BaseEstimator):
    """The network of `mosaic_network`, fitted on sampled and partly hidden rows."""

    def __init__(self, epochs: int = 12, imbalance: str = "weights", random_state: int = 0) -> None:
        self.epochs = epochs
        self.imbalance = imbalance
        self.random_state = random_state

    def fit(self, windows: InContext, labels: Labels) -> "ContextModel":
        if self.epochs < 1:
            raise ValueError(f"epochs is at least 1, not {self.epochs}")
        random = np.random.default_rng(self.random_state)
        negatives, sites = np.bincount(labels).tolist()
        drawn = min(negatives, NEGATIVES_A_SITE * sites)
        steps = max(self.epochs * ceil((sites + drawn) / BATCH), FEWEST_STEPS)
        batches = (
            (Surroundings.of(partly_hidden(windows[rows], random)), labels[rows])
            for rows in islice(_batches(labels, drawn, random), steps)
        )
        self.weights_ = network.random_weights(Surroundings.of(windows[:1]), random)
        network.train(self.weights_, batches, steps, min(sites, negatives))
        # Sampling changed the odds of a site. This makes them even, or those of the data.
        weighted = applied_mode(self.imbalance, labels) == "weights"
        self.intercept_ = log(drawn / (sites if weighted else negatives))
        return self

    def decision_function(self, windows: InContext) -> Floats:
        # BLAS rounds by the row's place. So sum in double precision, and drop the last digits.
        weights = {name: values.astype(float) for name, values in self.weights_.items()}
        log_odds = network.forward(weights, Surroundings.of(windows)).log_odds
        return (log_odds + self.intercept_).astype(np.float32)


def partly_hidden(windows: InContext, random: np.random.Generator) -> InContext:
    """Some rows with less known of them, so that one model serves every kind of input."""
    count, length = len(windows), windows.codes.shape[1]
    context = windows.at_level(random.choice(len(LEVEL_SHARES), count, p=LEVEL_SHARES)).context
    non_coding = np.flatnonzero(random.random(count) < NON_CODING_SHARE)
    context[np.ix_(non_coding, np.isin(CONTEXT_COLUMNS, CODON_COLUMNS))] = np.nan
    cropped = np.flatnonzero(random.random(count) < CROPPED_SHARE)
    reaches = random.integers(length // 16, length // 2 + 1, (len(cropped), 1))
    beyond = abs(np.arange(length) - length // 2) > reaches
    codes = windows.codes.copy()
    codes[cropped] = np.where(beyond, UNKNOWN, codes[cropped])
    return InContext(codes, context)


def _batches(labels: Labels, drawn: int, random: np.random.Generator) -> Iterator[Labels]:
    """Row numbers without end. Each epoch shuffles every site with `drawn` of the negatives."""
    sites, negatives = np.flatnonzero(labels == 1), np.flatnonzero(labels == 0)
    while True:
        rows = random.permutation(np.r_[sites, random.choice(negatives, drawn, replace=False)])
        yield from np.array_split(rows, ceil(len(rows) / BATCH))
