"""What is done about unequal classes, always on the encoded training fold."""

import numpy as np

from predictors.base import Floats, Labels

WEIGHTING_MODES = ("weights", "none")
RESAMPLING_MODES = ("undersample", "smote")
ALL_MODES = (*WEIGHTING_MODES, *RESAMPLING_MODES)
TOLERATED_RATIO = 1.5


def applied_mode(mode: str, labels: Labels) -> str:
    """`mode`, or "none" where the classes are close enough to equal."""
    counts = np.bincount(labels, minlength=2)
    return mode if counts.max() > TOLERATED_RATIO * counts.min() else "none"


def sample_weights(mode: str, labels: Labels) -> Floats:
    """Weights that give both classes the same total if "weights" applies, and else ones."""
    if applied_mode(mode, labels) != "weights":
        return np.ones(len(labels))
    return (len(labels) / (2 * np.bincount(labels)))[labels]


def resample(mode: str, features: Floats, labels: Labels, seed: int) -> tuple[Floats, Labels]:
    """The training rows after "undersample" or "smote"; other modes leave them as they are."""
    match applied_mode(mode, labels):
        case "undersample":
            from imblearn.under_sampling import RandomUnderSampler

            return RandomUnderSampler(random_state=seed).fit_resample(features, labels)
        case "smote":
            from imblearn.over_sampling import SMOTE

            neighbours = min(5, int(np.bincount(labels).min()) - 1)
            if not neighbours:
                raise ValueError("SMOTE needs two training windows of the smaller class")
            return SMOTE(random_state=seed, k_neighbors=neighbours).fit_resample(features, labels)
    return features, labels
