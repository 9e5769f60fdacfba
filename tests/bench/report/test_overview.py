from bench.data.cards import CORE
from bench.report.document import Figure, Heading, Table
from bench.report.leaderboard import overview, overview_drawings


def board(name, **changes):
    rows = [
        {"predictor": "a", "auc": 0.7, "rank": 1, "caveat": ""},
        {"predictor": "b", "auc": 0.6, "rank": 2, "caveat": ""},
        {"predictor": "failed", "auc": 0.9, "rank": None, "caveat": ""},
    ]
    marks = {"standard": True, "simulated": False, "outdated": False, "has_genes": False}
    return {"dataset": name, "title": name, "rows": rows, **marks, **changes}


def test_only_boards_of_one_kind_are_ranked_together():
    boards = [*map(board, (*CORE, "mine")), board("old", outdated=True)]
    boards += [board(name, has_genes=True) for name in ("glori", "sacseq", "built")]
    blocks = overview(boards)
    headings, tables, figures = (
        [block for block in blocks if isinstance(block, kind)] for kind in (Heading, Table, Figure)
    )
    assert [heading.text for heading in headings] == [
        *("Core datasets", "All window datasets", "Single-base datasets")
    ]
    assert [row[0] for row in tables[1].rows] == ["Mean rank", *CORE, "mine"]
    assert tables[2].rows == [("a", "1.00", "0.700", "0.700"), ("b", "2.00", "0.600", "0.600")]
    assert [figure.file for figure in figures] == [one.file for one in overview_drawings(boards)]
    assert len(figures) == 2
