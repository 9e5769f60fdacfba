"""The one error that means "fix your input", and name look-up that raises it."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """The command line prints the message, with no traceback, and exits with status 2."""


def choose(name: str, known: Iterable[str], kind: str) -> str:
    """The member of `known` that `name` means, whatever its case."""
    spelling = {option.lower(): option for option in known}
    if name.lower() in spelling:
        return spelling[name.lower()]
    close = get_close_matches(name.lower(), spelling, n=1)
    hint = (
        f"Did you mean {spelling[close[0]]}?"
        if close
        else f"Choose from {', '.join(spelling.values())}."
    )
    raise InputError(f"unknown {kind} {name!r}. {hint}")
