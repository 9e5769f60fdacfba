import socket
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest

from bench.data.catalogue import download, list_datasets
from bench.data.load import load_dataset
from bench.errors import InputError

TEXT = ">P1\nAAAGGACUAAA\n>N1\nCCCGGACUCCC\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        body = {"/good": TEXT, "/other": TEXT.lower(), "/cut": TEXT[:10]}.get(self.path)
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
    assert not list((tmp_path / "cache/toy").iterdir())


@pytest.mark.parametrize("first", ["other", "cut", "gone"])
def test_the_second_address_is_tried(add_card, server, first):
    add_card("toy", {"train": TEXT}, [f"{server.url}/{first}", f"{server.url}/good"])
    assert Path(download("toy")["path"][0]).read_text() == TEXT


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
