import hashlib
import json

import numpy as np
import pytest

import bench
from bench.data import cards, fetch
from bench.data.demo import simulate
from predictors.sequences import decode


@pytest.fixture(scope="session")
def model_path(tmp_path_factory):
    """A saved model of 21-nt windows that is good enough to scan with."""
    path = tmp_path_factory.mktemp("model") / "saved.m6a"
    bench.train(simulate(400, 21, signal=2), "ram-npps", jobs=1, output=path)
    return path


@pytest.fixture(scope="session")
def transcript():
    """Random bases, with windows that hold the planted signal among them."""
    planted = simulate(12, 21, seed=5, signal=3).windows["sequence"]
    spacers = decode(np.random.default_rng(0).integers(4, size=(12, 40), dtype=np.uint8))
    return "".join(window + spacer for window, spacer in zip(planted, spacers, strict=True))


@pytest.fixture
def add_card(tmp_path, monkeypatch):
    """Replace the built-in cards, the mirror and the cache with empty ones, and add cards."""
    folder = tmp_path / "cards"
    folder.mkdir()
    monkeypatch.setattr(cards, "FOLDER", folder)
    monkeypatch.setattr(cards, "CORE", ())
    monkeypatch.setattr(fetch, "user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.setenv("M6A_BENCH_DATA", str(tmp_path / "mirror"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def add(name, parts, urls=None):
        """`parts` gives a file's text by part. Without `urls`, the files go in the mirror."""
        text = 'species = "x"\nlength = 11\ncredit = "Someone"\ncounts = {}\n'
        text += '[defects]\nbalance = "Lopsided."\n[settings.m6age]\nneighbours = 5\n'
        for part, content in parts.items():
            checksum = hashlib.sha256(content.encode()).hexdigest()
            text += f'[[files]]\nname = "{part}.fa"\npart = "{part}"\nsha256 = "{checksum}"\n'
            text += f"urls = {json.dumps(urls or ['unused'])}\n"
            if not urls:
                (tmp_path / "mirror" / name).mkdir(parents=True, exist_ok=True)
                (tmp_path / "mirror" / name / f"{part}.fa").write_bytes(content.encode())
        (folder / f"{name}.toml").write_text(text)

    return add
