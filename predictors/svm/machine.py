"""Support vector machines on encoded windows, one class a kernel."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.preprocessing import StandardScaler

from predictors.base import Floats, Labels
from predictors.imbalance import applied_mode, resample, sample_weights
from predictors.svm.gkm import gkm_kernel, gkm_scores
from predictors.svm.kernels import Rows, gaussian, gram, require_room, squared_distances
from predictors.svm.solver import Dual
from predictors.threads import blocks, in_threads

SCORING_BLOCK = 512


@dataclass(kw_only=True)
class SVM:
    """Subclasses write `kernel`. The fields are the settings, and `fit` adds the rest."""

    C: float
    width: float = 1  # a factor on gamma, where the kernel has one
    imbalance: str = "weights"
    random_state: int = 0

    COSTS: ClassVar[Sequence[float]] = (0.125, 0.5, 2.0, 8.0)  # the grid
    WIDTHS: ClassVar[Sequence[float]] = (1.0,)

    def kernel(self, a: Rows, b: Rows) -> Floats:
        raise NotImplementedError

    def check(self, labels: Labels) -> None:
        """Refuse, before any work is done, what cannot be fitted."""
        _require_positive("C", self.C)
        fewer, more = sorted(np.bincount(labels))
        resampled = {"undersample": 2 * fewer, "smote": 2 * more}
        require_room(resampled.get(applied_mode(self.imbalance, labels), len(labels)))

    def fit(self, features: Rows, labels: Labels) -> Self:
        rows, labels = self._training_rows(features, labels)
        dual = Dual(gram(self.kernel, rows), labels).solve(self.costs(labels))
        support = np.flatnonzero(dual.coefficients)
        self.coefficients_, self.intercept_ = dual.coefficients[support], dual.intercept
        del dual  # frees the kernel before the support vectors are copied
        self.vectors_ = rows[support]
        return self

    def decision_function(self, features: Rows) -> Floats:
        # In double precision, so that BLAS's rounding, which depends on the batch, stays unseen.
        rows, vectors = self._widened(self.scaled(features)), self._widened(self.vectors_)
        values = in_threads(
            lambda block: self.kernel(rows[block], vectors) @ self.coefficients_,
            blocks(rows.shape[0], SCORING_BLOCK),
        )
        return np.concatenate(values) + self.intercept_

    def grid_values(
        self,
        features: Rows,
        labels: Labels,
        held_out: Rows,
        widths: Sequence[float],
        costs: Sequence[float],
    ) -> Floats:
        """Decision values at every setting: (widths, costs, held-out windows)."""
        rows, labels = self._training_rows(features, labels)
        weights = sample_weights(self.imbalance, labels)
        values = np.empty((len(widths), len(costs), held_out.shape[0]))
        for w, (kernel, across) in enumerate(self._kernels(rows, self.scaled(held_out), widths)):
            dual = Dual(kernel, labels)
            for c, cost in enumerate(costs):
                dual.scale(cost / costs[c - 1])
                dual.solve(cost * weights)
                values[w, c] = across @ dual.coefficients.astype(np.float32) + dual.intercept
        return values

    def costs(self, labels: Labels) -> Floats:
        """Each window's C."""
        return self.C * sample_weights(self.imbalance, labels)

    def details(self) -> dict[str, Any]:
        return {"C": self.C, "support_vectors": len(self.coefficients_)}

    def prepare(self, features: Rows) -> Self:
        """Learn what the kernel needs to know of the training features."""
        return self

    def _training_rows(self, features: Rows, labels: Labels) -> tuple[Rows, Labels]:
        rows = self.prepare(features).scaled(features)
        return resample(self.imbalance, rows, labels, self.random_state)

    def scaled(self, features: Rows) -> Rows:
        return features

    def _widened(self, rows: Rows) -> Rows:
        return rows

    def _kernels(
        self, rows: Rows, held_out: Rows, widths: Sequence[float]
    ) -> Iterator[tuple[Floats, Floats]]:
        yield gram(self.kernel, rows), self.kernel(held_out, rows)


@dataclass(kw_only=True)
class RBFSVM(SVM):
    """`gamma` "scale" is 1 / (columns × variance), as in scikit-learn."""

    gamma: float | str = "scale"
    standardise: bool = True

    WIDTHS = (0.03, 0.1, 0.3, 1.0)

    def kernel(self, a: Floats, b: Floats) -> Floats:
        distances = squared_distances(a, b)
        return gaussian(distances, self.width * self.gamma_, out=distances)

    def check(self, labels: Labels) -> None:
        super().check(labels)
        if self.gamma != "scale":
            _require_positive('gamma, unless "scale",', self.gamma)

    def details(self) -> dict[str, Any]:
        return super().details() | {"gamma": self.width * self.gamma_}

    def prepare(self, features: Floats) -> Self:
        self.scaler_ = StandardScaler().fit(features) if self.standardise else None
        if self.gamma != "scale":
            self.gamma_ = float(self.gamma)
            return self
        scaler = self.scaler_
        variance = np.mean(scaler.var_ / scaler.scale_**2) if scaler else features.var()
        self.gamma_ = float(1 / (features.shape[1] * variance)) if variance > 1e-20 else 1.0
        return self

    def scaled(self, features: Floats) -> Floats:
        return (self.scaler_.transform(features) if self.scaler_ else features).astype(np.float32)

    def _widened(self, rows: Floats) -> Floats:
        return rows.astype(float)

    def _kernels(
        self, rows: Floats, held_out: Floats, widths: Sequence[float]
    ) -> Iterator[tuple[Floats, Floats]]:
        """Distances are computed once for all widths, and each kernel overwrites the last."""
        within, across = gram(squared_distances, rows), squared_distances(held_out, rows)
        outs = (within, across) if len(widths) == 1 else map(np.empty_like, (within, across))
        out_within, out_across = outs
        for width in widths:
            gamma = width * self.gamma_
            yield gaussian(within, gamma, out_within), gaussian(across, gamma, out_across)


@dataclass(kw_only=True)
class LinearSVM(SVM):
    """For sparse features, which stay unscaled."""

    def kernel(self, a: Rows, b: Rows) -> Floats:
        return (b @ a.T).T.toarray()


@dataclass(kw_only=True)
class GappedKmerSVM(SVM):
    """Its rows are the windows themselves."""

    both_strands: bool = True

    COSTS = ()

    def kernel(self, a: Rows, b: Rows) -> Floats:
        return gkm_kernel(a, b, self.both_strands)

    def decision_function(self, features: Rows) -> Floats:
        sums = gkm_scores(features, self.vectors_, self.coefficients_, self.both_strands)
        return sums + self.intercept_


def _require_positive(name: str, value: object) -> None:
    if not isinstance(value, int | float | np.number) or not 0 < value < np.inf:
        raise ValueError(f"{name} is a number above 0, not {value!r}")
