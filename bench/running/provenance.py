"""Which code, libraries and machine stand behind a result."""

import ast
import hashlib
import os
import platform
import sys
import sysconfig
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from importlib.machinery import PathFinder
from pathlib import Path

import predictors
from bench.files import digest

LIBRARIES = (
    *("numpy", "scipy", "scikit-learn", "numba", "gensim", "imbalanced-learn"),
    *("catboost", "lightgbm", "xgboost", "xgboost-cpu"),
)
OPTIONAL_LIBRARIES = {"torch": "torch", "RNA": "ViennaRNA"}
_INSTALLED = [Path(sysconfig.get_path(kind)) for kind in ("stdlib", "platstdlib", "purelib")]


def imports(*modules: str) -> tuple[dict[str, Path], set[str]]:
    """The source files that `modules` are made of, and the libraries that they import.

    Imports are read, not run, so this is quick and finds those inside functions too.
    """
    sources, libraries, waiting = {}, set(), list(modules)
    while waiting:
        name = waiting.pop()
        if name in sources or name == "predictors":  # which only lists the predictors
            continue
        root = _source_root(top := name.partition(".")[0])
        if root is None:
            libraries.add(top)
            continue
        stem = root.joinpath(*name.split("."))
        for file in (stem / "__init__.py", stem.with_suffix(".py")):
            if file.is_file():
                sources[name] = file
                package = name if file.name == "__init__.py" else name.rpartition(".")[0]
                waiting += _imported_names(file.read_bytes(), package)
                break
    return sources, libraries - sys.stdlib_module_names


def code_digest(*modules: str) -> str:
    files = imports(*modules)[0]
    return digest({name: hashlib.sha256(f.read_bytes()).hexdigest() for name, f in files.items()})


def versions(*modules: str) -> dict[str, str]:
    """The versions of Python and of every library that the results of `modules` may depend on."""
    imported = imports(*modules)[1]
    if all(module.startswith("predictors.") for module in modules):
        extra = [name for top, name in OPTIONAL_LIBRARIES.items() if top in imported]
    else:
        owners = metadata.packages_distributions()
        extra = [name for top in imported for name in owners.get(top, ())]
    python = ".".join(platform.python_version_tuple()[:2])
    return {"python": python, **_versions([*LIBRARIES, *extra])}


@cache
def hardware() -> str:
    description = Path("/proc/cpuinfo")
    lines = description.read_text().splitlines() if description.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    processor = names[0] if names else platform.processor() or platform.machine()
    return f"{processor}, {os.cpu_count()} cores, {platform.system()}"


def _versions(names: Iterable[str]) -> dict[str, str]:
    return {name: version for name in names if (version := _version(name))}


@cache
def _version(name: str) -> str | None:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None


def _source_root(package: str) -> Path | None:
    """The folder that holds our predictors or a user's own code; None for a library."""
    if package == "predictors":
        return Path(predictors.__file__).parents[1]
    spec = PathFinder.find_spec(package)
    if spec is None or package == "bench":
        return None
    place = Path(next(iter(spec.submodule_search_locations or [spec.origin or ""])))
    installed = "site-packages" in place.parts or any(map(place.is_relative_to, _INSTALLED))
    return None if installed else place.parent


@cache
def _imported_names(source: bytes, package: str) -> list[str]:
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parents = package.rsplit(".", node.level - 1)[:1] if node.level else []
            base = ".".join(filter(None, [*parents, node.module]))
            names += [base, *(f"{base}.{alias.name}" for alias in node.names)]
    return [name for name in names if name and not name.startswith(".")]
