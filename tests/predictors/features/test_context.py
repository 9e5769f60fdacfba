from math import exp

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from predictors.features.context import Context
from predictors.threads import thread_budget

windows = st.sampled_from([11, 25, 41]).flatmap(lambda n: st.text("ACGUN", min_size=n, max_size=n))


def named(window):
    encoder = Context().fit([window])
    return dict(zip(encoder.get_feature_names_out(), encoder.transform([window])[0], strict=True))


def share(window, word, weight):
    """`weight` takes a word's start."""
    k = len(word)
    known = [i for i in range(len(window) - k + 1) if "N" not in window[i : i + k]]
    total = sum(map(weight, known))
    return sum(weight(i) for i in known if window[i : i + k] == word) / total if total else 4**-k


@given(windows)
def test_frequencies_follow_their_definitions(window):
    features, half = named(window), len(window) // 2
    expected = {
        "frequency A": share(window, "A", lambda i: 1),
        "frequency AAAA": share(window, "AAAA", lambda i: 1),
        "frequency AC, both sides, reach 10": share(
            window, "AC", lambda i: exp(-abs(i + 0.5 - half) / 10)
        ),
        "frequency G, upstream, reach 3": share(
            window, "G", lambda i: (i < half) * exp((i - half) / 3)
        ),
        "frequency U, downstream, reach 30": share(
            window, "U", lambda i: (i > half) * exp((half - i) / 30)
        ),
        "C at -5": window[half - 5] == "C",
        "A at +0": window[half] == "A",
    }
    for name, value in expected.items():
        assert features[name] == pytest.approx(float(value), abs=1e-5), name


@pytest.mark.parametrize("shift", range(3))
def test_codons_are_read_in_the_open_frame(shift):
    # Both other frames of this repeat hold a stop.
    features = named(("GUAAGCGCUAAC" * 10)[shift : shift + 101])
    for codon in ("GUA", "AGC", "GCU", "AAC"):
        assert features[f"codon {codon}"] == pytest.approx(0.25, abs=0.03)
    assert features["codon UAA"] < 1e-6
    assert features["evidence for the best frame"] > 0 > features["evidence for the middle frame"]


def test_padding_does_not_dilute_frequencies():
    assert named("N" * 5 + "UUUAUU" + "N" * 10)["frequency U"] == pytest.approx(5 / 6)


def test_features_depend_on_neither_batch_nor_threads():
    codes = np.random.default_rng(0).integers(0, 5, (2049, 41), np.uint8)
    encoder = Context().fit(codes)
    with thread_budget(2):
        together = encoder.transform(codes)
    for row in (0, 1023, 1500, 2048):
        assert_array_equal(encoder.transform(codes[[row]])[0], together[row])
