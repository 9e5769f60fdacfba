import json
from collections import Counter
from itertools import combinations, pairwise, product
from pathlib import Path
from statistics import mean, stdev

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from predictors.features.chemical import EIIP, NCPND
from predictors.features.ctd import CTD
from predictors.features.joined import M6AGE_ENCODERS, Joined
from predictors.features.propensity import BPB, NPPS, PSKP
from predictors.features.properties import PROPERTIES, STRUCTURAL
from predictors.features.pseknc import PseKNC
from predictors.features.spectrum import NPS
from predictors.sequences import decode, encode

REFERENCE = json.loads(Path(__file__).with_name("probes.json").read_text())
PROBES, LABELS = REFERENCE["probes"], [1] * 4 + [0] * 4
PAIRS = ["".join(pair) for pair in product("ACGU", repeat=2)]


def windows(letters="ACGUN", length=13):
    return st.lists(st.text(letters, min_size=length, max_size=length), min_size=4, max_size=8)


def alternating(sequences):
    return [i % 2 for i in range(len(sequences))]


@pytest.mark.parametrize(("key", "encoder"), [("ncp_nd", NCPND), ("eiip", EIIP), ("bpb", BPB)])
def test_values_of_the_authors_program(key, encoder):
    assert_allclose(encoder().fit_transform(PROBES, LABELS), REFERENCE[key], atol=1e-8)


def test_nps_values_of_the_authors_program():
    encoder = NPS().fit(PROBES)
    pairs = [name.removeprefix("NPS ") for name in encoder.get_feature_names_out()]
    expected = [[probe[pair] for pair in pairs] for probe in REFERENCE["nps"]]
    assert_allclose(encoder.transform(PROBES), expected, atol=1e-8)


def test_ctd_of_a_small_case():
    composition = np.array([3, 1, 1, 0]) / 5
    transitions = np.array([2, 1, 0, 0, 0, 0]) / 4
    positions = np.array([1, 1, 2, 2, 4] + [3] * 5 + [5] * 5 + [0] * 5) / 5
    assert_allclose(CTD().fit_transform(["AACAG"])[0], [*composition, *transitions, *positions])


@given(windows())
def test_ctd_follows_its_definition(sequences):
    def ctd(sequence):
        steps = Counter(map(frozenset, pairwise(sequence)))
        row = [sequence.count(base) / 13 for base in "ACGU"]
        row += [steps[frozenset(pair)] / 12 for pair in combinations("ACGU", 2)]
        for base in "ACGU":
            at = [i + 1 for i, letter in enumerate(sequence) if letter == base]
            row += [at[max(1, round(q / 4 * len(at))) - 1] / 13 if at else 0 for q in range(5)]
        return row

    assert_allclose(CTD().fit_transform(sequences), [ctd(s) for s in sequences])


@given(windows("ACGU"))
def test_pseknc_follows_equations_1_to_4(sequences):
    raw = [PROPERTIES[name] for name in STRUCTURAL]
    z = [{p: (v - mean(row)) / stdev(row) for p, v in zip(PAIRS, row, strict=True)} for row in raw]

    def pseknc(s):
        triples = Counter(s[i : i + 3] for i in range(11))
        f = [triples["".join(word)] / 11 for word in product("ACGU", repeat=3)]
        theta = [
            mean(
                mean((p[s[i : i + 2]] - p[s[i + j : i + j + 2]]) ** 2 for p in z)
                for i in range(13 - j - 1)
            )
            for j in (1, 2, 3)
        ]
        return np.array(f + [0.5 * t for t in theta]) / (sum(f) + 0.5 * sum(theta))

    assert_allclose(PseKNC().fit_transform(sequences), [pseknc(s) for s in sequences])


@given(windows(), windows(), st.integers(0, 3))
def test_npps_is_a_difference_of_conditional_probabilities(training, queries, gap):
    def conditional(s, i, members):
        j = i + gap + 1
        given_base = [m for m in members if m[j] == s[j]]
        if "N" in (s[i], s[j]) or not given_base:
            return 0
        return mean(m[i] == s[i] for m in given_base)

    expected = [
        [
            conditional(s, i, training[1::2]) - conditional(s, i, training[::2])
            for i in range(12 - gap)
        ]
        for s in queries
    ]
    fitted = NPPS([gap]).fit(training, alternating(training))
    assert_allclose(fitted.transform(queries), expected, atol=1e-12)


def test_position_propensity_of_a_small_case():
    fitted = PSKP(2).fit(["AAC", "AAG", "AGG", "CGG"], [1, 1, 0, 0])
    assert_allclose(fitted.transform(["AAG", "CGG", "ANG"]), [[1, 0.5], [-0.5, -1], [0, 0]])


@pytest.mark.parametrize("encoder", M6AGE_ENCODERS)
@given(sequences=windows())
def test_every_column_is_finite_and_has_its_own_name(encoder, sequences):
    fitted = Joined([encoder]).fit(sequences, alternating(sequences))
    features = fitted.transform(sequences)
    assert np.isfinite(features).all()
    assert len(set(fitted.get_feature_names_out())) == features.shape[1]
    assert_array_equal(fitted.transform(sequences[-1:]), features[-1:])


def test_spellings_of_a_sequence_agree():
    assert decode(encode(["acgt-", "ACGUR"])) == ["ACGUN", "ACGUN"]


@pytest.mark.parametrize(
    ("sequences", "cause"),
    [(["ACG", "AC"], "differ in length"), (["ACG", "AéG"], "window 2 holds 'é'"), ("ACG", "list")],
)
def test_bad_sequences_are_refused(sequences, cause):
    with pytest.raises(ValueError, match=cause):
        encode(sequences)
