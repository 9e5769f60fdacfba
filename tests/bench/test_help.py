import re
import shlex

import pytest
from typer.main import get_command

from bench.cli import COMMANDS, app


@pytest.mark.parametrize("name", COMMANDS)
def test_help_explains_every_option_and_its_example_parses(command, name):
    status, text, _ = command(name, "--help")
    assert status == 0
    declared = get_command(app).commands[name]
    assert [option.name for option in declared.params if not option.help] == []
    flags = {flag for option in declared.params for flag in option.opts if flag.startswith("--")}
    assert set(re.findall(r"^  (--[a-z-]+)", text, re.MULTILINE)) >= flags
    for example in re.findall(f"Example: m6a-bench {name} (.*)", text):
        declared.make_context(name, shlex.split(example))  # raises if an option is unknown


@pytest.mark.parametrize(
    ("line", "stray", "option"),
    [
        ("audit windows.csv", "windows.csv", "--dataset"),
        ("run --dataset H41 A101", "A101", "--dataset"),
        ("reproduce paper.toml", "paper.toml", "--claims"),
    ],
)
def test_a_value_without_its_option_gets_the_commands_example(command, line, stray, option):
    name, *rest = line.split()
    status, _, errors = command(name, *rest)
    assert status == 2
    assert f"'{stray}' is not expected" in errors
    assert f"Example: m6a-bench {name} {option}" in errors
    assert command(name, *rest, "--help")[0] == 0


@pytest.mark.parametrize("line", ["scan --gene MYC", "variants --site t1:21"])
def test_a_gene_without_transcripts_is_told_of_the_built_in_ones(command, line):
    status, _, errors = command(*line.split(), "--species", "human")
    assert status == 2
    assert "--transcripts" in errors
    assert "human-refseq" in errors
