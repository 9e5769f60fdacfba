"""m6AGE: sequence features and graph embeddings, joined and given to CatBoost."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from predictors.base import Floats, Labels, Predictor
from predictors.classifiers import Classifier
from predictors.features.joined import M6AGE_ENCODERS, Joined
from predictors.graph.embedding import GraphEmbedding
from predictors.imbalance import ALL_MODES
from predictors.sequences import Codes, Windows
from predictors.threads import blocks, serial_blas

TOP_FEATURES = 20
SELECTION_TREES = 200
SELECTION_CELLS = 5_000_000  # windows × features that the selection looks at


class M6AGE(Predictor):
    """Wang et al. 2021, Front. Genet. 12:670852.

    Parameters
    ----------
    features
        Encoders out of ctd, pseknc, nps, npps1, npps2, npps3, ncp-nd, eiip and bpb. By default,
        those that own one of the 20 most important features on the training windows.
    graph
        Whether to add the graph embeddings at all.
    transductive_graph
        Whether `unlabelled` windows join the graph, as in the paper. If not, they are placed.
    neighbours, node2vec_dimensions, socdim_dimensions, grarep_dimensions, p, q, max_nodes
        See `GraphEmbedding`.
    classifier
        catboost, lightgbm, xgboost, random-forest, logistic-regression or decision-tree.
    iterations, learning_rate, depth
        For the three boosters. The rate defaults to 16 / iterations, as the authors'
        20,000 trees at 0.0008.
    borders
        CatBoost's split candidates for each feature.

    Examples
    --------
    >>> windows = ["GGCGGACUGGC", "GCGGGACUCGG", "UUAUAACAUAU", "AUUUAACAUUA"]
    >>> M6AGE(features=["nps"], iterations=50).fit(windows, [1, 1, 0, 0]).predict(windows)
    array([1, 1, 0, 0])
    """

    imbalance_modes = ALL_MODES

    def __init__(
        self,
        features: Sequence[str] | None = None,
        graph: bool = True,
        transductive_graph: bool = True,
        neighbours: int = 20,
        node2vec_dimensions: int = 16,
        socdim_dimensions: int = 16,
        grarep_dimensions: int = 16,
        p: float = 1,
        q: float = 1,
        max_nodes: int = 7000,
        classifier: str = "catboost",
        iterations: int = 1000,
        learning_rate: float | None = None,
        depth: int = 6,
        borders: int = 32,
        imbalance: str = "weights",
        device: str = "cpu",
        random_state: int = 0,
    ) -> None:
        self.features = features
        self.graph = graph
        self.transductive_graph = transductive_graph
        self.neighbours = neighbours
        self.node2vec_dimensions = node2vec_dimensions
        self.socdim_dimensions = socdim_dimensions
        self.grarep_dimensions = grarep_dimensions
        self.p = p
        self.q = q
        self.max_nodes = max_nodes
        self.classifier = classifier
        self.iterations = iterations
        self.learning_rate = learning_rate
        self.depth = depth
        self.borders = borders
        self.imbalance = imbalance
        self.device = device
        self.random_state = random_state

    @property
    def transductive(self) -> bool:  # type: ignore[override]
        return self.graph and self.transductive_graph

    def fit(self, X: Windows, y: ArrayLike, unlabelled: Windows | None = None) -> Self:
        if not isinstance(self.iterations, int | np.integer) or self.iterations < 1:
            raise ValueError(f"iterations is a whole number from 1, not {self.iterations!r}")
        codes, labels = self._training_set(X, y)
        with serial_blas():
            names = self.features or self._select_features(codes, labels)
            self.encoder_ = Joined(names).fit(codes, labels)
            if self.graph:
                nodes = codes
                if self.transductive and unlabelled is not None:
                    nodes = np.vstack([codes, self._codes(unlabelled)])
                shared = {name: getattr(self, name) for name in GraphEmbedding().get_params()}
                self.embedding_ = GraphEmbedding(**shared).fit(self._vectors(nodes))
            table = np.vstack([self._table(codes[rows]) for rows in blocks(len(codes), 8192)])
            self.classifier_ = self._classifier(self.classifier, self.iterations).fit(table, labels)
        self.imbalance_ = self.classifier_.imbalance_
        return self

    def _score(self, codes: Codes) -> Floats:
        return self.classifier_.decision_function(self._table(codes))

    def details(self) -> dict[str, Any]:
        chosen: dict[str, Any] = {"features": list(self.encoder_.names)}
        names = list(self.encoder_.get_feature_names_out())
        sequence_features = len(names)
        if self.graph:
            chosen |= {
                "nodes": len(self.embedding_.nodes_),
                "neighbours": self.embedding_.neighbours_,
            }
            names += self.embedding_.get_feature_names_out()
        if self.classifier == "catboost":
            importances = self.classifier_.importances()
            chosen["top_features"] = [
                {"name": names[i], "importance": importances[i], "graph": i >= sequence_features}
                for i in _top(importances)
            ]
        return chosen

    def _vectors(self, codes: Codes) -> Floats:
        parts = [self.encoder_.transform(codes[rows]) for rows in blocks(len(codes), 1024)]
        return np.concatenate(parts, dtype=np.float32)

    def _table(self, codes: Codes) -> Floats:
        vectors = self._vectors(codes)
        if not self.graph:
            return vectors
        return np.hstack([vectors, self.embedding_.transform(vectors)], dtype=np.float32)

    def _select_features(self, codes: Codes, labels: Labels) -> list[str]:
        everything = Joined().fit(codes, labels)
        owners = everything.owners()
        share = SELECTION_CELLS / len(owners) / len(codes)
        rng = np.random.default_rng(self.random_state)
        classes = [rng.permutation(np.flatnonzero(labels == c)) for c in (0, 1)]
        rows = np.concatenate(
            [members[: max(int(share * len(members)), 50)] for members in classes]
        )
        model = self._classifier("catboost", min(SELECTION_TREES, self.iterations))
        model.fit(everything.transform(codes[rows]), labels[rows])
        kept = {owners[i] for i in _top(model.importances())}
        return [name for name in M6AGE_ENCODERS if name in kept]

    def _classifier(self, name: str, trees: int) -> Classifier:
        rate = self.learning_rate or min(16 / trees, 0.3)
        boosting = {"n_estimators": trees, "learning_rate": rate, "max_depth": self.depth}
        options = {
            "catboost": boosting | {"border_count": self.borders},
            "lightgbm": boosting,
            "xgboost": boosting,
        }
        return Classifier(name, options.get(name), self.imbalance, self.random_state, self.device)


def _top(importances: Floats) -> list[int]:
    order = np.argsort(-importances, kind="stable")[:TOP_FEATURES]
    return order[importances[order] > 0].tolist() or order[:1].tolist()
