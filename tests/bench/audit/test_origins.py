"""Where a dataset's windows come from: which region of an mRNA, and which built-in dataset."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import bench
from bench.audit import checks
from bench.data.demo import simulate

UTR, CODONS = 150, 200


@pytest.fixture(scope="module")
def mrnas(tmp_path_factory):
    """A file of mRNAs, and a window at each of their GACs with the region that it lies in."""
    random, text, windows = np.random.default_rng(0), "", []
    for number in range(40):
        first, last = ("".join(random.choice(list(bases), UTR)) for bases in ("ACG", "ACGT"))
        coding = "".join(random.choice(["GAC", "GCA", "AAG", "CTC", "GGC", "CCT"], CODONS))
        mrna = f"{first}ATG{coding}TAA{last}{last[::-1]}"
        text += f">m{number}\n{mrna}\n"
        for at in (found.start() + 1 for found in re.finditer("GAC", mrna)):
            region = "5utr" if at < UTR else "cds" if at < UTR + 3 * CODONS + 6 else "3utr"
            if 30 <= at < len(mrna) - 35:
                windows.append((mrna[at - 30 : at + 31], region))
    (path := tmp_path_factory.mktemp("mrnas") / "mrnas.fa").write_text(text)
    return path, pd.DataFrame(windows, columns=["sequence", "region"])


@pytest.mark.parametrize(("in_utr", "elsewhere", "problem"), [(0.9, 0.03, True), (0.4, 0.4, False)])
def test_the_region_shortcut(mrnas, add_card, in_utr, elsewhere, problem):
    path, windows = mrnas
    chance = np.where(windows["region"] == "3utr", in_utr, elsewhere)
    windows = windows.assign(label=(np.random.default_rng(1).random(len(chance)) < chance) * 1)
    found = bench.audit(windows, transcripts=path, folds=2).set_index("check").loc["region"]
    shares = windows.groupby("region")["label"].transform("mean")
    assert found["value"] == pytest.approx(roc_auc_score(windows["label"], shares))
    assert found["problem"] == problem
    assert found["details"]["regions"]["5utr"]["positives"] == sum(
        windows.query("region == '5utr'")["label"]
    )


def test_what_cannot_be_checked_says_why(mrnas, command, monkeypatch):
    monkeypatch.setattr(checks, "MAX_NEAR_WINDOWS", 599)
    rows = json.loads(command("audit", "--transcripts", mrnas[0], "--json")[1])
    skipped = {row["check"]: row["finding"] for row in rows if row["value"] is None}
    assert "at most 599 windows" in skipped.pop("near-overlap")
    assert "only 0 positives and 0 negatives" in skipped.pop("region")
    assert not skipped


def test_a_built_in_is_recognised_under_another_name(add_card):
    theirs, others = (simulate(100, 41, seed, test=0).windows for seed in (1, 2))
    fasta = "".join(
        f">{'NP'[row.label]}{row.Index}\n{row.sequence}\n" for row in theirs.itertuples()
    )
    add_card("toy", {"train": fasta})
    add_card("absent", {"train": fasta}, ["unused"])

    def finding(windows):
        table = windows[["sequence", "label"]]
        row = bench.audit(table, folds=2).set_index("check").loc["built-in"]
        assert row["details"]["compared"] == ["toy"]
        return row["finding"] if row["problem"] else None

    disguised = theirs.assign(sequence=theirs["sequence"].str[10:31].str.replace("U", "t"))[::-1]
    assert finding(disguised) == "It is the built-in dataset toy."
    assert "100% of its windows are in toy, and it holds 25%" in finding(theirs[::4])
    assert "50% of its windows are in toy, and it holds 100%" in finding(
        pd.concat([theirs, others])
    )
    assert finding(pd.concat([theirs[::4], others])) is None
    assert "built-in" not in bench.audit("toy", folds=2)["check"].tolist()
