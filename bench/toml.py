"""TOML files that users write: read whole, with every key and kind of value checked."""

import tomllib
from collections.abc import Callable, Collection, Mapping
from difflib import get_close_matches
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin

from bench.errors import InputError
from bench.text import listing, opened, quoted

_KIND_NAMES = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}


def read_toml(path: Path, parse_float: Callable[[str], Any] = float) -> dict[str, Any]:
    with opened(path) as handle:
        text = handle.read()
    try:
        return tomllib.loads(text, parse_float=parse_float)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None


def check_table(
    table: Mapping[str, Any], kinds: Mapping[str, Any], where: str, required: Collection[str] = ()
) -> None:
    """Refuse an unknown key, a value of the wrong kind, and a missing `required` key.

    A kind is a type such as `str`, `list[int]`, `dict[str, dict]` or `str | int`. A whole number
    passes for a `float`. `where` opens each message, as in "study.toml, [transfer]".
    """
    for key, value in table.items():
        if key not in kinds:
            close = get_close_matches(key.lower(), kinds, n=1)
            hint = f"Did you mean {close[0]}? " if close else ""
            raise InputError(
                f"{where}: unknown key {quoted(key)}. {hint}You can use {listing(list(kinds))}."
            )
        if not _is_a(value, kinds[key]):
            raise InputError(f"{where}: {key} must be {_kind_name(kinds[key])}")
    for key in required:
        if key not in table:
            raise InputError(f"{where}: the key {key} is missing")


def _is_a(value: Any, kind: Any) -> bool:
    if isinstance(kind, UnionType):
        return any(_is_a(value, option) for option in get_args(kind))
    if container := get_origin(kind):
        members = value.values() if isinstance(value, dict) else value
        return type(value) is container and all(_is_a(one, get_args(kind)[-1]) for one in members)
    return type(value) is kind or (type(value), kind) == (int, float)


def _kind_name(kind: Any) -> str:
    if isinstance(kind, UnionType):
        return " or ".join(dict.fromkeys(map(_kind_name, get_args(kind))))
    if container := get_origin(kind):
        return f"{_KIND_NAMES[container]} in which each item is {_kind_name(get_args(kind)[-1])}"
    return _KIND_NAMES.get(kind, "a number")  # the type that `parse_float` returns
