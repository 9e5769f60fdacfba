"""Which code, libraries and machine stand behind a result."""

import ast
import hashlib
import os
import platform
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

import predictors
from bench.files import digest

ALWAYS_USED = ("numpy", "scipy", "scikit-learn")


def sources(module: str) -> dict[str, Path]:
    """The files of `predictors` that `module` is made of.

    Imports are read, not run, so this is quick and finds those inside functions too.
    """
    root = Path(predictors.__file__).parents[1]
    files = _modules(root)
    found, waiting = {}, [module]
    while waiting:
        if (name := waiting.pop()) in files and name not in found:
            found[name] = files[name]
            waiting += _imported_names(files[name].read_bytes())
    return found


def code_digest(module: str) -> str:
    files = sources(module)
    return digest({name: hashlib.sha256(f.read_bytes()).hexdigest() for name, f in files.items()})


def versions(libraries: Iterable[str] = ()) -> dict[str, str]:
    """The versions of Python and of the installed ones among `libraries`."""
    python = ".".join(platform.python_version_tuple()[:2])
    installed = {name: found for name in (*ALWAYS_USED, *libraries) if (found := _version(name))}
    return {"python": python, **installed}


@cache
def hardware() -> str:
    description = Path("/proc/cpuinfo")
    lines = description.read_text().splitlines() if description.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    processor = names[0] if names else platform.processor() or platform.machine()
    return f"{processor}, {os.cpu_count()} cores, {platform.system()}"


@cache
def _version(library: str) -> str | None:
    """The same on every platform, whose builds differ in name: xgboost-cpu, torch 2.13.0+cpu."""
    for name in (library, f"{library}-cpu"):
        with suppress(metadata.PackageNotFoundError):
            return metadata.version(name).partition("+")[0]
    return None


@cache
def _modules(root: Path) -> dict[str, Path]:
    files = root.glob("predictors/**/*.py")
    return {".".join(file.relative_to(root).with_suffix("").parts): file for file in files}


@cache
def _imported_names(source: bytes) -> list[str]:
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return names
