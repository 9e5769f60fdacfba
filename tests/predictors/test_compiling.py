import pytest
from numba import njit

from predictors.compiling import compiled


def double(number):
    return 2 * number


def test_compiled_code_is_cached(tmp_path, monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    assert compiled()(double)(21) == 42
    assert list(tmp_path.rglob("*double*.nbc"))


def test_it_runs_where_no_folder_can_be_written(monkeypatch):
    def refuse(**_):
        raise PermissionError

    # numba tries each folder with a temporary file. Permissions would not stop root.
    monkeypatch.setattr("tempfile.TemporaryFile", refuse)
    with pytest.raises(RuntimeError, match="cannot cache"):
        njit(cache=True)(double)
    assert compiled()(double)(21) == 42
