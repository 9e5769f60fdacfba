import re
from pathlib import Path


def test_the_command_prints_the_version_that_is_to_be_cited(command):
    citation = (Path(__file__).parents[2] / "CITATION.cff").read_text()
    version = re.search(r"^version: (.+)", citation, re.MULTILINE)[1]
    assert command("--version") == (0, f"m6a-bench {version}\n", "")
