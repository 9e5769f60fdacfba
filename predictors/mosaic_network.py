"""A small convolutional network, in NumPy so that it needs no torch and starts at once.

A filter of five bases can meet only 1,024 different words. So the convolution is a table with a
row for each word, and its sum over a zone of the window is that zone's word counts times the table.
Those sums, the centre and the place then pass through two hidden layers.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from predictors.base import Floats, Labels
from predictors.features.surroundings import WORD_LENGTH, WORDS, Surroundings

FILTERS = 32
HIDDEN_UNITS = (64, 32)
ZONE_SCALE = 0.12  # the many zone sums start quieter than the few other inputs
# The strength of a Gaussian prior on each group of weights. Sequence needs the most evidence.
PENALTIES = {"filters": 0.05, "zones": 5, "centre": 10, "place": 1, "second": 1, "output": 1}
FILTER_RATE = 0.02
WARM_UP = 0.05  # the share of the steps over which the rates rise; they then fall to zero

Weights = dict[str, Floats]

_BASES_OF_WORDS = np.array(np.unravel_index(np.arange(WORDS), (4,) * WORD_LENGTH)).T
# (WORDS, 21): each word's bases, one-hot and centred, and a constant for the filter's bias.
SPELLINGS = np.c_[np.eye(4)[_BASES_OF_WORDS].reshape(WORDS, -1) - 0.25, np.ones(WORDS)].astype("f4")


class Layers(NamedTuple):
    responses: Floats  # (WORDS, FILTERS)
    sums: Floats  # (windows, zones * FILTERS)
    first: Floats
    second: Floats
    log_odds: Floats


def forward(weights: Weights, inputs: Surroundings) -> Layers:
    responses = np.maximum(SPELLINGS @ weights["filters"], 0)
    table = np.zeros((WORDS + 1, FILTERS), np.float32)  # an unknown word counts as an average one
    table[:WORDS] = ZONE_SCALE * (responses - responses.mean(axis=0))
    sums = (inputs.zones @ table).reshape(len(inputs.place), -1)
    first = sums @ weights["zones"] + weights["first_bias"]
    first += inputs.centre @ weights["centre"]
    first += inputs.place @ weights["place"]
    first = np.maximum(first, 0)
    second = np.maximum(first @ weights["second"] + weights["second_bias"], 0)
    log_odds = second @ weights["output"] + weights["output_bias"]
    return Layers(responses, sums, first, second, log_odds)


def gradients(weights: Weights, inputs: Surroundings, labels: Labels) -> Weights:
    """The slope of the mean cross-entropy along each weight."""
    layers = forward(weights, inputs)
    at_output = (expit(layers.log_odds) - labels.astype(np.float32)) / len(labels)
    at_second = np.outer(at_output, weights["output"]) * (layers.second > 0)
    at_first = at_second @ weights["second"].T * (layers.first > 0)
    at_sums = (at_first @ weights["zones"].T).reshape(-1, FILTERS)
    at_table = ZONE_SCALE * (inputs.zones.T @ at_sums)[:WORDS]
    at_responses = (at_table - at_table.mean(axis=0)) * (layers.responses > 0)
    return {
        "filters": SPELLINGS.T @ at_responses,
        "zones": layers.sums.T @ at_first,
        "centre": inputs.centre.T @ at_first,
        "place": inputs.place.T @ at_first,
        "first_bias": at_first.sum(axis=0),
        "second": layers.first.T @ at_second,
        "second_bias": at_second.sum(axis=0),
        "output": layers.second.T @ at_output,
        "output_bias": at_output.sum(keepdims=True),
    }


def random_weights(example: Surroundings, random: np.random.Generator) -> Weights:
    first, second = HIDDEN_UNITS
    widths = {
        "zones": FILTERS * example.zones.shape[0] // len(example.place),
        "centre": example.centre.shape[1],
        "place": example.place.shape[1],
    }
    spread = 0.5 / sum(widths.values()) ** 0.5
    weights = {
        "filters": random.normal(0, 0.45, (SPELLINGS.shape[1], FILTERS)),
        **{name: random.normal(0, spread, (width, first)) for name, width in widths.items()},
        "first_bias": np.zeros(first),
        "second": random.normal(0, first**-0.5, (first, second)),
        "second_bias": np.zeros(second),
        "output": random.normal(0, second**-0.5, second),
        "output_bias": np.zeros(1),
    }
    return {name: values.astype(np.float32) for name, values in weights.items()}


def train(
    weights: Weights, batches: Iterable[tuple[Surroundings, Labels]], steps: int, sites: int
) -> None:
    """Improve `weights` with Adam, one step a batch. More `sites` outweigh more of the prior."""
    layer_rate = 0.12 * steps**-0.4  # a short fit needs long strides to learn a sharp effect
    means = {name: np.zeros_like(values) for name, values in weights.items()}
    squares = {name: np.zeros_like(values) for name, values in weights.items()}
    for step, (inputs, labels) in enumerate(batches, 1):
        pace = min(step / WARM_UP, (steps + 1 - step) / (1 - WARM_UP)) / steps
        pace *= (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)  # the running means start from zero
        for name, slope in gradients(weights, inputs, labels).items():
            slope += PENALTIES.get(name, 0) / sites * weights[name]
            # An unused weight would shrink to numbers so small that processors are slow on them.
            slope += 1e-12
            means[name] += 0.1 * (slope - means[name])
            squares[name] += 0.01 * (slope**2 - squares[name])
            rate = FILTER_RATE if name == "filters" else layer_rate
            weights[name] -= pace * rate * means[name] / (np.sqrt(squares[name]) + 1e-8)
