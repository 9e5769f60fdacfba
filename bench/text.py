"""Files as text, gzipped or not."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from bench.errors import InputError

MAX_BYTES = 250_000_000  # of a file that is read whole, once unpacked


@contextmanager
def opened(path: Path) -> Iterator[TextIO]:
    """`path` as UTF-8 text. What goes wrong while it is read becomes an InputError."""
    try:
        with path.open("rb") as raw:
            stream = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
            yield io.TextIOWrapper(stream, encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise InputError(f"{path} is a truncated or damaged gzip archive") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def read_lines(path: Path) -> list[str]:
    with opened(path) as handle:
        text = handle.read(MAX_BYTES + 1)
    check_size(path, len(text))
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8.")
    return text.split("\n")


def check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{path} holds more than the limit of {MAX_BYTES // 10**6} MB, unpacked")


def quoted(text: str) -> str:
    """A user's text, short enough for a message and with its control characters escaped."""
    return repr(text if len(text) <= 50 else f"{text[:47]}...")
