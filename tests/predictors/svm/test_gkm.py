import json
from pathlib import Path

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from predictors.sequences import encode
from predictors.svm.gkm import gkm_kernel

WEIGHTS = {0: 1, 1: 0.32862833, 2: 0.08815240, 3: 0.01638518}


def all_pairs(x, y, both_strands):
    strands = [y, y[::-1].translate(str.maketrans("ACGU", "UGCA"))][: 1 + both_strands]
    ours = [x[i : i + 10] for i in range(len(x) - 9)]
    theirs = [strand[i : i + 10] for strand in strands for i in range(len(y) - 9)]
    return sum(
        WEIGHTS.get(sum(p != q for p, q in zip(a, b, strict=True)), 0)
        for a in ours
        for b in theirs
        if "N" not in a + b
    )


def test_matches_ls_gkm():
    reference = json.loads(Path(__file__).with_name("gkm_reference.json").read_text())
    codes = encode(reference["windows"])
    np.testing.assert_allclose(gkm_kernel(codes, codes, True), reference["kernel"], atol=1e-5)


@given(
    st.text("ACGU", min_size=19, max_size=19),
    st.lists(st.tuples(st.integers(0, 18), st.sampled_from("ACGUN")), max_size=7),
    st.booleans(),
)
def test_matches_a_sum_over_all_pairs_of_ten_mers(x, mutations, both_strands):
    y = "".join(dict(mutations).get(i, base) for i, base in enumerate(x))
    norm = (all_pairs(x, x, both_strands) * all_pairs(y, y, both_strands)) ** 0.5
    expected = all_pairs(x, y, both_strands) / norm if norm else 0
    for a, b in [(x, y), (y, x)]:
        np.testing.assert_allclose(gkm_kernel(encode([a]), encode([b]), both_strands), expected)


def test_only_both_strands_see_the_reverse_complement():
    window, reverse = encode(["AAAAACAAAGAAA"]), encode(["UUUCUUUGUUUUU"])
    np.testing.assert_allclose(gkm_kernel(window, reverse, True), 1)
    assert gkm_kernel(window, reverse, False) == 0
