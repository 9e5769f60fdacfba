"""A package imports only those below it, inside functions too."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = [  # from the top down
    {"__main__"},
    {"cli"},
    {"web"},
    {"study", "reproduction"},
    {"benchmark", "building"},
    {"report"},
    {"sites"},
    {"audit"},
    {"running"},
    {"scoring"},
    {"data"},
    {"reference"},
    {"delimited", "drawing", "toml"},
    {"text"},
    {"files", "console"},
    {"errors", "__init__"},
]
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer}


def parts_of_bench_in(source):
    """What `source` imports from bench, each as the name of its package or top-level module."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    inside = [f"{name}.".split(".")[1] for name in names if name.split(".")[0] == "bench"]
    return {name if name in DEPTH else "__init__" for name in inside}


def test_imports_are_found_wherever_they_stand():
    source = "import bench.cli.data\ndef late():\n    from bench import report, __version__"
    assert parts_of_bench_in(source) == {"cli", "report", "__init__"}


@pytest.mark.parametrize(
    "part",
    [p for p in sorted(ROOT.glob("bench/*")) if p.stem != "__pycache__"],
    ids=lambda p: p.stem,
)
def test_a_package_imports_only_those_below_it(part):
    for file in part.rglob("*.py") if part.is_dir() else [part]:
        imported = parts_of_bench_in(file.read_text(encoding="utf-8")) - {part.stem}
        assert not {name for name in imported if DEPTH[name] <= DEPTH[part.stem]}, file


def test_predictors_never_import_bench():
    for file in ROOT.glob("predictors/**/*.py"):
        assert not parts_of_bench_in(file.read_text(encoding="utf-8")), file
