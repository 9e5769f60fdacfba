"""Files as text, gzipped or not."""

import gzip
import io
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

from bench.errors import InputError

MAX_BYTES = 250_000_000  # of a file that is read whole, once unpacked

Source = str | Path | TextIO | BinaryIO


@contextmanager
def opened(source: Source, name: str | None = None) -> Iterator[TextIO]:
    """A path or an open stream as UTF-8 text. What goes wrong in reading becomes an InputError.

    `name` stands for the source in messages. A stream is left open.
    """
    name = name or str(source)
    try:
        if isinstance(source, str | Path):
            with Path(source).expanduser().open("rb") as raw:
                yield _decoded(raw)
        elif isinstance(source.read(0), str):
            yield cast(TextIO, source)
        else:
            buffered = io.BufferedReader(cast(Any, source))
            text = _decoded(buffered)
            try:
                yield text
            finally:
                buffered.detach()
    except UnicodeDecodeError:
        raise InputError(f"{name} is not UTF-8 text. Save it again as UTF-8.") from None
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise InputError(f"{name} is a truncated or damaged gzip archive") from None
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None


def name_of(source: Source, for_stream: str) -> str:
    return str(source) if isinstance(source, str | Path) else for_stream


def _decoded(raw: io.BufferedReader) -> TextIO:
    stream = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
    return io.TextIOWrapper(stream, encoding="utf-8-sig")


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


def listing(names: Sequence[str]) -> str:
    """The names as a sentence lists them: a, b and c."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def counted(count: int, noun: str) -> str:
    """1 window, or 1,200 windows."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def span(counts: Iterable[int]) -> str:
    """13 if all the counts are that, or else 13 to 15."""
    fewest, *larger = sorted(set(counts))
    return f"{fewest:,} to {larger[-1]:,}" if larger else f"{fewest:,}"
