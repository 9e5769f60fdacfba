"""What a check returns, and when a score counts as a shortcut."""

import math
from dataclasses import dataclass, field
from typing import Any

SHORTCUT_AUC = 0.7
SHORTCUT_ERRORS = 3.5  # null standard errors above 0.5, so that small sets raise no false alarm


@dataclass(frozen=True)
class Finding:
    problem: bool
    value: float  # NaN if the check could not be made
    finding: str
    details: dict[str, Any] = field(default_factory=dict)


def is_shortcut(auc: float, positives: int, negatives: int, folds: int = 1) -> bool:
    null_error = math.sqrt((positives + negatives + folds) / (12 * positives * negatives))
    return bool(auc >= max(SHORTCUT_AUC, 0.5 + SHORTCUT_ERRORS * null_error))
