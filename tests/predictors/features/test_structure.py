import pytest

from predictors.features import structure
from predictors.features.structure import Structure, Triplets

HAIRPIN = "GGGGAAAACCCC"  # folds as ((((....))))


def named(encoder, window):
    values = encoder.fit_transform([window])[0]
    return dict(zip(encoder.get_feature_names_out(), values, strict=True))


def test_triplets_of_a_hairpin():
    features = named(Triplets(), HAIRPIN)
    counts = {"G(((": 2, "G((.": 1, "A(..": 1, "A...": 2, "A..(": 1, "C.((": 1, "C(((": 2}
    assert len(features) == 32
    assert {k: v for k, v in features.items() if v} == {
        f"triplet {name}": count / 10 for name, count in counts.items()
    }


def test_98_features_add_trinucleotides_and_energy():
    features = named(Structure(), HAIRPIN)
    assert len(features) == 98
    assert features["frequency GGG"] == features["triplet G((("] == 0.2
    assert -8 < features["free energy"] < -3
    assert features["free energy per base"] == features["free energy"] / 12


def test_an_unknown_base_has_no_triplet():
    assert sum(named(Triplets(), "AAAAANAAAAAA").values()) == pytest.approx(0.9)


def test_a_missing_library_names_the_extra(monkeypatch):
    monkeypatch.setattr(structure, "find_spec", lambda name: None)
    with pytest.raises(ImportError, match=r"\[structure\]"):
        Triplets().fit_transform([HAIRPIN])
