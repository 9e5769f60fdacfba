import gzip
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from bench import text
from bench.data.readers import Reading, read_labelled, read_table, read_windows, records
from bench.data.readers.windows import distinct
from bench.errors import InputError

A, B, C = "ACGUGACUCAG", "UUGAAACAUGC", "GGCAGACCUAA"
FASTA = f">a|1\n{A}\n>b|0\n{B}\n>c|1\n{C}\n"
EXPECTED = [[A, 1], [B, 0], [C, 1]]


@pytest.fixture
def file(tmp_path):
    def write(content):
        path = tmp_path / "windows"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def workbook(**sheets):
    book, stream = Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def other_zip():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("a.fa", FASTA)
    return stream.getvalue()


def parsed(path, **options):
    return read_labelled(path, Reading(**options))[0][["sequence", "label"]].to_numpy().tolist()


ORDINARY = {
    "bom and crlf": "\ufeff" + FASTA.replace("\n", " \r\n"),
    "old mac": FASTA.replace("\n", "\r"),
    "gzip": gzip.compress(("\ufeff" + FASTA).encode(), mtime=0),
    "dna": FASTA.lower().replace("u", "t"),
    "comments": "My windows\n# one\n\n" + FASTA.replace(">b", "; two\n\n# three\n \ufeff>b"),
    "wrapped": FASTA.replace("GAC", "G\nA C"),
    "csv": f"sequence,label\n{A},1\n{B},0\n{C},1",
    "no header": f"{A}\t1\n{B}\t-1\n{C}\t+1\n",
    "label first": f"Set one\n1,{A}\n0,{B}\n1,{C}\n",
    "spaces": f"a  {A} pos\nb  {B} neg\nc  {C} Positive\n",
    "index": f",sequences,label\n0,{A},1.0\n1,{B},0.0\n2,{C},1E+00\n",
    "numbered header": f"0,1\n{A},1\n{B},0\n{C},1\n",
    "r row names": f'"seq" "label"\n"1" "{A}" TRUE\n"2" "{B}" FALSE\n"3" "{C}" TRUE\n',
    "semicolons": f"sep=;\nSequences, 2024\n\nSeq;Class;\n{A};1,0;\n;;\n{B};0,0;\n{C};1,0;\n",
    "strand": f"strand,seq,m6a\n-1,{A},1\n1,{B},0\n-1,{C},1\n",
    "label in the id": f"id,seq\n>P1,{A}\n>N1,{B}\n>P2,{C}\n",
    "joined": f"seq,label\n{A},1\n\ufeffseq,label\n# more\n{B},0\n{C},1\n",
    "margins": f"seq,label\n(nt),\n{A},1\n{B},0\n{C},1\nTotal,2\nFrom a paper\n",
    "xlsx": workbook(
        notes=[["About these sequences"]],
        data=[
            ["Table 1"],
            [],
            [None, "Sequence", "Label"],
            *([None, s, y > 0] for s, y in EXPECTED),
        ],
    ),
}


@pytest.mark.parametrize("kind", ORDINARY)
def test_ordinary_files_read_alike(file, kind):
    assert parsed(file(ORDINARY[kind])) == EXPECTED


@pytest.mark.parametrize(
    "headers",
    [
        "x|1|training,y|-1|training,z|1|training",
        "x 1,y 0,z 1",
        "chr1|500|+|1,chr2|7|-|0,chr3|8|+|1",
        "P12,N12,P13 note",
        "+sample,-sample,+sample",
        "Positive1,negative1,Positive2",
        "NM_1_P,NM_2_N,NM_3_P",
        "x label=1 u,y label=0 v,z label=1 w",
    ],
)
def test_labels_in_headers(file, headers):
    pairs = zip(headers.split(","), (A, B, C), strict=True)
    assert parsed(file("".join(f">{header}\n{s}\n" for header, s in pairs))) == EXPECTED


REFUSED = {
    "accessions": (f">NM_1\n{A}\n>NR_2\n{B}\n", "no labels found"),
    "gencode": (f">ENST1|ENSG1|-|-|X-201|1|\n{A}\n>ENST2|ENSG2|-|-|Y|0|\n{B}\n", "no labels"),
    "one misfit": (FASTA.replace("c|1", "c"), r"record 3 \('c'\) states none"),
    "two ways": (f">P1|0\n{A}\n>N1|1\n{B}\n", "two ways"),
    "only a strand": (f"{A},+\n{B},-\n", "no labels found"),
    "two flags": (f"{A},1,0\n{B},0,1\n{C},1,1\n", "column 2 or column 3"),
    "two sequences": (f"a,b,label\n{A},{B},1\n", "several columns"),
    "bad label": (f"seq,label\n{A},1\n\n{B},2\n", "row 4 has the label '2'"),
    "missing label": (f"seq,label\n{A},1\n{B},\n", "row 3 has no label"),
    "three labels": (f"seq,label\n{A},1\n{B},0\n{C},-1\n", "three labels"),
    "gap": (f"seq,label\n{A},1\n,0\n{C},1\n", "row 3 has no sequence"),
    "last row": (f"seq,label\n{A},1\n{B},0\n,1\n", "row 4 has no sequence"),
    "words": (f"seq,label\nto do,1\n{B},0\n{C},1\n", "row 2 holds 'o'"),
    "bad first row": (f"MEEPQSDPSLE,1\n{B},0\n{C},1\n", "row 1 holds 'E'"),
    "short first row": (f"ACGUGA,1\n{B},0\n{C},1\n", "row 1 has 6 nt"),
    "protein": (">a|1\nMEEPQSDPSLE\n", "record 1 .* holds 'E' at position 2.*protein"),
    "protein table": ("MEEPQSDPSLE,1\n", "row 1 .*protein"),
    "length": (FASTA.replace(B, B[1:]), r"record 2 \('b\|0'\) has 10 nt.*--skip-invalid"),
    "even": (f">a|1\n{A}A\n", "odd length"),
    "long": (f">a|1\n{'A' * 1003}\n", "1,003 nt"),
    "headless": (f"{A}\n{FASTA}", "no >header"),
    "open quote": (f'seq,label,note\n{A},1,"x\n{B},0,y\n', "row 2 cannot be read"),
    "half a split": (f">a|1|training\n{A}\n>b|0|testing\n{B}\n>c|1\n{C}\n", "neither"),
    "empty": ("", "no RNA or DNA"),
    "utf-16": (FASTA.encode("utf-16"), "not UTF-8"),
    "latin-1": (FASTA.replace("a|", "é|").encode("latin-1"), "not UTF-8"),
    "cut gzip": (gzip.compress(FASTA.encode())[:-12], "truncated"),
    "cut xlsx": (workbook(a=EXPECTED)[:-300], "truncated"),
    "zip": (other_zip(), "other than an XLSX"),
    "two sheets": (workbook(a=EXPECTED, b=EXPECTED), "several data sheets: a, b"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_refusals_name_the_file_and_the_cause(file, kind):
    content, cause = REFUSED[kind]
    with pytest.raises(InputError, match=f"windows.*{cause}"):
        read_labelled(file(content))


def test_a_sheet_can_be_chosen(file):
    path = file(workbook(first=EXPECTED[:2], second=EXPECTED))
    assert parsed(path, sheet="Second") == EXPECTED
    with pytest.raises(InputError, match="Did you mean second"):
        parsed(path, sheet="secnd")


def test_a_stated_split_is_used_only_if_it_has_both_parts(file):
    headers = f">a|1|training\n{A}\n>b|0|testing\n{B}\n"
    for content in (headers, f"seq,label,split\n{A},1,Train\n{B},0,test\n"):
        assert read_labelled(file(content))[0]["part"].tolist() == ["train", "test"]
    assert set(read_labelled(file(headers.replace("training", "testing")))[0]["part"]) == {"train"}


def test_invalid_windows_are_dropped_and_counted_on_request(file):
    windows, notes = read_windows(file(f"{A}\n{B}A\n{C[:-1]}!\n{C}\n"), Reading(skip_invalid=True))
    assert windows.to_numpy().tolist() == [["window1", A], ["window4", C]]
    assert "dropped 2 of 4" in notes[0]


def test_unknown_bases_keep_their_place(file):
    assert read_windows(file("--GtGACTRnA\n"))[0]["sequence"][0] == "NNGUGACUNNA"


def test_limits_of_size(file, monkeypatch):
    monkeypatch.setattr(records, "MAX_WINDOWS", 2)
    with pytest.raises(InputError, match="limit of 2 windows"):
        read_windows(file(FASTA))
    monkeypatch.setattr(text, "MAX_BYTES", 1000)
    for content in (gzip.compress(b"A" * 2000), workbook(a=EXPECTED)):
        with pytest.raises(InputError, match="MB, unpacked"):
            read_windows(file(content))


@given(st.lists(st.sampled_from(["a", "a_2", "a_3", "a_2_2", "b"])))
def test_distinct_changes_only_repeats(names):
    result = distinct(names)
    assert len(set(result)) == len(names)
    assert all(result[names.index(name)] == name for name in names)


@given(st.lists(st.sampled_from([A, B, "1", "0", "seq", "label", *',;\t "#>\n\n\n']), max_size=25))
def test_any_text_is_read_or_refused(tmp_path_factory, pieces):
    path = tmp_path_factory.mktemp("any") / "file"
    path.write_text("".join(pieces))
    try:
        windows, _ = read_labelled(path)
    except InputError as error:
        assert str(path) in str(error)
    else:
        assert set(windows["label"]) <= {0, 1}
        assert windows["sequence"].str.fullmatch("[ACGU]{11,}").all()


@pytest.mark.parametrize(
    "content",
    [
        "id,score\na|1,0.5\nNA,2\n",
        "My scores; final\n\n ID ;Score;\na|1;0.5;\n;;\nNA;2;\n",
        '"id" "score"\n"1" "a|1" 0.5\n"2" "NA" 2\n',
        workbook(about=[["Scores"]], s=[["title"], ["Id", "SCORE"], ["a|1", 0.5], ["NA", 2]]),
    ],
    ids=["plain", "title", "r", "xlsx"],
)
def test_a_table_is_found_by_its_columns(file, content):
    table = read_table(file(content), columns=("id", "score"))
    assert table.to_dict("list") == {"id": ["a|1", "NA"], "score": ["0.5", "2"]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,value\na,1\n", "no header row with the columns id, score"),
        ("id,score\na,0,5\n", "row 2 has more cells"),
        ("id,score,Score\na,0,5\n", "more than one column called score"),
    ],
)
def test_bad_tables(file, content, cause):
    with pytest.raises(InputError, match=cause):
        read_table(file(content), columns=("id", "score"))
