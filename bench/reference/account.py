"""What a reading of a reference could not use, and why."""

from collections import defaultdict
from collections.abc import Collection
from itertools import islice

EXAMPLES = 5


class Account:
    """Names of transcripts by reason. A reason completes the words "transcripts ..."."""

    def __init__(self) -> None:
        self.notes: list[str] = []
        self.unplaced: dict[str, list[str]] = defaultdict(list)  # read as bare sequences
        self.left_out: dict[str, list[str]] = defaultdict(list)  # not read at all
        self.renamed: list[str] = []

    def lines(self) -> list[str]:
        groups = {
            **{f"Transcripts {why} were left out": names for why, names in self.left_out.items()},
            **{
                f"Transcripts {why} were used without exons or genome coordinates": names
                for why, names in self.unplaced.items()
            },
            "Records that repeat an earlier name were numbered": self.renamed,
        }
        return self.notes + [
            f"{title} ({len(names):,} in all): {examples(names)}."
            for title, names in groups.items()
            if names
        ]


def examples(names: Collection[str]) -> str:
    others = len(names) - EXAMPLES
    return ", ".join(islice(names, EXAMPLES)) + f" and {others:,} more" * (others > 0)
