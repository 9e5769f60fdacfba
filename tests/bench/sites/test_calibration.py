from fractions import Fraction

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bench.reference.sites import MRNA_REGIONS
from bench.sites.calibration import Calibration


def test_a_tie_with_a_non_site_does_not_pass_it():
    found = Calibration.of([*np.arange(10) / 10, 0.85, 0.8], [0] * 10 + [1] * 2)
    assert found.specificity([0, 0.8, 0.85, 1]).tolist() == [0, 0.8, 0.9, 1]
    assert (found.threshold(0.9), found.sensitivity(0.9), found.sensitivity(0)) == (0.8, 0.5, 1)


@given(st.integers(0, 1000), st.integers(0, 10_000))
def test_specificity_is_the_lowest_of_the_regions_by_plain_counting(seed, step):
    random = np.random.default_rng(seed)
    regions = random.choice(MRNA_REGIONS, 900)
    labels = random.random(900) < 0.2
    scores = (random.normal(size=900) + labels + (regions == "3utr")).round(1)
    calibration = Calibration.of(scores, labels, regions)

    def lowest(score):
        groups = (scores[~labels & (regions == name)] for name in MRNA_REGIONS)
        return min(Fraction(int(np.sum(some < score)), len(some)) for some in groups)

    reached = {score: lowest(score) for score in np.unique(scores)}
    shown = [int(share * 10_000) / 10_000 for share in reached.values()]
    assert calibration.specificity(list(reached)).tolist() == shown
    called = np.array([reached[score] >= Fraction(step, 10_000) for score in scores])
    assert (called == (scores > calibration.threshold(step / 10_000))).all()
    assert calibration.sensitivity(step / 10_000) == called[labels].mean()


def test_a_region_with_few_non_sites_is_not_claimed():
    regions = ["cds"] * 200 + ["5utr"] * 5 + ["cds"]
    calibration = Calibration.of(np.arange(206), [0] * 205 + [1], regions)
    assert calibration.regions == ["cds"]
    assert calibration.threshold(0.9) == 184  # 185 of all 205 non-sites are left uncalled
