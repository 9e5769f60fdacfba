"""Getting a model that is ready: from a file, or the one recommended for a species."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench.console import note
from bench.errors import InputError, choose
from bench.sites import model_file
from bench.sites.model import Model

SHIPPED = Path(__file__).with_name("shipped")
RODENTS = (
    "This is the human model, because no rodent dataset here can teach a model to rank GGACU "
    "sites. How well it carries over to rodents has not been measured."
)


@dataclass(frozen=True)
class Species:
    organism: str  # of the model
    dataset: str
    caveat: str = ""

    @property
    def file(self) -> Path:
        return SHIPPED / f"{self.organism.lower()}.m6a"

    @property
    def shipped(self) -> bool:
        return self.file.is_file()


SPECIES = {
    "arabidopsis": Species("Arabidopsis", "a101-transcripts"),
    "yeast": Species("yeast", "S51"),
    "human": Species("human", "human-transcripts"),
    "mouse": Species("human", "human-transcripts", RODENTS),
    "rat": Species("human", "human-transcripts", RODENTS),
}


def load_model(source: Model | str | Path | None = None, *, species: str | None = None) -> Model:
    """Open a model file, or take the model for a species."""
    if species and source is None:
        return species_model(species)
    if species or source is None:
        raise InputError("Give either a model file or a species.")
    return source if isinstance(source, Model) else model_file.read(Path(source).expanduser())


def species_model(
    species: str,
    data_dir: str | Path | None = None,
    jobs: int | None = None,
    on_fit: Callable[[], None] = lambda: None,
) -> Model:
    """The model that ships with the package, or else one that is trained once and kept."""
    known = recommended(species)
    if known.shipped:
        return model_file.read(known.file)

    from bench.sites.training import train

    return train(known.dataset, data_dir=data_dir, jobs=jobs, reuse=True, on_fit=on_fit)


def recommended(species: str) -> Species:
    known = SPECIES[choose(species, SPECIES, "species")]
    if known.caveat:
        note(known.caveat)
    return known
