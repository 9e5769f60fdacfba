import pytest

from bench.drawing import new_figure
from bench.errors import InputError

NAME = "cost $5 & $6 <b>"


def draw(*paths):
    with new_figure((2, 1.5), *paths, stamp="0123abcd") as figure:
        figure.subplots().set(title=NAME, xticks=[], yticks=[])


def test_each_format_repeats_its_bytes_and_keeps_text_as_text(tmp_path, monkeypatch):
    names = ("a.png", "a.PDF", "a.svg")
    for folder, day in (("first", "0"), ("second", "100000")):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", day)
        draw(*(tmp_path / folder / name for name in names))
    png, pdf, svg = files = [(tmp_path / "first" / name).read_bytes() for name in names]
    assert files == [(tmp_path / "second" / name).read_bytes() for name in names]
    assert all(b"0123abcd" in content for content in files)
    assert png.startswith(b"\x89PNG")
    assert b"/CIDFontType2" in pdf
    assert b">cost $5 &amp; $6 &lt;b&gt;</text>" in svg


def test_nothing_is_written_for_an_unknown_ending(tmp_path):
    with pytest.raises(InputError, match=r"must end in \.png"):
        draw(tmp_path / "a.png", tmp_path / "a.jpg")
    assert not list(tmp_path.iterdir())
