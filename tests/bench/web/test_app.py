import gzip

import pytest
from fastapi.testclient import TestClient

from bench.web import app, view


@pytest.fixture(scope="module")
def client(model_path):
    return TestClient(app.create_app(model=model_path), "http://localhost")


def submit(client, files=None, **fields):
    page = client.post("/scan", data={"dataset": "model", **fields}, files=files)
    while "<progress" in page.text:
        page = client.get(page.url)
    return page


def test_an_upload_gives_what_pasting_gives(client, transcript):
    saved = gzip.compress(f"\ufeff>t\r\n{transcript.lower()}\r\n".encode())
    pages = submit(client, text=f">t\n{transcript}"), submit(client, {"file": ("t.fa.gz", saved)})
    pasted, uploaded = (client.get(f"{page.url}/sites.tsv").text for page in pages)
    assert pasted == uploaded and len(pasted.splitlines()) > 10


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"text": ">p\nMEEPQSDPSVEPPLSQ"}, "protein"),
        ({"text": "GGACU", "dataset": "pyproject.toml"}, "from the lists"),
        ({"text": "GGACU", "predictor": "os:getcwd"}, "from the lists"),
        ({"text": "GGACU", "specificity": "nan"}, "from 50 to 100"),
        ({"text": "GGACU" * 300}, "The limit is"),
        ({"text": "GGACU", "files": {"file": ("t.fa", b">t\nGGACU")}}, "not both"),
        ({"text": "", "files": {"file": ("t.doc", b"\xff\xfe")}}, "t.doc is not UTF-8"),
        ({"text": "", "files": {"file": ("t.fa", b">t\nGGAXU")}}, "t.fa: record 1"),
        ({"text": "\n".join(["GGACU" * 15] * 3)}, "wrapped at 75"),
    ],
)
def test_bad_input_is_explained_and_the_text_kept(client, monkeypatch, fields, message):
    monkeypatch.setattr(app, "LIMIT", 1000)
    page = submit(client, **fields)
    assert page.status_code == 400 and message in page.text
    assert f"{fields['text'].replace('>', '&gt;')}</textarea>" in page.text


def test_other_sites_cannot_use_the_server(client):
    assert client.get("/", headers={"host": "elsewhere.invalid"}).status_code == 400
    assert client.post("/scan", headers={"origin": "http://elsewhere.invalid"}).status_code == 403


def test_transcripts_of_one_name_keep_their_own_sites(client, transcript, monkeypatch):
    monkeypatch.setattr(view, "MOST_TRANSCRIPTS", 3)
    page = submit(client, text=f">t\nCCCCC\n>t\nCGGACU\n>t\nCCCCCCCGGACU\n>t\n{transcript}").text
    sections = page.split("<section>")[1:]
    assert [section.count("<td>GGACU</td>") for section in sections] == [0, 1, 1]
    assert "first 3 of 4 transcripts" in page
