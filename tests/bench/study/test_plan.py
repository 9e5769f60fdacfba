import pytest

from bench.errors import InputError
from bench.study.comparison import Comparison
from bench.study.methods import methods
from bench.study.plan import Plan
from predictors.registry import REGISTRY

START = 'datasets = ["a.csv", "b.csv"]\n'
ENTRY = START + "[predictors.ram-npps]\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed = [1]\n" + ENTRY, "unknown key .seed.. Did you mean seeds"),
        (ENTRY + "tuen = {}", r"\[predictors.ram-npps\]: unknown key .tuen.. Did you mean tune"),
        (ENTRY + "[learning_curve]\nshare = [1]", "Did you mean shares"),
        (START, "predictors is missing"),
        (START + "predictors = []", "predictors is empty"),
        (START + 'predictors = ["mosiac"]', "Did you mean mosaic"),
        ("seeds = [1, 1]\n" + ENTRY, "seeds lists a value twice"),
        ("seeds = [-1]\n" + ENTRY, "whole numbers from 0"),
        ('reference = "ram-nps"\n' + ENTRY, "Did you mean ram-npps"),
        ('protocol = "jackknife"\n' + ENTRY, "compares by AUC"),
        ("folds = 5\n" + ENTRY, "no dataset is cross-validated"),
        (ENTRY + 'use = "mosaic"', "cannot name your entry"),
        (ENTRY + 'use = "mosaic"\nscores = "s.csv"', "either use or scores"),
        (ENTRY + "set = { tunee = false }", "Did you mean tune"),
        (ENTRY + 'tune = { tune = [true, "no"] }', "true or false"),
        (ENTRY + "tune = { tune = [] }", "no value"),
        (ENTRY + "set = { tune = true }\ntune = { tune = [true] }", "given twice"),
        (ENTRY + "set = { random_state = 1 }", "give seeds instead"),
        (ENTRY + "threshold = 0.5", "that has no predict"),
        (ENTRY + 'datasets = ["c.csv"]', "among those of the study"),
        (ENTRY + '[predictors.X]\nuse = "no_such_module:model"', "cannot load"),
        (ENTRY + '[predictors.X]\nscores = "missing.csv"', "missing.csv"),
        (ENTRY + '[predictors.X]\nscores = "s.csv"\nset = { a = 1 }', "not trained here"),
        (ENTRY + '[transfer]\ndatasets = ["a.csv", "./a.csv"]', "at least two datasets"),
        (ENTRY + '[transfer]\npredictors = ["other"]', r"\[transfer\]: unknown entry"),
        (ENTRY + "[learning_curve]\nshares = [50]", "up to 1"),
        (ENTRY + "[learning_curve]\nshares = [0.01]", "larger shares"),
    ],
)
def test_a_mistake_is_named_before_anything_trains(study, fits, folder, text, message):
    with pytest.raises(InputError, match=message):
        study(text)
    assert not fits and not (folder / "out").exists()


def test_the_methods_credit_each_method_and_dataset_and_state_the_settings(folder):
    (folder / "study.toml").write_text(
        'datasets = ["demo"]\n[predictors.ram-npps]\n'
        '[predictors.Quick]\nuse = "targetm6a"\nset = { tune = false }'
    )
    plan = Plan(folder / "study.toml")
    text = " ".join(methods(plan, [Comparison(plan)]))
    assert f"ram-npps ({REGISTRY['ram-npps'].citation})" in text
    assert f"({REGISTRY['targetm6a'].citation}), with tune = False." in text
    assert "demo (600 windows of 41 nt, 300 positive; Simulated" in text
    assert "Friedman" not in text
