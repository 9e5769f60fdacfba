import shutil
import socket
import ssl
import subprocess
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest

from bench.data import fetch
from bench.data.catalogue import download, list_datasets
from bench.data.load import load_dataset
from bench.errors import InputError

TEXT = ">P1\nAAAGGACUAAA\n>N1\nCCCGGACUCCC\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if self.path == "/never" or (self.path == "/busy" and len(self.server.requests) < 3):
            self.send_error(429)
            return
        body = {"/good": TEXT, "/busy": TEXT, "/other": TEXT.lower(), "/cut": TEXT[:10]}.get(
            self.path
        )
        if body is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(TEXT)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.requests, running.url = [], f"http://127.0.0.1:{running.server_port}"
        Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


def test_a_good_file_is_downloaded_once(add_card, server, tmp_path):
    add_card("toy", {"train": TEXT}, [f"{server.url}/good"])
    assert list_datasets()["local"].tolist() == [True, False]
    assert download("TOY")["path"].map(Path).tolist() == [tmp_path / "cache/toy/train.fa"]
    assert load_dataset("toy").labels.tolist() == [1, 0]
    assert server.requests == ["/good"]
    assert list_datasets()["local"].all()


@pytest.mark.parametrize(
    ("path", "cause"), [("other", "wrong checksum"), ("cut", "was cut"), ("gone", "HTTP 404")]
)
def test_a_bad_transfer_is_named_and_leaves_nothing(add_card, server, tmp_path, path, cause):
    add_card("toy", {"train": TEXT}, [f"{server.url}/{path}"])
    with pytest.raises(InputError, match=cause):
        download("toy")
    assert not list(tmp_path.glob("cache/toy/*"))


@pytest.mark.parametrize("first", ["other", "cut", "gone"])
def test_the_second_address_is_tried(add_card, server, first):
    add_card("toy", {"train": TEXT}, [f"{server.url}/{first}", f"{server.url}/good"])
    assert Path(download("toy")["path"][0]).read_text() == TEXT


def test_a_busy_server_is_asked_again_but_not_for_ever(add_card, server, monkeypatch):
    monkeypatch.setattr(fetch, "PAUSE", 0)
    add_card("toy", {"train": TEXT}, [f"{server.url}/busy"])
    assert Path(download("toy")["path"][0]).read_text() == TEXT
    assert server.requests == ["/busy"] * 3
    add_card("other", {"train": TEXT}, [f"{server.url}/never"])
    with pytest.raises(InputError, match="HTTP 429"):
        download("other")


def test_a_download_has_the_mode_of_any_new_file(add_card, server, tmp_path):
    add_card("toy", {"train": TEXT}, [f"{server.url}/good"])
    (usual := tmp_path / "usual").touch()
    assert Path(download("toy")["path"][0]).stat().st_mode == usual.stat().st_mode


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_a_bad_certificate_is_named(add_card, tmp_path):
    request = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=x -keyout key -out certificate"
    subprocess.run(request.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "certificate", tmp_path / "key")
    with HTTPServer(("127.0.0.1", 0), Handler) as secure:
        secure.socket = context.wrap_socket(secure.socket, server_side=True)
        Thread(target=secure.handle_request, daemon=True).start()
        add_card("toy", {"train": TEXT}, [f"https://127.0.0.1:{secure.server_port}/good"])
        with pytest.raises(InputError, match="certificate was not accepted"):
            download("toy")


def test_no_server(add_card, tmp_path):
    with socket.socket() as reserved:  # ours, and not listening
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}/good"
        add_card("toy", {"train": TEXT}, [url])
        with pytest.raises(InputError) as error:
            load_dataset("toy")
    for expected in ("train.fa", url, str(tmp_path / "mirror/toy"), "--dataset demo"):
        assert expected in str(error.value)


def test_the_option_comes_before_the_variable_and_the_network(add_card, server, tmp_path):
    add_card("toy", {"train": TEXT}, [f"{server.url}/good"])
    for root in ("mirror", "mine"):
        (tmp_path / root / "toy").mkdir(parents=True)
        (tmp_path / root / "toy/train.fa").write_bytes(TEXT.encode())
    assert Path(download("toy")["path"][0]).parents[1].name == "mirror"
    assert Path(download("toy", tmp_path / "mine")["path"][0]).parents[1].name == "mine"
    assert server.requests == []


@pytest.mark.parametrize("root", ["mirror", "cache"])
def test_a_file_with_the_wrong_checksum_is_reported_and_kept(add_card, server, tmp_path, root):
    add_card("toy", {"train": TEXT}, [f"{server.url}/good"])
    path = tmp_path / root / "toy/train.fa"
    path.parent.mkdir(parents=True)
    path.write_text("mine")
    with pytest.raises(InputError, match="wrong checksum"):
        load_dataset("toy")
    assert path.read_text() == "mine"
