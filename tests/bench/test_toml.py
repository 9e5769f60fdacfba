from decimal import Decimal

import pytest

from bench.errors import InputError
from bench.toml import check_table, read_toml

KINDS = {"name": str, "seeds": list[int], "share": float, "use": str | dict[str, list]}


def checked(tmp_path, text):
    path = tmp_path / "a.toml"
    path.write_text(text, encoding="utf-8")
    table = read_toml(path)
    check_table(table, KINDS, str(path), required=["name"])
    return table


def test_a_file_saved_on_windows_is_read(tmp_path):
    table = checked(tmp_path, '\ufeffname = "a"\r\nseeds = [1]\r\nshare = 1\r\nuse = {a = []}')
    assert table == {"name": "a", "seeds": [1], "share": 1, "use": {"a": []}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name = a", "not valid TOML.*line 1"),
        ("seed = 1", "unknown key 'seed'. Did you mean seeds"),
        ("Name = 'a'", "Did you mean name"),
        ("xyz = 1", "You can use name, seeds"),
        ("seeds = [1]", "name is missing"),
        ("seeds = 1", "must be a list in which each item is a whole number"),
        ("seeds = [true]", "whole number"),
        ("use = {a = 1}", "text in quotes or a table"),
    ],
)
def test_mistakes_are_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=rf"a\.toml.*{cause}"):
        checked(tmp_path, text)


def test_written_digits_can_be_kept(tmp_path):
    (tmp_path / "a.toml").write_text("acc = 0.950")
    assert str(read_toml(tmp_path / "a.toml", Decimal)["acc"]) == "0.950"
