import gzip
import html
import io
import re

import pandas as pd
import pytest
import uvicorn
from fastapi.testclient import TestClient

import bench
from bench.data.demo import simulate
from bench.report import publishing
from bench.web import choices, jobs, submission
from bench.web.app import create_app


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return tmp_path_factory.mktemp("results")


@pytest.fixture(scope="module")
def client(training, model_path, out):
    return TestClient(create_app(model=model_path, out=out), "http://localhost")


def submit(client, files=None, **fields):
    page = client.post("/scan", data={"organism": "human", **fields}, files=files)
    while "<progress" in page.text:
        page = client.get(page.url)
    return page


def download(client, page):
    text = client.get(page.url.copy_with(path=f"{page.url.path}/sites.tsv")).text
    return pd.read_csv(io.StringIO(text), sep="\t")


def alert(page):
    return html.unescape(re.search(r'role="alert">(.*?)</p>', page.text, re.DOTALL)[1])


def test_the_download_equals_a_scan_from_python(client, human, mrnas, gtf, tmp_path):
    fasta = f">tx1\n{mrnas['tx1']}\n>tx2\n{mrnas['tx2']}\n"
    (tmp_path / "genes.gtf").write_text(gtf)
    expected = bench.scan(human, io.StringIO(fasta), gtf=tmp_path / "genes.gtf", specificity=0.8)
    annotation = {"annotation": ("genes.gtf.gz", gzip.compress(gtf.encode()))}
    found = download(client, submit(client, annotation, text=fasta, specificity="80"))
    assert list(found) == list(expected) and set(found["context"]) == {"exons", "mrna"}
    for column in ("transcript", "position", "score", "call", "context"):
        assert found[column].tolist() == expected[column].tolist()


def test_an_upload_gives_what_pasting_gives(client, mrnas):
    saved = gzip.compress(f"\ufeff>t\r\n{mrnas['tx1'].lower()}\r\n".encode())
    pasted = download(client, submit(client, text=f">t\n{mrnas['tx1']}"))
    assert len(pasted) > 10
    assert download(client, submit(client, {"file": ("t.fa.gz", saved)})).equals(pasted)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"text": ">p\nMEEPQSDPSVEPPLSQ"}, "protein"),
        ({"text": "GGACU", "organism": ""}, "Choose the organism"),
        ({"text": "GGACU", "dataset": "pyproject.toml"}, "from the lists"),
        ({"text": "GGACU", "dataset": "H41"}, "from the lists"),
        ({"text": "GGACU", "dataset": "A101"}, "A101 holds Arabidopsis RNA, and you chose Human"),
        ({"text": "GGACU", "predictor": "os:getcwd"}, "from the lists"),
        ({"text": "GGACU", "organism": "own", "predictor": "m6age"}, "already trained"),
        ({"text": "GGACU", "specificity": "nan"}, "from 50 to 100"),
        ({"text": "GGACU" * 100_001}, "limit of 0.5 MB"),
        ({"text": "GGACU" * 90_000}, "This page scans transcripts"),
        ({"text": "GGACU", "files": {"file": ("t.fa", b">t\nGGACU")}}, "untick the file"),
        ({"text": "", "files": {"file": ("t.doc", b"\xff\xfe")}}, "t.doc is not UTF-8"),
        ({"text": "", "files": {"file": ("t.fa", b">t\nGGAXU")}}, "t.fa, record 1"),
        ({"text": "", "files": {"file": ("t.gz", gzip.compress(b"A" * 10**6))}}, "Unpacked, t.gz"),
        ({"text": "GGACU", "files": {"annotation": ("a.gtf", b"no rows")}}, "a.gtf holds no"),
        ({"text": "", "kept_file": "forgotten"}, "Choose it again"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_explained_and_the_text_kept(client, monkeypatch, fields, message):
    monkeypatch.setattr(submission, "MOST_SEQUENCE", 500_000)
    page = submit(client, **fields)
    assert page.status_code == 400 and message in alert(page) and "--" not in alert(page)
    assert f"{html.escape(fields['text'])}</textarea>" in page.text


def test_a_failed_training_names_no_option_and_is_tried_again(client, monkeypatch, human):
    outcomes = [human, "cannot download a.fa:\n  it is gone\nUse a mirror, with --data-dir."]

    def train(dataset, predictor, **options):
        assert (dataset, predictor, options["species"]) == ("glori", "m6age", None)
        if isinstance(outcome := outcomes.pop(), str):
            raise bench.InputError(outcome)
        return outcome

    monkeypatch.setattr(choices, "train", train)
    fields = {"text": "CGGACUC", "dataset": "glori", "predictor": "m6age"}
    assert alert(submit(client, **fields)).endswith("cannot download a.fa:\n  it is gone")
    assert submit(client, **fields).status_code == 200


def test_only_so_many_scans_wait(client, training, monkeypatch):
    monkeypatch.setattr(jobs, "PATIENCE", 0)
    fields = {"text": "CGGACUC", "organism": "rat", "predictor": "ram-npps", "force": "on"}
    training.clear()
    try:
        pages = [client.post("/scan", data=fields) for _ in range(jobs.KEPT_SCANS + 1)]
    finally:
        training.set()
    assert "scans are waiting" in alert(pages.pop())
    monkeypatch.undo()
    assert {client.get(page.url).status_code for page in pages} == {200}


def test_rejected_input_uses_up_no_link_and_expiry_is_explained(client):
    first = submit(client, text="CGGACUC")
    assert f"after {jobs.KEPT_SCANS} newer scans" in first.text
    for _ in range(jobs.KEPT_SCANS):
        assert submit(client, text="MYC").status_code == 400
    for _ in range(jobs.KEPT_SCANS):
        assert client.get(first.url).status_code == 200
        submit(client, text="CCCCCC")
    assert "has expired" in alert(client.get(first.url))


def test_a_sequence_without_a_candidate_is_explained(client):
    assert "nothing to score" in submit(client, text="CCCCCCCC").text
    assert "There is no candidate here" in submit(client, text=">a\nCCCCC\n>b\nUUUUU").text


def test_transcripts_of_one_name_keep_their_own_sites(client):
    page = submit(client, text=">t\nCCCCC\n>t\nCGGACU\n>t\nCCCCCCCGGACU", organism="own")
    views = [page.url.copy_merge_params({"transcript": name}) for name in ("t", "t_2", "t_3")]
    marked = [re.findall(r'title="Position (\d+)"', client.get(view).text) for view in views]
    assert marked == [[], ["4"], ["10"]]
    assert "your own model" in page.text and "training data are simulated" in page.text


@pytest.mark.parametrize(
    "path",
    [
        "/nowhere",
        "/scan/unknown",
        "{scan}?organism=human&page=x",
        "{scan}?organism=human&transcript=missing",
        "{scan}/site?organism=human&transcript=a&position=1",
        "{scan}/sites.tsv",
        "/leaderboards/summary.json",
        "/leaderboards/figures/..%2Fsummary.json",
        "/results/dataset-missing.md",
    ],
)
def test_a_wrong_address_gets_a_page(client, path):
    scan = submit(client, text=">a\nCGGACUC\n>b\nCGGACUC").url.path
    page = client.get(path.format(scan=scan))
    assert page.status_code in (400, 404) and alert(page) and 'href="/"' in page.text


def test_other_sites_cannot_use_the_server(client):
    assert client.get("/", headers={"host": "elsewhere.invalid"}).status_code == 400
    assert client.post("/scan", headers={"origin": "http://elsewhere.invalid"}).status_code == 403
    assert "default-src 'none'" in client.get("/").headers["content-security-policy"]


def test_leaderboards_are_made_from_the_summary(client, out):
    name = "<b>mine</b>"
    bench.run(simulate(80, 11).subset(slice(None), name=name), ["control-motif"], out=out, jobs=1)
    for file in out.glob("*.md"):
        file.write_text("# Stale")
    assert 'href="/results"' in client.get("/").text
    page = client.get("/results").text
    assert "<td>control-motif</td>" in page and html.escape(name) in page and name not in page
    figures = re.findall(r'<img src="(figures/.*?)"', page)
    assert {client.get(f"/results/{file}").content[:4] for file in figures} == {b"\x89PNG"}

    (out / publishing.SUMMARY).write_text('{"format": 1, "boards": []}')  # an older release's
    assert "<h1>Stale</h1>" in client.get("/results").text


def test_serve_listens_on_this_machine_only(command, training, monkeypatch, model_path):
    served = {}
    monkeypatch.setattr(uvicorn, "run", lambda app, **options: served.update(options, app=app))
    assert command("serve", "--model", model_path)[0] == 0 and served["host"] == "127.0.0.1"
    with TestClient(served["app"], "http://localhost") as client:
        assert '<option value="own" selected>Your model, saved.m6a' in client.get("/").text
