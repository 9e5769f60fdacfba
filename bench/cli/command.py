"""What we add to Typer: options in groups, help in sections, and plainer refusals."""

from collections import Counter
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from inspect import Parameter, signature
from typing import Any

from typer.core import TyperCommand

from bench.cli.options import SECTIONS
from bench.errors import InputError


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuses a value without an option, and a second value that would replace the first."""
        values, stray, given = self.make_parser(ctx).parse_args(list(args))
        if stray and "help" not in values:
            example = (self.help or "").partition("\b")[2]
            raise InputError(
                f"{stray[0]!r} is not expected. Is an option missing before it? Each option takes "
                f"one value, and --help lists them.{example}"
            )
        for option, count in Counter(given).items():
            if count > 1 and not (option.multiple or getattr(option, "is_flag", False)):
                raise InputError(f"{option.opts[0]} is given {count} times, and takes one value")
        return super().parse_args(ctx, args)

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """Typer has sections only in its boxed help, which breaks long values in mid-word."""
        sections: dict[str, list[Any]] = {name: [] for name in ("Arguments", *SECTIONS, "Options")}
        for one in self.get_params(ctx):
            kind = "Arguments" if one.param_type_name == "argument" else "Options"
            sections[getattr(one, "rich_help_panel", None) or kind].append(one.get_help_record(ctx))
        for name, rows in sections.items():
            if rows:
                with formatter.section(name):
                    formatter.write_dl(rows, col_max=20)


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """Lets a command take a dataclass, whose fields the user sees as separate options."""
    declared = signature(command).parameters
    kinds: dict[str, Any] = {name: one.annotation for name, one in declared.items()}
    groups: dict[str, Any] = {name: kind for name, kind in kinds.items() if is_dataclass(kind)}
    options = [
        option.replace(kind=Parameter.KEYWORD_ONLY)
        for name, parameter in declared.items()
        for option in (_fields(groups[name]).values() if name in groups else [parameter])
    ]

    @wraps(command)
    def with_groups(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field: given.pop(field) for field in _fields(group)})
        command(**given)

    with_groups.__annotations__ = {option.name: option.annotation for option in options}
    with_groups.__signature__ = signature(command).replace(parameters=options)  # type: ignore[attr-defined]
    return with_groups


def _fields(group: Any) -> dict[str, Parameter]:
    return dict(signature(group).parameters)
