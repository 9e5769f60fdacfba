"""The methods paragraph of a paper, from what was run."""

from collections.abc import Mapping, Sequence
from typing import Any

from bench import __version__
from bench.data.dataset import Dataset
from bench.running.built_in import BuiltIn
from bench.running.estimator import Estimator
from bench.running.tuning import INNER_FOLDS
from bench.scoring.ranks import FEWEST_DATASETS
from bench.study.entries import Entry
from bench.study.plan import Plan
from bench.study.section import Section
from bench.text import listing

IMPLEMENTED = "The published methods were run in m6a-bench's implementations."
CONTEXT = "where each site lies on its transcript, in the datasets that say so"


def methods(plan: Plan, sections: Sequence[Section]) -> list[str]:
    """Its paragraphs: the data, the methods, the evaluation and the software."""
    comparison, *others = sections
    evaluation = [comparison.method(), *(section.method() for section in others)]
    ranked = [entry for entry in plan.entries if entry.datasets is None]
    if len(comparison.scope.datasets) >= FEWEST_DATASETS and len(ranked) > 1:
        evaluation.insert(
            1,
            "Mean ranks over the datasets were compared by Friedman's test and by the critical "
            "difference of Nemenyi's test (Demšar 2006).",
        )
    return [
        f"We used {listing([_dataset(dataset) for dataset in plan.datasets])}.",
        _entries(plan),
        " ".join(evaluation),
        _software(plan.entries),
    ]


def _dataset(dataset: Dataset) -> str:
    facts = f"{len(dataset):,} windows of {dataset.length} nt, {dataset.labels.sum():,} positive"
    return f"{dataset.name} ({'; '.join(filter(None, [facts, dataset.credit]))})"


def _entries(plan: Plan) -> str:
    """A published method that runs under its own name needs no more than its citation."""
    has_context = any(dataset.has_context for dataset in plan.datasets)
    names, sentences, remarks = [], [], []
    for entry in plan.entries:
        citation = _plain_citation(entry)
        names.append(f"{entry.name} ({citation})" if citation else entry.name)
        sentences += [] if citation else [_entry(entry)]
        if isinstance(one := entry.entrant, BuiltIn):
            remarks += [IMPLEMENTED * bool(one.entry.citation), one.entry.caveat]
            if has_context and one.entry.uses_context and one.chosen.get("context", True):
                sentences.append(f"{entry.name} also saw {CONTEXT}.")
    remarks = list(filter(None, dict.fromkeys(remarks)))
    return " ".join([f"We compared {listing(names)}.", *sentences, *remarks])


def _plain_citation(entry: Entry) -> str:
    one = entry.entrant
    if not isinstance(one, BuiltIn) or one.chosen or one.tune or entry.name.lower() != one.method:
        return ""
    return one.entry.citation


def _entry(entry: Entry) -> str:
    entrant = entry.entrant
    if isinstance(entrant, BuiltIn):
        sentence = f"{entry.name} is {_built_in(entrant)}"
    elif isinstance(entrant, Estimator):
        sentence = f"{entry.name} is the estimator {entrant.origin}"
    else:
        sentence = f"{entry.name} is a {entrant.kind}, made elsewhere and not refitted"
    if entrant.chosen:
        sentence += f", with {listing([f'{k} = {v}' for k, v in entrant.chosen.items()])}"
    if entrant.threshold is not None:
        sentence += f", calling scores from {entrant.threshold:g} up"
    return f"{sentence}.{_tuning(entrant.tune)}"


def _built_in(entrant: BuiltIn) -> str:
    entry = entrant.entry
    if entry.control:
        return f"{entry.control} of m6a-bench"
    method = "" if entrant.name.lower() == entrant.method else f"{entrant.method}, "
    if entry.citation:
        return f"{method}a published method ({entry.citation})"
    return f"{method}a predictor of m6a-bench's own"


def _tuning(grid: Mapping[str, Sequence[Any]]) -> str:
    if not grid:
        return ""
    ranges = [f"{name} from {{{', '.join(map(str, values))}}}" for name, values in grid.items()]
    return (
        f" Inside each training fold, {INNER_FOLDS}-fold cross-validation chose its "
        f"{listing(ranges)} by AUC."
    )


def _software(entries: Sequence[Entry]) -> str:
    versions = {name: v for entry in entries for name, v in entry.entrant.versions.items()}
    python = versions.pop("python")
    libraries = listing([f"{name} {version}" for name, version in sorted(versions.items())])
    return f"The study was run with m6a-bench {__version__} on Python {python}, with {libraries}."
