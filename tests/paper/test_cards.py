"""Every card against its real files."""

import re

import pandas as pd
import pytest

from bench.audit.auditing import audit
from bench.data.cards import card_names, read_card
from bench.data.fetch import fetch
from bench.data.load import load_dataset
from bench.errors import InputError

REFERENCES = {"A101": "arabidopsis-cdna"}
FIGURES = {"balance": ".1f", "central-motif": ".2f", "composition": ".2f", "region": ".2f"}
MOTIF_CLAIMS = {
    "Every negative is RRACU": ([0], "[AG][AG]ACU"),
    "Every positive is DRACA": ([1], "[AGU][AG]ACA"),
    "Every centre is NNACA": ([0, 1], "..ACA"),
}


@pytest.mark.parametrize("name", card_names())
def test_card_agrees_with_its_files_and_their_audit(name):
    card, dataset = read_card(name), load_dataset(name)
    counts = {
        part: {"positives": labels.sum(), "negatives": (labels == 0).sum()}
        for part, labels in dataset.windows.groupby("part")["label"]
    }
    assert (counts, dataset.length) == (card.counts, card.length)
    assert dataset.windows["id"].is_unique
    assert dataset.notes == ()

    findings = audit(dataset, transcripts=REFERENCES.get(name))
    problems = findings.query("problem").set_index("check")["value"]
    assert set(problems.index) == set(card.defects) - {"shared-sites"}
    for check, value in problems.drop("motif-coverage", errors="ignore").items():
        stated = re.findall(r"\d+(?:\.\d+)?", card.defects[check].replace(",", ""))
        assert format(value, FIGURES.get(check, ".0f")) in stated
    for claim, (labels, pattern) in MOTIF_CLAIMS.items():
        if any(claim in sentence for sentence in dataset.defects):
            motifs = set(dataset.motifs[dataset.windows["label"].isin(labels)])
            assert all(re.fullmatch(pattern, motif) for motif in motifs)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("A25", "Central-motif shortcut"),
        ("H41", "Central-motif shortcut"),
        ("M41", "Central-motif shortcut"),
        ("A101", "Composition signal"),
    ],
)
def test_audit_names_the_known_shortcuts(name, words):
    assert audit(name).query("problem")["finding"].str.startswith(words).any()


@pytest.mark.parametrize(
    ("training", "test", "counts"),
    [("S21", "S51", "1,307 of 1,307 positives"), ("S51", "S21", "265 of 265 positives")],
)
def test_the_yeast_datasets_share_all_positives(training, test, counts):
    assert "shared-sites" in read_card(training).defects
    with pytest.raises(InputError, match=f"at 21 nt, {counts}"):
        load_dataset(training, test=test)


def test_a101s_card_gives_the_regions_that_the_audit_finds():
    found = audit("A101", transcripts="arabidopsis-cdna").set_index("check")["details"]["region"]
    counts = pd.DataFrame(found["regions"]).T
    shares = counts / counts.sum()
    sentence = read_card("A101").defects["region"]
    assert f"the {counts.sum(axis=None)} windows" in sentence
    assert f"{shares.loc['3utr', 'positives']:.0%} of the positives" in sentence
    assert f"{shares.loc['cds', 'negatives']:.0%} of the negatives" in sentence


@pytest.mark.parametrize("name", ["S51", "M41"])
def test_a_published_file_is_recognised(name):
    path = fetch(name, read_card(name).files[0])
    finding = audit(path).set_index("check")["finding"]["built-in"]
    assert finding.startswith(f"It is the built-in dataset {name}.")
