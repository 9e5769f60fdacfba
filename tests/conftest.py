import sys

import pytest
from hypothesis import HealthCheck, settings

from bench.cli import main
from predictors import REGISTRY

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=30,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    """Models trained on first use must not land in, or come from, the developer's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(name, marks=[pytest.mark.deep] * bool(entry.needs))
        for name, entry in REGISTRY.items()
    ],
)
def name(request):
    """Each registered predictor."""
    return request.param


@pytest.fixture(scope="module")
def quick(name):
    """Settings that shorten the slowest fits."""
    return {"m6age": {"iterations": 40, "max_nodes": 150}}.get(name, {})


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs the command line in an empty folder, and gives (status, stdout, stderr)."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["m6a-bench", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return run
