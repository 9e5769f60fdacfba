from zipfile import ZipFile

import numpy as np
import pytest

import bench
from bench.reference import Transcript
from bench.sites import training
from bench.sites.choosing import SPECIES
from bench.sites.scanning import Scan
from predictors.sequences import decode


@pytest.mark.parametrize(
    ("species", "levels"), [("human", ("none", "mrna", "exons")), ("arabidopsis", ("none", "mrna"))]
)
def test_a_shipped_model_is_small_and_needs_no_training(species, levels, monkeypatch):
    monkeypatch.delattr(training, "train")
    model, known = bench.load_model(species=species), SPECIES[species]
    assert (model.provenance.dataset, model.levels) == (known.dataset, levels)
    assert f"for {known.organism} RNA" in model.describe()
    assert "come from whole transcripts" in model.describe()
    assert known.file.stat().st_size <= 3_000_000
    with ZipFile(known.file) as archive:
        assert b'"keeps_training_windows": false' in archive.read("model.json")


def test_a_short_window_scores_as_the_same_fragment_does_in_a_scan():
    model = bench.load_model(species="human")
    flanks = decode(np.random.default_rng(0).integers(4, size=(2, 48), dtype=np.uint8))
    window = "GGACU".join(flanks)
    scanned = Scan(model).score([Transcript.bare("t", window)]).set_index("position")
    assert bench.predict(model, [window])["score"][0] == scanned["score"][51]
    with pytest.raises(bench.InputError, match="needs 41"):
        bench.predict(model, [window[40:-40]])


def test_rodents_are_told_that_they_get_the_human_model(capsys):
    assert bench.load_model(species="Mouse").organism == "human"
    assert "human model" in capsys.readouterr().err
