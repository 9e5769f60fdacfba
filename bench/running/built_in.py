"""One of the suite's own predictors, as an entrant."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pkgutil import resolve_name
from typing import Any, Self

import pandas as pd

from bench.data.dataset import Dataset, Rows
from bench.data.splits import Split
from bench.errors import InputError, choose
from bench.files import digest
from bench.running import provenance
from bench.running.entrant import Entrant, Scores
from predictors.context import InContext
from predictors.registry import BOOSTERS, REGISTRY, SVM_LIBRARIES, Entry

UNLISTED_COST = 5  # core-seconds, for a class of `predictors` that is not in the registry


@dataclass(frozen=True, eq=False, kw_only=True)
class BuiltIn(Entrant):
    kind = "built-in"

    method: str  # a name in the registry, or module:class in `predictors`
    code: str = ""  # a checksum of its source files
    defaults: Mapping[str, Any] = field(default_factory=dict)  # set where the estimator has them
    card: Mapping[str, Any] = field(default_factory=dict)  # the dataset's settings for it

    @classmethod
    def named(cls, name: str) -> Self:
        method = name if ":" in name else choose(name, REGISTRY, "predictor")
        entrant = cls(name=method, method=method, defaults={"device": "cpu"})
        if not entrant.entry.installed:
            raise InputError(missing_extra(method))
        return replace(entrant, code=entrant._read_code())

    @property
    def entry(self) -> Entry:
        unlisted = Entry(self.method, "", UNLISTED_COST, libraries=(*SVM_LIBRARIES, *BOOSTERS))
        return REGISTRY.get(self.method, unlisted)

    def given(self, **defaults: Any) -> Self:
        return replace(self, defaults={**self.defaults, **defaults})

    def on(self, split: Split) -> Self:
        if self.entry.needs_context and not split.dataset.has_context:
            raise InputError(
                f"{self.name} needs each site's place on its transcript, which "
                f"{split.dataset.name} lacks. `build` makes datasets that have it."
            )
        card = split.dataset.settings.get(self.method, {})
        return replace(self, card=card).given(**split.protocol.settings)

    @property
    def parameters(self) -> Mapping[str, Any]:
        return {"random_state": self.seed, **self.card, **self.defaults, **self.chosen}

    @property
    def identity(self) -> str:
        return digest(self.entry.target, self.code, self.versions)

    @cached_property
    def versions(self) -> dict[str, str]:
        return provenance.versions(self.entry.libraries)

    def _read_code(self) -> str:
        return provenance.code_digest(self.entry.target.partition(":")[0])

    @property
    def process(self) -> str:
        return "torch" * ("torch" in self.versions)  # beside LightGBM or XGBoost it can crash

    @property
    def uses_gpu(self) -> bool:
        return self.entry.uses_gpu and self.parameters.get("device") == "cuda"

    def seconds(self, split: Split) -> float:
        with_context = split.dataset.has_context and self.parameters.get("context", True)
        return self.entry.seconds(len(split.training_rows(0)), split.dataset.length, with_context)

    def build(self) -> Any:
        model = resolve_name(self.entry.target)()
        known = model.get_params()
        for name in self.card:
            if (meant := choose(name, known, f"{self.method} parameter on the card")) != name:
                raise InputError(f"the card sets {self.method}'s {name}: write {meant}")
        return model.set_params(**{n: v for n, v in self.parameters.items() if n in known})

    def fit(self, dataset: Dataset, rows: Rows, unlabelled: Rows | None = None) -> Any:
        model = self._new_model(dataset)
        shown = model.transductive and unlabelled is not None
        extra = {"unlabelled": dataset.codes[unlabelled]} if shown else {}
        return model.fit(seen_by(model, dataset, rows), dataset.labels[rows], **extra)

    def score(self, model: Any, dataset: Dataset, rows: Rows) -> Scores:
        return model.score_and_call(seen_by(model, dataset, rows))

    def leaves_one_out(self, split: Split) -> bool:
        """An untuned SVM refits without each window in turn, starting from the whole fit."""
        if split.count != len(split.dataset) or split.trainable is not None:
            return False
        from predictors.imbalance import RESAMPLING_MODES  # which loads scikit-learn

        model = self.build()
        plain = not (self.tune or self.inspect) and hasattr(model, "leave_one_out")
        return plain and not model.tune and model.imbalance not in RESAMPLING_MODES

    def leave_one_out(self, dataset: Dataset) -> tuple[Scores, dict[str, Any]]:
        """Each window's score from a fit without it, and what `about` says of those fits."""
        from scipy.special import expit

        from predictors.imbalance import applied_mode

        model = self._new_model(dataset)
        margins = model.leave_one_out(dataset.codes, dataset.labels)
        about = {"imbalance": applied_mode(model.imbalance, dataset.labels), "details": {}}
        return (expit(margins), margins > 0), super().about(model, dataset) | about

    def about(self, model: Any, dataset: Dataset) -> dict[str, Any]:
        details = model.details()
        uses_context = "context" in details or self.entry.needs_context
        return super().about(model, dataset) | {"details": details, "uses_context": uses_context}

    def facts(self, split: Split) -> dict[str, Any]:
        return super().facts(split) | {"method": self.method}

    def check_installation(self) -> None:
        here = replace(self)  # which has looked nothing up yet, where `self` knows the sender's
        differing = [name for name, v in self.versions.items() if here.versions.get(name) != v]
        if self._read_code() != self.code:
            differing.append("m6a-bench")
        if differing:
            raise RuntimeError(f"the worker has another version of {', '.join(differing)}")

    def _new_model(self, dataset: Dataset) -> Any:
        """The one place where `reproduce` puts in the leak that it demonstrates."""
        return self.build()


def seen_by(model: Any, dataset: Dataset, rows: Rows) -> Any:
    """The windows as one of our predictors takes them: codes, in context if it uses that."""
    if getattr(model, "uses_context", False) and dataset.has_context:
        return InContext.of(dataset.codes[rows], dataset.context_columns().iloc[rows])
    return dataset.codes[rows]


def list_predictors() -> pd.DataFrame:
    """The built-in predictors: name, default, installed, summary."""
    rows = [(name, e.default, e.installed, e.summary) for name, e in REGISTRY.items()]
    return pd.DataFrame(rows, columns=["name", "default", "installed", "summary"])


def missing_extra(name: str) -> str:
    library, extra = REGISTRY[name].needs or ("", "")
    return f'{name}: it needs {library}. In the checkout, run: pip install ".[{extra}]"'
