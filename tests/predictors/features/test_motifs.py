from hypothesis import given
from hypothesis import strategies as st

from predictors.features.motifs import Motifs

WINDOWS = st.lists(st.text("AAAUUCGN", min_size=17, max_size=17), min_size=1, max_size=6)


def substrings(window):
    pieces = {window[i : i + k] for k in range(4, 15) for i in range(len(window) - k + 1)}
    return {piece for piece in pieces if "N" not in piece}


@given(WINDOWS, WINDOWS, WINDOWS, st.integers(1, 3))
def test_follows_the_definition(positives, negatives, new, min_windows):
    expected = {
        motif
        for own, other in [(positives, negatives), (negatives, positives)]
        for motif in set().union(*map(substrings, own))
        if sum(motif in w for w in own) >= min_windows and not any(motif in w for w in other)
    }
    labels = [1] * len(positives) + [0] * len(negatives)
    encoder = Motifs(min_windows).fit(positives + negatives, labels)
    names = [name.removeprefix("motif ") for name in encoder.get_feature_names_out()]
    assert sorted(names) == sorted(expected or ["no motif"])
    windows = new + positives
    table = encoder.transform(windows).toarray()
    assert table.tolist() == [[name in window for name in names] for window in windows]


def test_a_repeat_within_one_window_counts_once():
    encoder = Motifs(2).fit(["ACGUNACGU", "GGGGCNNNN", "NNGGGGANN", "UUUUUUUUU"], [1, 1, 1, 0])
    assert encoder.get_feature_names_out().tolist() == ["motif GGGG"]
