import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import zscore

from predictors.features.dacc import DACC
from predictors.features.properties import PROPERTIES
from predictors.sequences import word_names

NAMES = ["Roll(RNA)", "Entropy(RNA)", "GC_content"]


def centred(window, name):
    table = dict(zip(word_names(2), zscore(PROPERTIES[name], ddof=1), strict=True))
    steps = [window[i : i + 2] for i in range(len(window) - 1)]
    mean = np.mean([table[step] for step in steps if step in table] or [0])
    return [table.get(step, mean) - mean for step in steps]


@given(st.text("ACGUN", min_size=11, max_size=31))
def test_follows_the_definition(window):
    encoder = DACC(NAMES).fit([window])
    found = dict(zip(encoder.get_feature_names_out(), encoder.transform([window])[0], strict=True))
    assert len(found) == 36
    for u in NAMES:
        for v in NAMES:
            for lag in range(1, 5):
                products = np.multiply(centred(window, u)[:-lag], centred(window, v)[lag:])
                assert np.isclose(found[f"DACC {u} with {v} at lag {lag}"], products.mean())
