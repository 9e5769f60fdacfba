import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from bench.sites.substitutions import substitution_map
from predictors.sequences import decode


def plain_score(window, weight):
    return weight * window.count("AC") + window.find("G")


@given(st.lists(st.text("ACGUN", min_size=7, max_size=7), min_size=1, max_size=4))
def test_the_map_is_the_plain_loop(windows):
    context = pd.DataFrame({"weight": range(2, len(windows) + 2)}, index=range(len(windows), 0, -1))
    found = substitution_map(
        lambda codes, rows: list(map(plain_score, decode(codes), rows["weight"])), windows, context
    )
    expected = [
        [
            [
                np.nan
                if window[at] == "N"
                else plain_score(window[:at] + base + window[at + 1 :], weight)
                - plain_score(window, weight)
                for at in range(7)
            ]
            for base in "ACGU"
        ]
        for weight, window in enumerate(windows, 2)
    ]
    np.testing.assert_array_equal(found, expected)
