"""What enters a benchmark. Each kind of entrant says how it is fitted, and how it scores."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from bench.data.dataset import Dataset, Rows
from bench.data.splits import Split
from bench.files import digest
from bench.running import provenance

Scores = tuple[NDArray[np.floating], NDArray[np.integer] | None]  # and calls, if it makes any
# Computes JSON values from the entrant, a fitted model, the dataset and the tested rows.
Inspection = Callable[["Entrant", Any, Dataset, Rows], Any]


@dataclass(frozen=True, eq=False, kw_only=True)
class Entrant:
    """It is small and holds nothing fitted, so that it can be sent to a worker."""

    kind: ClassVar[str]  # how a leaderboard tells it apart
    trains: ClassVar[bool] = True
    # Whether `identity` covers all that its scores depend on, so that a stored fit is safe to use.
    reusable: ClassVar[bool] = True

    name: str
    seed: int = 0  # of the fit
    chosen: Mapping[str, Any] = field(default_factory=dict)  # settings from the user
    tune: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # searched in each fold
    threshold: float | None = None  # calls the scores at or above it
    inspect: Inspection | None = None  # what it returns is stored with each fold's scores

    @property
    def identity(self) -> str:
        """What is run, apart from its settings."""
        raise NotImplementedError

    def build(self) -> Any:
        """A new estimator with this entrant's settings, or None for a kind that has none."""
        return None

    def fit(self, dataset: Dataset, rows: Rows, unlabelled: Rows | None = None) -> Any:
        """A model for `score`. Only a transductive method is shown the `unlabelled` rows."""
        return None

    def score(self, model: Any, dataset: Dataset, rows: Rows) -> Scores:
        raise NotImplementedError

    def on(self, split: Split) -> Self:
        """Made ready for one split. Input that does not suit it is refused here."""
        return self

    def seconds(self, split: Split) -> float:
        """Rough core-seconds for one fold."""
        return 0.01

    def leaves_one_out(self, split: Split) -> bool:
        """Whether it has a quick route through all the folds of `split`: see `BuiltIn`."""
        return False

    def check_installation(self) -> None:
        """On a worker: refuse to make a result that would be filed under other code."""

    def about(self, model: Any, dataset: Dataset) -> dict[str, Any]:
        """What is stored of a fitted model beside its scores."""
        return {
            "settings": model.get_params() if hasattr(model, "get_params") else {},
            "transductive": bool(getattr(model, "transductive", False)),
            "imbalance": getattr(model, "imbalance_", "none"),
            "uses_context": dataset.has_context and bool(getattr(model, "uses_context", False)),
        }

    def facts(self, split: Split) -> dict[str, Any]:
        """What is stored with its result. A `remark` is printed on the leaderboard."""
        return {"kind": self.kind, "fit_seed": self.seed, "threshold": self.threshold}

    def with_settings(self, **settings: Any) -> Self:
        return replace(self, chosen={**self.chosen, **settings})

    def with_threshold(self, threshold: float | None) -> Self:
        """With `--threshold`, if it is a kind that takes one."""
        return self

    @property
    def parameters(self) -> Mapping[str, Any]:
        """All the settings that differ from the estimator's own."""
        return self.chosen

    @property
    def process(self) -> str:
        """Entrants share a worker process only if this is the same."""
        return ""

    @property
    def uses_gpu(self) -> bool:
        return False

    @cached_property
    def versions(self) -> dict[str, str]:
        return provenance.versions()

    @property
    def label(self) -> str:
        """Its name on a leaderboard."""
        changes = ", ".join(f"{name}={value}" for name, value in sorted(self.chosen.items()))
        return f"{self.name} ({changes})" if changes else self.name

    @property
    def fingerprint(self) -> str:
        settings, grid = (repr(sorted(one.items())) for one in (self.parameters, self.tune))
        inspection = self.inspect and f"{self.inspect.__module__}.{self.inspect.__qualname__}"
        return digest(self.identity, settings, grid, inspection)
