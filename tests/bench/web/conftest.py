"""Simulated mRNAs, and models trained on them that stand in for the organisms' own."""

from dataclasses import replace
from threading import Event

import numpy as np
import pytest

import bench
from bench.data.dataset import Dataset
from bench.reference import Sites, Transcript
from bench.sites import choosing, model_file
from bench.web import choices
from predictors.sequences import decode

CODONS = ["GCT", "GAA", "CTG", "AAA", "CAT", "GGA", "CTT", "TCC", "GAC"]
START, STOP = 40, 403  # the codons' first bases


@pytest.fixture(scope="session")
def mrnas():
    """By name. They are in DNA letters, and have 600 each."""
    random = np.random.default_rng(0)

    def untranslated(length):
        return "".join(random.choice(["C", "T", "CG", "GGACT", "AAACA", "TC"], length))[:length]

    def mrna():
        coding = "".join(random.choice(CODONS, 120))
        return f"{untranslated(START)}ATG{coding}TAA{untranslated(193)}C"

    return {f"tx{number}": mrna() for number in range(1, 1174)}


@pytest.fixture(scope="session")
def gtf():
    """Puts tx1 on the plus strand, with an intron of 1,000 bases after its first 200."""
    rows = [("exon", 1, 200), ("exon", 1201, 1600), ("CDS", 41, 200), ("CDS", 1201, 1403)]
    names = 'gene_id "G1"; transcript_id "tx1"; gene_name "Abc1";'
    return "".join(f"chr1\tx\t{kind}\t{a}\t{b}\t.\t+\t.\t{names}\n" for kind, a, b in rows)


@pytest.fixture(scope="session")
def human(mrnas):
    """It uses context: most sites lie just after the stop codon."""
    bare = [Transcript.bare(name, mrnas[name]) for name in list(mrnas)[-30:]]
    sites = Sites.candidates([replace(one, junctions=(200,)) for one in bare])
    context = sites.context()
    chance = np.where(context["from_stop_codon"].between(0, 90), 0.8, 0.04)
    table = context.assign(
        id=np.arange(len(sites)),
        sequence=decode(sites.windows(41)),
        label=(np.random.default_rng(0).random(len(sites)) < chance).astype(int),
        part="train",
        gene=sites.each("name"),
    )
    return for_organism(bench.train(Dataset("made-up", table), jobs=1), "human")


def for_organism(model, organism):
    return replace(model, provenance=replace(model.provenance, organism=organism))


@pytest.fixture(scope="module")
def training(human, model_path, tmp_path_factory):
    """Two models are ready. Any other trains while this event is clear, and comes out weak."""
    folder = tmp_path_factory.mktemp("shipped")
    model_file.save(human, folder / "human.m6a")
    plant = for_organism(bench.load_model(model_path), "Arabidopsis")
    model_file.save(plant, folder / "arabidopsis.m6a")
    chance = {"none": replace(plant.calibrations["none"], matched_auc=0.5)}
    may_end = Event()

    def train(*arguments, **options):
        may_end.wait()
        return for_organism(replace(plant, calibrations=chance), "yeast")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(choosing, "SHIPPED", folder)
        patch.setattr(choices, "species_model", train)
        patch.setattr(choices, "train", train)
        may_end.set()
        yield may_end
        may_end.set()
