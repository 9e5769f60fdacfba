"""What a file states beside its sequences: splits, strands, classes and the optional columns."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.data.readers import Reading, label_values, read_labelled, read_pair, read_windows, tables
from bench.delimited import to_csv
from bench.errors import InputError
from predictors.context import CONTEXT_COLUMNS

A, B, C = "ACGUGACUCAG", "UUGAAACAUGC", "GGCAGACCUAA"


@pytest.fixture
def file(tmp_path):
    def write(text, name="windows"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def fasta(*headers):
    return "".join(f">{header}\n{s}\n" for header, s in zip(headers, (A, B, C), strict=False))


def marked(form, words):
    head, row = form
    return head + "".join(row.format(s, word) for s, word in zip((A, B, C), words, strict=True))


SPLIT_FORMS = [
    ("sequence,label,split\n", "{},1,{}\n"),
    ("sequence,label,group\n", "{},1,{}\n"),
    ("", "{},1,{}\n"),
    ("", ">x|1|{1}\n{0}\n"),
    ("", ">x label=1 split={1}\n{0}\n"),
]


@pytest.mark.parametrize("form", SPLIT_FORMS)
@pytest.mark.parametrize("word", ["val", "Valid", "VALIDATION", "dev", "validation_set"])
def test_validation_is_tested_only_where_there_is_no_test_part(file, form, word):
    windows, notes = read_labelled(file(marked(form, ["train", word, "Training"])))
    assert windows["part"].tolist() == ["train", "test", "train"]
    assert "1 validation windows are the test part" in notes[-1]

    windows, notes = read_labelled(file(marked(form, ["train", word, "testing"])))
    assert windows[["sequence", "part"]].to_numpy().tolist() == [[A, "train"], [C, "test"]]
    assert "1 validation windows are left out of both training and testing" in notes[-1]


@pytest.mark.parametrize(
    ("column", "words"),
    [
        ("set", ["Training set", "Independent test", "train"]),
        ("data_split", ["train", "hold-out", "train"]),
        ("is_test", [0, 1, 0]),
        ("train", [True, False, True]),
    ],
)
def test_other_ways_to_state_a_split(file, column, words):
    windows, _ = read_labelled(file(marked((f"seq,label,{column}\n", "{},1,{}\n"), words)))
    assert windows["part"].tolist() == ["train", "test", "train"]


def test_a_split_is_never_ignored_silently(file):
    with pytest.raises(InputError, match="row 3 is marked neither"):
        read_labelled(file(marked(SPLIT_FORMS[0], ["train", "vall", "vall"])))
    for words in ([1, 2, 3], ["val", "test", "test"]):
        windows, notes = read_labelled(file(marked(SPLIT_FORMS[0], words)))
        assert set(windows["part"]) == {"train"}
        assert "not used" in notes[0]


def test_a_gene_that_is_called_like_a_part_is_no_split(file):
    windows, notes = read_labelled(file(fasta("a|1|TST", "b|0|ACTB", "c|1|MYC")))
    assert (set(windows["part"]), notes) == ({"train"}, ())


@pytest.mark.parametrize(
    "form",
    ["chr1:100-140|{}", "1:100..140 {}", "chr1_100_140|{}", "x chr2:1,200 {}", "x strand: {}"],
)
def test_a_sign_after_coordinates_is_not_taken_for_a_label(file, form):
    with pytest.raises(InputError, match="could be the strand"):
        read_labelled(file(fasta(form.format(1), form.format(-1))))
    labelled = fasta(f"N1 {form.format(1)}", f"P1 {form.format(-1)}")
    assert read_labelled(file(labelled))[0]["label"].tolist() == [0, 1]
    assert read_labelled(file(fasta(form.format(1), form.format(0))))[0]["label"].tolist() == [1, 0]


def test_nor_is_an_unnamed_column_of_signs_beside_coordinates(file):
    rows = f"chr1,100,1,{A}\nchr1,200,-1,{B}\n"
    with pytest.raises(InputError, match="could be strands"):
        read_labelled(file(rows))
    assert read_labelled(file(f"chr,pos,label,seq\n{rows}"))[0]["label"].tolist() == [1, 0]


def test_swapped_files_are_refused_if_both_say_so(file):
    pos, neg = file(fasta("P1", "P2"), "pos"), file(fasta("a|0", "b|0"), "neg")
    assert [(set(t["label"]), notes) for t, notes in read_pair(pos, neg)] == [({1}, ()), ({0}, ())]
    with pytest.raises(InputError, match="swapped"):
        read_pair(neg, pos)
    (_, notes), _ = read_pair(neg, file(fasta("a", "b")))
    assert "seems to label 2 otherwise" in notes[0]


def test_a_pair_keeps_the_split_that_both_state(file):
    pos = file(fasta("a|1|training", "b|1|testing"), "pos")
    neg = file(fasta("c|0|testing", "d|0|training"), "neg")
    parts = [table["part"].tolist() for table, _ in read_pair(pos, neg)]
    assert parts == [["train", "test"], ["test", "train"]]
    with pytest.raises(InputError, match="Mark them in both"):
        read_pair(pos, file(fasta("c", "d")))


def built():
    context = {name: [1.0, np.nan, 0.0] for name in CONTEXT_COLUMNS}
    context["from_stop_codon"] = [-1200.0, 3.0, np.nan]
    return pd.DataFrame(
        {
            "id": ["=a", "+b", "-c"],
            "sequence": [A, B, C],
            "label": [1, 0, 1],
            "part": ["train", "train", "test"],
            "transcript": ["@t1", "007", "t3"],
            "gene": ["-g", "", "TEST"],
            "chromosome": ["1", "1", "X"],
            "position": [1, 20, 300],
            **context,
            "level": [0.1 + 0.2, 0.0, np.nan],
            "coverage": [20.0, 1.0, np.nan],
        }
    )


def test_a_built_table_reads_back_whole(file, monkeypatch):
    monkeypatch.setattr(tables, "BLOCK_ROWS", 2)
    european = built().to_csv(sep=";", decimal=",", na_rep="NA")
    for source in (to_csv(built()), f"a,b{',c' * 30}\n\n\n{to_csv(built())}", european, built()):
        windows, notes = read_labelled(file(source) if isinstance(source, str) else source)
        pd.testing.assert_frame_equal(windows, built(), check_exact=True, check_like=True)
        assert notes == ()


def test_units_and_totals_around_a_built_table_are_skipped(file):
    header, *rows = to_csv(built()).splitlines()
    windows, notes = read_labelled(file("\n".join([header, ",,-", *rows, "Total,,2,,,,,0,1"])))
    assert windows["id"].tolist() == built()["id"].tolist()
    assert "skipped 2 row(s)" in notes[0]


def test_a_thousands_separator_is_never_read_as_a_decimal_comma(file):
    windows, notes = read_labelled(file(to_csv(built().assign(coverage=["20", "1,033", ""]))))
    assert "coverage" not in windows
    assert "'1,033' as its coverage" in notes[0]


def test_optional_columns_are_neither_labels_nor_ids(file):
    table = built().drop(columns=["id", "label"]).assign(is_last_exon=[1, 0, 1], level=[1, 0, 0])
    path = file(to_csv(table))
    assert read_windows(path)[0]["id"].tolist() == ["window1", "window2", "window3"]
    with pytest.raises(InputError, match="no labels found"):
        read_labelled(path)


def test_context_must_be_numbers_but_a_foreign_level_is_only_ignored(file):
    for cell in ("far", "1,234", "inf"):
        with pytest.raises(InputError, match=f"row 3 .* '{cell}' as its exon_length"):
            read_labelled(file(to_csv(built().assign(exon_length=["1", cell, ""]))))
    windows, notes = read_labelled(file(to_csv(built().assign(level="high"))))
    assert "level" not in windows
    assert "'high' as its level" in notes[0]


def test_a_frame_is_checked_like_a_file_and_left_unchanged():
    frame = pd.DataFrame(
        {"Seq": [A.lower(), None, C], "Class": [True, True, False], "vector": [[1], [2], [3]]},
        index=pd.Index([7, 7, 9], name="id"),
    )
    before = frame.copy()
    with pytest.raises(InputError, match=r"the DataFrame: row 2 \('7'\) has no sequence"):
        read_labelled(frame)
    windows, _ = read_labelled(frame, Reading(skip_invalid=True))
    assert windows.to_numpy().tolist() == [["7", A, 1, "train"], ["9", C, 0, "train"]]
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({}, "no RNA or DNA"),
        ({"sequence": [], "label": []}, "no RNA or DNA"),
        ({"sequence": [A, B]}, "no labels found"),
        ({"sequence": [A, B], "label": [1, np.nan]}, "row 2 has no label"),
        ({"sequence": [A, B], "label": pd.array([1, None])}, "row 2 has no label"),
        ({"sequence": [A, B], "label": [1, 0.5]}, "the label '0.5'"),
    ],
)
def test_bad_frames(columns, cause):
    with pytest.raises(InputError, match=cause):
        read_labelled(pd.DataFrame(columns))


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.text('ab=+-@,;" 1', min_size=1).map(str.strip).filter(bool))
def test_any_name_survives_our_own_writer(tmp_path_factory, name):
    path = tmp_path_factory.mktemp("names") / "table.csv"
    table = pd.DataFrame({"id": [name], "sequence": ["--" + A[2:]], "gene": [name]})
    path.write_text(to_csv(table))
    gene = "" if name == "-" else name  # a lone dash stands for no gene
    assert read_windows(path)[0].to_numpy().tolist() == [[name, "NN" + A[2:], gene]]


def test_label_words():
    cells = pd.Series(["1", "TRUE", "pos", "1,0", "0", "−1.0", "No", "2", ""])
    assert label_values(cells).fillna(9).tolist() == [1, 1, 1, 1, 0, 0, 0, 9, 9]


@pytest.mark.parametrize("error", ["#N/A", "#NAME?", "#REF!"])
def test_a_row_that_begins_with_a_spreadsheet_error_is_no_comment(file, error):
    rows = [f"{first},GCUAGGACUUC,{label}" for first, label in (("a", 1), (error, 0), ("# c", 1))]
    windows, _ = read_labelled(file("\n".join(["gene,sequence,label", *rows])))
    assert windows["label"].tolist() == [1, 0]
