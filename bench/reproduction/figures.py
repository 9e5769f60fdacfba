"""A quoted figure: what its digits say, and how far a rerun may lie from it."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from bench.errors import InputError
from bench.scoring.statistics import auc_error
from bench.text import quoted

# The first of these that a claim quotes is the one that it is compared by.
PERFORMANCE = ("auc", "mcc", "auprc", "f1", "acc", "precision", "sen", "spe")
NAMES = {metric: metric.upper() for metric in PERFORMANCE}
NAMES |= {"precision": "precision", "graph_share": "graph's share"}
TOP_FEATURES = 20  # of which `graph_share` is a share
SLACK = 1e-12  # for the error of floating-point arithmetic

Written = str | int | Decimal
_NUMBER = re.compile(r"([+-]?(?:\d+\.?\d*|\.\d+)) ?(%?)")


@dataclass(frozen=True)
class Figure:
    digits: Decimal  # as a fraction
    rounding: float  # half a unit of the last digit

    @classmethod
    def read(cls, metric: str, written: Written) -> Self:
        """From a fraction, such as 0.950, or a percentage, such as 95.0 or "95.0%"."""
        text = str(written)
        found = _NUMBER.fullmatch(" ".join(text.split()).replace(",", ".").replace("−", "-"))
        if not found:
            raise InputError(f'{metric} is {quoted(text)}. Write one number, as 0.950 or "95.0%".')
        number = Decimal(found[1])
        if found[2] or abs(number) > 1:
            number = number.scaleb(-2)
        if not (-1 if metric == "mcc" else 0) <= number <= 1:
            raise InputError(f"{metric} cannot be {text}, as a fraction or as a percentage")
        # A bare 1 means 100%, not anything above a half.
        decimals = -int(number.as_tuple().exponent) or 2
        return cls(number, 0.5 * 10**-decimals)

    @property
    def value(self) -> float:
        return float(self.digits)

    @property
    def low(self) -> float:
        return self.value - self.rounding - SLACK

    @property
    def high(self) -> float:
        return self.value + self.rounding + SLACK


def standard_error(metric: str, value: float, positives: int, negatives: int) -> float:
    """How much a figure of this size varies between test sets with these many windows.

    It needs only the claim, so that no run of ours can widen the tolerance that judges it.
    """
    windows = positives + negatives
    match metric:
        case "auc":
            return auc_error(_off_the_edge(value, min(positives, negatives)), positives, negatives)
        case "mcc":  # on a balanced test set, MCC is close to 2 ACC - 1
            as_if_balanced = 4 * positives * negatives / windows
            return 2 * _rate_error((1 + value) / 2, as_if_balanced)
        case "f1":  # it follows the rate TP / (TP + FP + FN), here with as many FP as FN
            overlap = value / (2 - value)
            return 2 / (1 + overlap) ** 2 * _rate_error(overlap, positives * (2 - value))
    trials = {"acc": windows, "spe": negatives, "graph_share": TOP_FEATURES}
    return _rate_error(value, trials.get(metric, positives))


def _rate_error(rate: float, trials: float) -> float:
    rate = _off_the_edge(rate, trials)
    return math.sqrt(rate * (1 - rate) / (trials + 4))


def _off_the_edge(rate: float, trials: float) -> float:
    """With two more successes and failures (Agresti and Coull 1998): 100% is not certain."""
    return (rate * trials + 2) / (trials + 4)
