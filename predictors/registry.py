"""Every built-in predictor by name. Listing them imports none."""

from dataclasses import dataclass
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class Entry:
    target: str  # module:class
    summary: str
    cost: float  # rough core-seconds to fit 4,000 windows of 101 nt; orders and estimates work
    growth: float = 1  # the cost grows as this power of the number of windows
    default: bool = True
    needs: tuple[str, str] | None = None  # an optional library, and the extra that installs it
    caveat: str = ""  # printed on every leaderboard that lists the predictor

    def seconds(self, windows: int, length: int) -> float:
        # Shorter windows save little: they take more epochs or solver steps.
        return self.cost * (windows / 4000) ** self.growth * max(length / 101, 1) ** 0.5

    @property
    def installed(self) -> bool:
        return self.needs is None or find_spec(self.needs[0]) is not None


REGISTRY = {
    "m6age": Entry(
        "predictors.m6age:M6AGE",
        "sequence features, graph embeddings, CatBoost (Wang 2021)",
        32,
        0.7,
    ),
    "m6a-hpcs": Entry(
        "predictors.m6a_hpcs:M6AHPCS", "SVM on selected properties (Zhang 2016)", 12, 1.4
    ),
    "targetm6a": Entry(
        "predictors.targetm6a:TargetM6A", "SVM on position propensities (Li 2016)", 3.5, 1.3
    ),
    "ram-npps": Entry(
        "predictors.ram_npps:RAMNPPS", "SVM on pair position specificity (Xing 2017)", 2, 1.4
    ),
    "m6apred-el": Entry("predictors.m6apred_el:M6APredEL", "vote of three SVMs (Wei 2018)", 5, 1.5),
    "ram-esvm": Entry(
        "predictors.ram_esvm:RAMESVM", "vote of PseDNC, motif and gkm SVMs (Chen 2017)", 6, 1.8
    ),
    "deepm6aseq": Entry(
        "predictors.deepm6aseq:DeepM6ASeq",
        "convolutions and an LSTM (Zhang and Hamada 2018)",
        150,
        0.7,
        needs=("torch", "deep"),
    ),
    "mosaic": Entry(
        "predictors.mosaic:Mosaic",
        "this project's own predictor",
        4,
        caveat="Mosaic was developed on training parts of the built-in datasets, S51 and M41 "
        "excepted (S21's training part overlaps S51).",
    ),
    "control-motif": Entry(
        "predictors.controls:MotifControl", "control: look-up of the central 5-mer", 0.01
    ),
    "control-composition": Entry(
        "predictors.controls:CompositionControl", "control: base composition alone", 0.02
    ),
    "svm-pseknc": Entry(
        "predictors.ram_esvm:SVMPseKNC", "RAM-ESVM's PseDNC member", 0.6, default=False
    ),
    "svm-motif": Entry(
        "predictors.ram_esvm:SVMMotif", "RAM-ESVM's motif member", 1, 1.5, default=False
    ),
    "gkm-svm": Entry(
        "predictors.ram_esvm:GkmSVM", "RAM-ESVM's gapped k-mer member", 4, 2, default=False
    ),
}
CONTROLS = ("control-motif", "control-composition")


def create(name: str, **parameters: Any) -> Any:
    """A new, unfitted predictor, such as ``create("m6age", iterations=20000)``."""
    return resolve_name(REGISTRY[name].target)().set_params(**parameters)
