import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from predictors.sequences import encode
from predictors.svm.gkm import gkm_kernel, gkm_scores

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


@pytest.mark.parametrize(("length", "both_strands"), [(31, True), (31, False), (9, True)])
def test_the_weight_table_gives_the_kernel_s_scores(length, both_strands):
    random = np.random.default_rng(0)
    # Relatives of one window, with unknown bases, so that every number of mismatches occurs.
    codes = np.tile(random.integers(4, size=length, dtype=np.uint8), (60, 1))
    changed = random.random(codes.shape) < 0.2
    codes[changed] = random.integers(5, size=changed.sum())
    windows, vectors = codes[:40], codes[30:]
    for coefficients in random.normal(size=(2, len(vectors))):
        scores = gkm_scores(windows, vectors, coefficients, both_strands)
        expected = gkm_kernel(windows, vectors, both_strands) @ coefficients
        np.testing.assert_allclose(scores, expected, rtol=0, atol=1e-12)
        assert gkm_scores(windows[3:4], vectors, coefficients, both_strands) == scores[3]
