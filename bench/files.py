"""Writing files safely: whole or not at all, under harmless names, and never over an input."""

import hashlib
import json
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

from bench.errors import InputError


def protect(outputs: Iterable[str | Path | None], inputs: Iterable[object]) -> None:
    """Refuse to write over a file that is read, under whatever name or link.

    Inputs are paths, open files or "-" for standard input. Anything else is passed over.
    """
    read = {_file_identity(one) for one in inputs} - {None}
    for output in outputs:
        if _file_identity(output) in read:
            raise InputError(f"writing {output} would overwrite an input. Choose another place.")


def _file_identity(file: Any) -> tuple[int, int] | None:
    """None for what is not a plain file: a terminal or a pipe can be both read and written."""
    if isinstance(file, str | Path) and str(file) == "-":
        file = sys.stdin
    try:
        is_path = isinstance(file, str | Path)
        status = Path(file).expanduser().stat() if is_path else os.fstat(file.fileno())
    except (AttributeError, OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that becomes `path` in one step, if the block succeeds."""
    path = path.expanduser()
    if path.exists() and not path.is_file():  # a pipe or a device, which must stay what it is
        yield path
        return
    path = path.resolve()  # and so must a link
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid4().hex}.part")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Write atomically. A file that already holds `text` keeps its date."""
    path, content = path.expanduser(), text.encode()
    if not (path.is_file() and path.read_bytes() == content):
        with replacing(path) as scratch:
            scratch.write_bytes(content)


def digest(*values: Any) -> str:
    """A short checksum of JSON values."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:20]


def slug(name: str) -> str:
    """`name` as a file name that cannot leave its folder. Altered names stay distinct."""
    safe = re.sub(r"[^A-Za-z0-9_-]+", "-", name).strip("-")[:60]
    return safe if safe and safe == name else f"{safe or 'x'}-{digest(name)[:6]}"
