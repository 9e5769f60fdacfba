"""What a visitor chooses, and the models that the choices lead to."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Lock

from bench.data.cards import Card, card_names, read_card
from bench.errors import InputError
from bench.sites.choosing import SPECIES, load_model, species_model
from bench.sites.model import Model
from bench.sites.provenance import organism_of
from bench.sites.training import train
from bench.web.kept import Kept
from predictors.registry import REGISTRY

OWN_MODEL = "own"  # stands among the organisms for the file that the server was started with
DEFAULT_PREDICTOR = "mosaic"
KEPT_MODELS = 3  # of those trained here, in memory; all are kept on disk
ORGANISMS = ("human", "mouse", "rat", "arabidopsis", "yeast")
# A dataset with one of these defects teaches a model its choice of 5-mers, not where m6A lies.
UNFIT = ("central-motif", "motif-coverage")


@dataclass(frozen=True)
class Choice:
    """The fields as they were typed, so that a form can give them back."""

    organism: str = ""
    specificity: str = "90"  # a percentage
    dataset: str = ""  # none means the organism's recommended one
    predictor: str = DEFAULT_PREDICTOR
    force: bool = False

    @property
    def share(self) -> float:
        return round(float(self.specificity) / 100, 10)

    @property
    def is_recommended(self) -> bool:
        return not self.dataset and self.predictor == DEFAULT_PREDICTOR

    @property
    def caveat(self) -> str:
        return SPECIES[self.organism].caveat if self.organism in SPECIES else ""


class Models:
    """Choices are built-in names only: a visitor must not be able to name a file or a module."""

    def __init__(self, own: Path | None, data_dir: Path | None, cores: int | None) -> None:
        self._data_dir, self._cores = data_dir, cores
        self._ready = {name: load_model(one.file) for name, one in SPECIES.items() if one.shipped}
        self._trained: Kept[Model] = Kept(KEPT_MODELS)
        self._training = Lock()
        self.organisms = {name: name.capitalize() for name in ORGANISMS}
        if own:
            self._ready[OWN_MODEL] = load_model(own)
            self.organisms = {OWN_MODEL: f"Your model, {own.name}", **self.organisms}
        self.default = Choice(OWN_MODEL if own else "")
        self.datasets = {card.name: _label(card) for card in _other_fit_cards()}
        self.predictors = [
            name
            for name, entry in REGISTRY.items()
            if entry.default and entry.installed and not entry.control
        ]

    @property
    def ready(self) -> list[Model]:
        return list(self._ready.values())

    def check(self, choice: Choice) -> None:
        if choice.organism not in self.organisms:
            raise InputError("Choose the organism that your sequences come from.")
        if choice.dataset not in ("", *self.datasets) or choice.predictor not in self.predictors:
            raise InputError("Choose the training data and the method from the lists.")
        is_number = choice.specificity.replace(".", "", 1).isdecimal()
        if not (is_number and 0.5 <= choice.share <= 1):
            raise InputError("The threshold is a percentage from 50 to 100.")
        if choice.organism == OWN_MODEL:
            if not choice.is_recommended:
                raise InputError(
                    "Your model is already trained. Under Advanced, set the training data and "
                    "the method back to the recommended ones."
                )
        elif choice.dataset and organism_of(choice.dataset) != SPECIES[choice.organism].organism:
            raise InputError(
                f"{choice.dataset} holds {organism_of(choice.dataset)} RNA, and you chose "
                f"{self.organisms[choice.organism]}. Under Advanced, choose other training data."
            )

    def open(self, choice: Choice, on_fit: Callable[[], None]) -> Model:
        """Only a model that must be trained waits, since one is trained at a time."""
        if choice.is_recommended and choice.organism in self._ready:
            return self._ready[choice.organism]
        key = replace(choice, specificity="", force=False)
        if model := self._trained.get(key):
            return model
        with self._training:
            model = self._train(choice, on_fit)
        self._trained.put(key, model)
        return model

    def _train(self, choice: Choice, on_fit: Callable[[], None]) -> Model:
        if choice.is_recommended:
            return species_model(choice.organism, self._data_dir, self._cores, on_fit)
        return train(
            choice.dataset or None,
            choice.predictor,
            species=None if choice.dataset else choice.organism,
            data_dir=self._data_dir,
            jobs=self._cores,
            reuse=True,
            on_fit=on_fit,
        )


def _other_fit_cards() -> list[Card]:
    recommended = {one.dataset for one in SPECIES.values()}
    cards = (read_card(name) for name in card_names() if name not in recommended)
    return [card for card in cards if card.defects.keys().isdisjoint(UNFIT)]


def _label(card: Card) -> str:
    return f"{card.name} ({', '.join(filter(None, [organism_of(card.name), card.tissue]))})"
