"""Finding a card's files: in the mirror, else in the cache, else by a checked download."""

import hashlib
import os
from pathlib import Path

from platformdirs import user_cache_path

from bench.console import note
from bench.data.cards import CHECKOUT, File
from bench.errors import InputError
from bench.files import replacing

TIMEOUT = 20  # seconds of silence before an address is given up
BUSY = (429, 502, 503, 504)  # HTTP statuses that pass
RETRIES = 4
PAUSE = 2  # seconds; the waits before the retries are 0, 2, 4 and 8 times as long


def folders(dataset: str, data_dir: str | Path | None = None) -> list[Path]:
    """Where a dataset's files are looked for: the mirror if there is one, and last the cache."""
    mirror = data_dir or os.environ.get("M6A_BENCH_DATA")
    beside = CHECKOUT.parent / "shared" / "data"
    if not mirror and (CHECKOUT / "pyproject.toml").is_file() and beside.is_dir():
        mirror = beside
    roots = [Path(mirror).expanduser()] if mirror else []
    return [root / dataset for root in (*roots, user_cache_path("m6a-bench"))]


def is_at_hand(dataset: str, file: File, data_dir: str | Path | None = None) -> bool:
    return any((folder / file.name).is_file() for folder in folders(dataset, data_dir))


def fetch(dataset: str, file: File, data_dir: str | Path | None = None) -> Path:
    """The path of a copy of `file` with the right checksum. Nothing is ever overwritten."""
    places = folders(dataset, data_dir)
    for path in (folder / file.name for folder in places):
        if not path.exists():
            continue
        found = hashlib.sha256(path.read_bytes()).hexdigest()
        if found != file.sha256:
            raise InputError(
                f"{path} has the wrong checksum: SHA-256 {found}, where {dataset}'s card has "
                f"{file.sha256}. Remove it, or replace it with {file.urls[0]}"
            )
        return path
    return _download(dataset, file, places)


def _download(dataset: str, file: File, places: list[Path]) -> Path:
    note(f"Downloading {file.name} of {dataset}.")
    path, failures = places[-1] / file.name, []
    for url in file.urls:
        try:
            content = _get(url)
        except OSError as error:
            failures.append(f"  {url} ({_cause(error)})")
            continue
        if hashlib.sha256(content).hexdigest() != file.sha256:
            failures.append(f"  {url} (wrong checksum: it is not the file that the card pins)")
            continue
        try:
            with replacing(path) as scratch:
                scratch.write_bytes(content)
        except OSError as error:
            failures.append(f"  {path} cannot be written ({error.strerror})")
            break
        return path
    advice = (
        f"Get it another way and put it in {places[0]}, name a mirror with --data-dir, "
        "or work offline with --dataset demo."
    )
    raise InputError("\n".join([f"cannot download {file.name} of {dataset}:", *failures, advice]))


def _get(url: str) -> bytes:
    from requests import Session
    from requests.adapters import HTTPAdapter, Retry

    # Only a busy server is asked again. Its own Retry-After may be hours, so the waits are ours.
    retry = Retry(
        connect=0,
        read=False,
        other=0,
        status=RETRIES,
        status_forcelist=BUSY,
        backoff_factor=PAUSE,
        respect_retry_after_header=False,
        raise_on_status=False,
    )
    with Session() as session:
        session.mount(url, HTTPAdapter(max_retries=retry))
        response = session.get(url, timeout=TIMEOUT)
    response.raise_for_status()
    return response.content


def _cause(error: OSError) -> str:
    from requests import exceptions

    match error:
        case exceptions.HTTPError(response=response) if response is not None:
            return f"HTTP {response.status_code}"
        case exceptions.ChunkedEncodingError():
            return "the transfer was cut"
        case exceptions.SSLError():
            return "no secure connection: the server's certificate was not accepted, or TLS failed"
        case exceptions.ConnectionError() | exceptions.Timeout():
            return "no connection"
    return str(error)
