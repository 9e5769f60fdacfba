from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import bench
from bench.data.dataset import Dataset
from bench.data.demo import simulate
from bench.reference import Sites, Transcript
from bench.sites import held_out, training
from bench.sites.choosing import SPECIES, Species

QUICK = {"predictor": "ram-npps", "settings": {"ram-npps.tune": False}, "jobs": 1}


def simulated_mrnas(count, seed):
    """Rich in GGACU and AAACA. Every fourth has a coding region that is not its longest ORF."""
    random = np.random.default_rng(seed)

    def stretch(pieces):
        motifs = random.choice(["GGACU", "AAACA"], pieces)
        return "".join(motif + "".join(random.choice([*"CGU"], 13)) for motif in motifs)

    for number in range(count):
        parts = stretch(random.integers(5, 12)), stretch(random.integers(22, 30)), stretch(15)
        start = len(parts[0])
        stop = start + 3 + len(parts[1])
        yield Transcript(
            f"t{seed}.{number}",
            f"{parts[0]}AUG{parts[1]}UAA{parts[2]}",
            start_codon=start,
            stop_codon=stop - 120 * (number % 4 == 0),
            junctions=(start + 50, stop - 60),
        )


def candidates(transcripts):
    """All of them. Sites are common in the 3' UTR, so one pooled threshold would not hold there."""
    sites = Sites.candidates(transcripts, ["GGACU", "AAACA"])
    chance = np.where(sites.regions() == "3utr", 0.3, 0.03)
    table = sites.context().assign(
        id=np.arange(len(sites)),
        sequence=["".join("ACGUN"[code] for code in row) for row in sites.windows(41)],
        label=(np.random.default_rng(0).random(len(sites)) < chance).astype(int),
        part="train",
        transcript=sites.each("name"),
        position=sites.position + 1,
    )
    return sites, Dataset("mine", table)


class NearTheStop:
    """Learns nothing, so its held-out scores are known."""

    uses_context = True

    def fit(self, table, labels):
        return self

    def decision_function(self, table):
        return -(table["from_stop_codon"] - 80).abs().fillna(0) + table["sequence"].str.count("G")


@pytest.fixture(scope="module")
def mrnas():
    return list(simulated_mrnas(60, seed=1))


def test_new_non_sites_are_called_at_the_stated_rate():
    model = bench.train(simulate(2000, 21, test=0), **QUICK)
    fresh = simulate(5000, 21, seed=9, positives=0).windows["sequence"]
    rates = [bench.predict(model, fresh, specificity=asked)["call"].mean() for asked in (0.9, 75)]
    assert rates == pytest.approx([0.1, 0.25], abs=0.03)
    assert "from windows" in model.describe()


def test_only_motifs_of_both_classes_are_scanned_and_calibrated():
    table = simulate(200, 11, test=0).windows
    shortcut = table.index[table["label"] == 0][:30]
    table.loc[shortcut, "sequence"] = (
        table["sequence"].str[:3] + "UUAUU" + table["sequence"].str[8:]
    )
    model = bench.train(Dataset("mine", table), "control-motif")
    motifs = table["sequence"].str[3:8]
    shared = set(motifs[table["label"] == 0]) & set(motifs[table["label"] == 1])
    assert set(model.motifs) == shared and "UUAUU" not in shared
    assert model.calibrations["none"].non_sites == sum(motifs.isin(shared) & (table["label"] == 0))


def test_the_stated_specificity_holds_in_each_region_of_new_transcripts(mrnas):
    model = bench.train(candidates(mrnas)[1], NearTheStop())
    sites, fresh = candidates(list(simulated_mrnas(150, seed=2)))
    judged = model.judge(fresh.codes, context=fresh.context).assign(region=sites.regions())
    false_calls = judged[fresh.labels == 0].groupby("region", observed=True)["call"].mean()
    assert set(judged["context"]) == {"exons"}
    assert false_calls["3utr"] == pytest.approx(0.1, abs=0.03)
    assert false_calls[["5utr", "cds"]].max() < 0.02
    assert "each of the 5' UTR, the coding region and the 3' UTR" in model.describe()


def test_the_mrna_level_is_measured_on_what_a_bare_scan_gives(mrnas, monkeypatch):
    sites, dataset = candidates(mrnas)
    reference = SimpleNamespace(read=lambda: mrnas)
    monkeypatch.setattr(held_out, "read_reference_of", lambda *_: reference)
    model = bench.train(replace(dataset, name="human-transcripts").as_built_in(), NearTheStop())

    bare = Sites.candidates([Transcript.bare(t.name, t.sequence) for t in mrnas], model.motifs)
    judged = model.judge(bare.windows(41), context=bare.context())
    judged = judged.assign(region=sites.regions(), label=dataset.labels).query("context == 'mrna'")
    found = judged.query("label == 1")["call"].mean()
    assert model.calibrations["mrna"].sensitivity(0.9) == found
    assert model.calibrations["exons"].sensitivity(0.9) != found
    non_sites = judged.query("label == 0")
    assert 0.09 < non_sites.groupby("region", observed=True)["call"].mean().max() <= 0.1
    assert "This model is for human RNA" in model.describe(contexts={"mrna"})


def test_a_model_claims_whole_transcripts_only_if_it_was_measured_on_them(mrnas):
    dataset = candidates(mrnas)[1]
    whole = bench.train(dataset, NearTheStop())
    assert "come from whole transcripts" in whole.describe(contexts={"exons"})
    assert "annotated coding regions" not in whole.describe(contexts={"exons"})
    assert "annotated coding regions" in whole.describe(contexts={"mrna"})
    sampled = dataset.subset((dataset.labels == 1) | (np.arange(len(dataset)) % 2 == 0))
    assert "not from whole transcripts" in bench.train(sampled, NearTheStop()).describe()


def test_a_model_uses_the_richest_context_that_it_was_trained_on(mrnas):
    sites, _ = candidates([t for t in mrnas if t.at_level("mrna").level == "mrna"])
    model = bench.train(candidates([t.at_level("mrna") for t in mrnas])[1], NearTheStop())
    mixed = pd.concat([sites.at_level(level).context()[:1] for level in ("exons", "none", "mrna")])
    judged = model.judge(sites.windows(41)[[0, 0, 0]], context=mixed)
    assert judged["context"].tolist() == ["mrna", "none", "mrna"]
    assert model.judge(sites.windows(41)[:0]).empty


def test_no_fit_sees_a_held_out_row_or_the_gene_that_it_scores(mrnas):
    class Remembering:
        uses_context = True

        def fit(self, table, labels):
            self.seen = set(table["exon_length"])
            assert max(self.seen) < 50

        def decision_function(self, table):
            return table["exon_length"].isin(self.seen).astype(float)

    table = candidates(mrnas)[1].windows
    gene = pd.factorize(table["transcript"])[0]
    table = table.assign(exon_length=gene, part=np.where(gene < 50, "train", "test"))
    model = bench.train(Dataset("mine", table), Remembering())
    assert model.provenance.genes == sorted(set(table["transcript"][gene < 50]))
    assert model.threshold(1, "exons") == 0


def test_a_users_estimator_scans_and_is_not_saved(tmp_path, transcript):
    pairs = CountVectorizer(analyzer="char", ngram_range=(2, 2))
    estimator, data = (
        make_pipeline(pairs, LogisticRegression()),
        simulate(200, 21, signal=3, test=0),
    )
    with pytest.raises(bench.InputError, match="Pipeline cannot be saved"):
        bench.train(data, estimator, output=tmp_path / "m.m6a")
    model = bench.train(data, estimator)
    (tmp_path / "t.fa").write_text(f">t\n{transcript}")
    sites = bench.scan(model, tmp_path / "t.fa").query("padded == 0")
    windows = [transcript[position - 11 : position + 10] for position in sites["position"]]
    expected = estimator.fit(data.sequences(), data.labels).decision_function(windows)
    assert sites["score"].tolist() == pytest.approx(expected, abs=1e-6)
    site = f"t:{sites['position'].iloc[0]}"
    changed = bench.variants(model, site=site, transcripts=tmp_path / "t.fa")
    assert sites["score"].iloc[0] in set(changed["score_ref"])


def test_train_keeps_its_input_and_says_when_the_file_holds_windows(command):
    simulate(80, 11).windows.to_csv("mine.csv", index=False)
    before, train = Path("mine.csv").read_text(), ("train", "--dataset", "mine.csv", "--predictor")
    Path("link.m6a").hardlink_to("mine.csv")
    status, _, err = command(*train, "control-motif", "--output", "link.m6a")
    assert (status, Path("mine.csv").read_text()) == (2, before) and "overwrite" in err
    assert "cannot be written" in command(*train, "mosaic", "--output", "mine.csv/m.m6a")[2]
    assert "Share it only" not in command(*train, "control-motif", "--output", "a.m6a")[2]
    assert "Share it only" in command(*train, "svm-pseknc", "--output", "b.m6a")[2]


def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path, monkeypatch, capsys):
    (tmp_path / "file").touch()
    monkeypatch.setattr(training, "user_cache_path", lambda _: tmp_path / "file")
    assert bench.train("demo", "control-motif", reuse=True).length == 41
    assert "cannot be kept" in capsys.readouterr().err


def test_a_failing_fit_names_its_cause():
    with pytest.raises(bench.InputError, match="C is a number above 0"):
        bench.train("demo", "gkm-svm", settings={"gkm-svm.C": -1})


def test_a_species_is_sampled_for_a_predictor_without_context(monkeypatch):
    class Counting:
        def fit(self, sequences, labels):
            self.classes = np.bincount(labels).tolist()

        def decision_function(self, sequences):
            return np.zeros(len(sequences))

    monkeypatch.setitem(SPECIES, "yeast", Species("yeast", "demo"))
    monkeypatch.setattr(training, "SAMPLED_CLASS", 50)
    model = bench.train(species="yeast", predictor=Counting())
    assert model.estimator.fitted.classes == [50, 50]
    assert model.calibrations["none"].non_sites == 225  # all of the training part's
    monkeypatch.setattr(training, "SAMPLED_CANDIDATES", 200)
    assert 150 < bench.train(species="yeast", predictor=Counting()).provenance.windows < 250
