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
