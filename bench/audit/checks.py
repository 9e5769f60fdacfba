"""The audit's checks. Each looks at a dataset under a split, and returns one finding."""

import math
from collections.abc import Callable
from statistics import NormalDist

import numpy as np
import pandas as pd

from bench.audit.finding import Finding, is_shortcut
from bench.data.dataset import Dataset, Mask
from bench.data.similarity import MAX_BASES, similar_groups
from bench.data.splits import Split
from bench.running.built_in import BuiltIn
from bench.running.trials import Trial, evaluate_here
from bench.scoring.metrics import scored_auc
from bench.scoring.statistics import ALPHA, Z, auc_error
from predictors.sequences import BASES

MAX_RATIO = 1.5
MAX_NEAR_OVERLAP = 0.01  # share of the tested windows
MAX_NEAR_WINDOWS = 200_000  # more would take minutes and gigabytes
MAIN_MOTIF = "GGACU"
ENOUGH_SITES = 200  # even drawn evenly from the 18 DRACH motifs, so many hold the main one
REFERENCE_AUC = 0.85
CORRELATION = 0.5  # between the AUC estimates of two predictors on one test set
POWER = 0.8
EXAMPLES = 5


def balance(dataset: Dataset, split: Split) -> Finding:
    """The value is the ratio of the larger class to the smaller, in the part where it is worst."""
    tested = split.is_tested
    parts = {"all": tested} if tested.all() else {"train": ~tested, "test": tested}
    counts = {
        part: {"positives": int(labels.sum()), "negatives": int((labels == 0).sum())}
        for part, labels in ((part, dataset.labels[rows]) for part, rows in parts.items())
    }
    ratio = max(max(count.values()) / min(count.values()) for count in counts.values())
    text = "; ".join(
        f"{part}: {count['positives']:,} positives, {count['negatives']:,} negatives"
        for part, count in counts.items()
    )
    advice = f" At {ratio:.1f} to 1, accuracy misleads." if ratio > MAX_RATIO else ""
    return Finding(ratio > MAX_RATIO, ratio, f"{text.capitalize()}.{advice}", counts)


def duplicates(dataset: Dataset, split: Split) -> Finding:
    repeats = pd.Series(2 * dataset.copies + dataset.labels).duplicated().to_numpy()
    return _counted(dataset, repeats, "Windows that repeat an earlier one of their class")


def conflicts(dataset: Dataset, split: Split) -> Finding:
    labels = pd.Series(dataset.labels).groupby(dataset.copies).transform("nunique")
    return _counted(dataset, labels.to_numpy() > 1, "Windows whose sequence has both labels")


def exact_overlap(dataset: Dataset, split: Split) -> Finding:
    copied = split.also_trained_on(dataset.copies)
    return _counted(dataset, copied, "Test windows that also occur in training", split.is_tested)


def near_overlap(dataset: Dataset, split: Split) -> Finding:
    if len(dataset) > MAX_NEAR_WINDOWS or dataset.codes.size > MAX_BASES:
        limits = f"{MAX_NEAR_WINDOWS:,} windows and {MAX_BASES:,} bases"
        return Finding(False, math.nan, f"Not checked: near copies are sought in at most {limits}.")
    near = split.also_trained_on(similar_groups(dataset.codes))
    what = "Test windows with a copy, a near copy or a shifted copy in training"
    found = _counted(dataset, near, what, split.is_tested)
    problem = found.details["share"] > MAX_NEAR_OVERLAP
    advice = " Within one dataset, --protocol grouped keeps them together." if problem else ""
    return Finding(problem, found.value, found.finding + advice, found.details)


def central_motif(dataset: Dataset, split: Split) -> Finding:
    """The value is the AUC of `control-motif`."""
    counts = pd.crosstab(dataset.motifs, dataset.labels)
    counts = counts.loc[counts.sum(axis=1).sort_values(ascending=False, kind="stable").index]
    alone = counts[~counts.index.isin(dataset.shared_motifs)].sum() / counts.sum()
    problem, score, scored = _control("control-motif", dataset, split)
    opening = "Central-motif shortcut: the" if problem else "The"
    text = (
        f"{opening} central 5-mer alone scores {scored}. "
        f"{alone[1]:.0%} of positives and {alone[0]:.0%} of negatives have a 5-mer that the "
        f"other class lacks.{' Judge predictors by the matched AUC.' if problem else ''}"
    )
    motifs = {
        motif: {"positives": int(positives), "negatives": int(negatives)}
        for motif, negatives, positives in counts.itertuples()
    }
    return Finding(problem, score["auc"], text, {**score, "motifs": motifs})


def composition(dataset: Dataset, split: Split) -> Finding:
    """The value is the AUC of `control-composition`."""
    shares = np.array([(dataset.codes == code).mean(axis=1) for code in range(len(BASES))])
    positive, negative = (shares[:, dataset.labels == label].mean(axis=1) for label in (1, 0))
    widest = np.abs(positive - negative).argmax()
    problem, score, scored = _control("control-composition", dataset, split)
    text = (
        f"{'Composition signal: base' if problem else 'Base'} frequencies alone score "
        f"{scored}. The widest gap is in {BASES[widest]}: "
        f"{positive[widest]:.1%} in positives, {negative[widest]:.1%} in negatives."
    )
    bases = {
        base: {"positives": float(positive[code]), "negatives": float(negative[code])}
        for code, base in enumerate(BASES)
    }
    return Finding(problem, score["auc"], text, {**score, "bases": bases})


def motif_coverage(dataset: Dataset, split: Split) -> Finding:
    """The value is the share of positives at the main m6A motif."""
    sites = dataset.motifs[dataset.labels == 1]
    share = float(np.mean(sites == MAIN_MOTIF))
    is_m6a = np.mean([motif[2:4] == "AC" for motif in sites]) > 0.5
    problem = bool(is_m6a and len(sites) >= ENOUGH_SITES and share == 0)
    text = f"{share:.1%} of positives are at {MAIN_MOTIF}, the main m6A motif."
    advice = " A model trained here cannot learn those sites." if problem else ""
    return Finding(problem, share, text + advice)


def detectable_gap(dataset: Dataset, split: Split) -> Finding:
    """The smallest AUC gap that a paired test at 5% finds with the stated power."""
    labels = dataset.labels[split.is_tested]
    positives, negatives, a = int(labels.sum()), int((labels == 0).sum()), REFERENCE_AUC
    error = auc_error(a, positives, negatives) * math.sqrt(2 * (1 - CORRELATION))
    gap = (Z + NormalDist().inv_cdf(POWER)) * error
    text = (
        f"{len(labels):,} test windows can detect an AUC gap of about {gap:.3f} between two "
        f"predictors near AUC {a}. Each test window moves the accuracy by "
        f"{100 / len(labels):.2g} percentage points."
    )
    assumed = {"auc": a, "correlation": CORRELATION, "power": POWER, "significance": ALPHA}
    return Finding(False, gap, text, assumed)


def _counted(dataset: Dataset, found: Mask, what: str, among: Mask | None = None) -> Finding:
    """The value is the number of windows found."""
    count, total = int(found.sum()), len(dataset) if among is None else int(among.sum())
    ids = dataset.ids[found][:EXAMPLES].tolist()
    amount = f"{count:,} of {total:,} ({count / total:.1%}), such as {ids[0]!r}" if ids else "none"
    return Finding(count > 0, count, f"{what}: {amount}.", {"share": count / total, "ids": ids})


def _control(name: str, dataset: Dataset, split: Split) -> tuple[bool, dict[str, float], str]:
    """Whether the control does too well, its figures, and the same in words."""
    scored = evaluate_here(Trial(split, BuiltIn.named(name))).scores
    labels, estimate = scored["label"].to_numpy(), scored_auc(scored)
    low, high = estimate.interval
    accuracy = float(np.mean(scored["call"] == labels))
    problem = is_shortcut(estimate.value, labels.sum(), (labels == 0).sum(), split.count)
    figures = {"auc": estimate.value, "auc_low": low, "auc_high": high, "acc": accuracy}
    text = f"AUC {estimate.value:.3f} (95%: {low:.3f} to {high:.3f}), accuracy {accuracy:.2%}"
    return problem, figures, text


CHECKS: dict[str, Callable[[Dataset, Split], Finding]] = {
    "balance": balance,
    "duplicates": duplicates,
    "conflicts": conflicts,
    "exact-overlap": exact_overlap,
    "near-overlap": near_overlap,
    "central-motif": central_motif,
    "composition": composition,
    "motif-coverage": motif_coverage,
    "detectable-gap": detectable_gap,
}
