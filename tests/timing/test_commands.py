"""Whole commands as a user runs them, and the same work as Python calls and on the web page."""

import subprocess
import sys
import time
from itertools import count, islice

import numpy as np
import pytest

import bench
from bench.data.built_in import read_reference
from bench.data.demo import simulate
from bench.reference import Reference

STUDY = """
datasets = ["windows.csv"]
seeds = [0, 1]
[predictors.control-motif]
[predictors.control-composition]
"""
CLAIM = """
[[quoted]]
dataset = "windows.csv"
figures = { acc = 80.0, auc = 0.9 }
"""
MRNAS = {"small": 5, "usual": 200, "large": 2000}
QUICK = "control-composition"  # the other predictors have benchmarks of their own
ON_MRNAS = {"transcripts": "mrnas.fa"}
# For each command: what it counts, its arguments, and its Python call.
WORK = {
    "run": (
        "windows",
        f"--dataset windows.csv --predictor {QUICK}",
        lambda human: bench.run("windows.csv", QUICK),
    ),
    "leaderboard": ("windows", "--out stored", lambda human: bench.leaderboard("stored")),
    "train": (
        "windows",
        f"--dataset windows.csv --predictor {QUICK} --output model.m6a",
        lambda human: bench.train("windows.csv", QUICK, output="model.m6a").motifs,
    ),
    "scan": ("sites", "mrnas.fa --species human", lambda human: bench.scan(human, "mrnas.fa")),
    "variants": (
        "variants",
        "variants.vcf --transcripts mrnas.fa --species human",
        lambda human: bench.variants(human, "variants.vcf", **ON_MRNAS),
    ),
    "build": (
        "listed sites",
        "sites.bed --transcripts mrnas.fa",
        lambda human: bench.build("sites.bed", **ON_MRNAS),
    ),
    "predict": (
        "windows",
        "windows.csv --species human",
        lambda human: bench.predict(human, "windows.csv"),
    ),
    "audit": ("windows", "--dataset windows.csv", lambda human: bench.audit("windows.csv")),
    "export": ("windows", "--dataset windows.csv", lambda human: bench.export("windows.csv")),
    "study": ("windows", "study.toml", lambda human: bench.study("study.toml")),
    "reproduce": (
        "windows",
        "--claims claim.toml --predictor control-motif",
        lambda human: bench.reproduce(claims="claim.toml", predictors=["control-motif"]),
    ),
}


@pytest.fixture(params=MRNAS)
def size(request):
    return request.param


@pytest.fixture(scope="module")
def human():
    return bench.load_model(species="human")


@pytest.fixture(scope="module")
def inputs(tmp_path_factory, human):
    """Makes the files of a size once, and gives their folder and how much each holds."""
    made = {}

    def of(size):
        if size not in made:
            folder = tmp_path_factory.mktemp(size)
            made[size] = folder, write_inputs(folder, MRNAS[size], human)
        return made[size]

    return of


def write_inputs(folder, mrnas, human):
    bare = Reference(read_reference("human-refseq").transcripts)
    records = (f">t{n}\n{one.sequence}\n" for n, one in enumerate(islice(bare.read(), mrnas)))
    (folder / "mrnas.fa").write_text("".join(records))
    sites = bench.scan(human, folder / "mrnas.fa")
    chosen = sites.iloc[np.flatnonzero(np.random.default_rng(0).random(len(sites)) < 0.1)]
    places = list(zip(chosen["transcript"], chosen["position"], strict=True))
    (folder / "sites.bed").write_text("".join(f"{t}\t{at - 1}\t{at}\n" for t, at in places))
    (folder / "variants.vcf").write_text("".join(f"{t}\t{at}\t.\tA\tG\n" for t, at in places))
    simulate(25 * mrnas, 101).windows.to_csv(folder / "windows.csv", index=False)
    bench.run(folder / "windows.csv", QUICK, out=folder / "stored")
    (folder / "study.toml").write_text(STUDY)
    (folder / "claim.toml").write_text(CLAIM)
    counts = dict.fromkeys(("variants", "listed sites"), len(places))
    return counts | {"sites": len(sites), "windows": 25 * mrnas}


@pytest.mark.parametrize("command", WORK)
@pytest.mark.parametrize("interface", ["command", "Python call"])
def test_command(timed, inputs, human, monkeypatch, size, interface, command):
    folder, counts = inputs(size)
    unit, arguments, call = WORK[command]
    monkeypatch.chdir(folder)
    runs = count()

    def work():
        if (folder / "results").exists():  # or stored fits would be timed
            (folder / "results").rename(folder / f"{interface}-{command}-{next(runs)}")
        if interface == "Python call":
            return len(call(human))
        words = [sys.executable, "-m", "bench", command, *arguments.split()]
        done = subprocess.run(words, capture_output=True, check=True)
        return len(done.stdout + done.stderr)

    assert timed(f"Each {interface}, whole", f"{command} ({unit})", counts[unit], work) > 0


def test_web_page(timed, inputs, size):
    from fastapi.testclient import TestClient

    from bench.web.app import create_app

    folder, counts = inputs(size)
    upload = {"file": ("mrnas.fa", (folder / "mrnas.fa").read_bytes())}
    with TestClient(create_app(), "http://localhost") as client:

        def work():
            page = client.post("/scan", data={"organism": "human"}, files=upload)
            while 'http-equiv="refresh"' in page.text:
                time.sleep(0.02)
                page = client.get(page.url)
            return page.text

        page = timed("The web page, from upload to result", "scan (sites)", counts["sites"], work)
    assert f"{counts['sites']:,}" in page
