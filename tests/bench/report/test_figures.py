import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from bench.report.document import Best
from bench.report.figures import curve_panels, interval_panels
from bench.report.ranking import Ranking


def board(aucs):
    curves = dict.fromkeys(("roc", "precision"), np.linspace(0, 1, 101))
    rows = [
        {
            "predictor": name,
            "auc": auc,
            "auc_low": auc - 0.01,
            "auc_high": auc + 0.01,
            "curves": curves,
        }
        for name, auc in aucs.items()
    ]
    return {"title": "t", "rows": rows, "measure": "auc", "rival": "leader"}


def test_a_distant_control_is_named_at_the_edge_and_squeezes_nothing():
    aucs = {"a": 0.95, "b": 0.94, "c": 0.93, "control-composition": 0.92, "control-motif": 0.5}
    interval_panels(figure := Figure(), board(aucs))
    assert figure.axes[0].get_xlim() == pytest.approx((0.91, 0.96), abs=0.005)
    assert [text.get_text() for text in figure.axes[0].texts] == ["← 0.500"]


@pytest.mark.parametrize("count", [1, 11, 14])
def test_every_curve_is_drawn_in_a_colour_that_no_other_in_its_panel_has(count):
    curve_panels(figure := Figure(), board({f"entry{i}": 0.9 for i in range(count)}))
    legends = [axes.get_legend() for axes in figure.axes if axes.get_legend()]
    assert len({text.get_text() for legend in legends for text in legend.texts}) == count
    for legend in legends:
        assert len({line.get_color() for line in legend.get_lines()}) == len(legend.texts) <= 4


def ranking(datasets, **entries):
    values = {name: np.resize(cycle, datasets) for name, cycle in entries.items()}
    return Ranking("All", "ranks.png", pd.DataFrame(values).T)


def test_too_few_datasets_get_ranks_but_no_test():
    few = ranking(3, a=[0.9, 0.9, 0.6], b=[0.7], c=[0.99, np.nan, np.nan])
    rows = few.table().rows
    assert [row[:2] for row in rows] == [("a", "1.33"), ("b", "1.67"), ("c", "–")]
    assert [cell for row in rows for cell in row if isinstance(cell, Best)] == [
        *("1.33", "0.900", "0.700", "0.990")
    ]
    assert "too few datasets (3)" in few.statement()
    assert not few.drawings()


def test_the_statement_follows_the_tests(tmp_path):
    assert "finds no difference" in ranking(6, a=[0.9, 0.5], b=[0.7]).statement()
    clear = ranking(6, a=[0.9], b=[0.8], c=[0.7])
    assert "χ² = 12.0, df = 2, p = 0.0025" in clear.statement()
    assert "more than 1.35 apart" in clear.statement()
    assert "a is ahead of 1 of the other 2" in clear.statement()
    clear.drawings()[0].save(tmp_path, also=[".svg"])
    assert ">3.00  c</text>" in (tmp_path / "ranks.svg").read_text()
