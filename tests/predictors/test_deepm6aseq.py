import pickle
from copy import deepcopy

import numpy as np
import pytest

from predictors import deepm6aseq
from predictors.deepm6aseq import DeepM6ASeq
from predictors.threads import thread_budget


def windows(n, seed=0):
    """Positives are rich in A."""
    generator = np.random.default_rng(seed)
    labels = np.arange(n) % 2
    codes = generator.integers(0, 4, (n, 41), dtype=np.uint8)
    return codes * (generator.random(codes.shape) > 0.6 * labels[:, None]), labels


@pytest.mark.deep
def test_learns_stops_early_and_keeps_the_best_epoch():
    model = DeepM6ASeq(patience=8).fit(*windows(48))
    details, (new, truth) = model.details(), windows(60, seed=1)
    scores = model.decision_function(new)
    assert (scores[truth == 1, None] > scores[truth == 0]).mean() > 0.9
    assert details["epochs"] == details["best_epoch"] + 8
    shorter = DeepM6ASeq(epochs=details["best_epoch"], patience=8).fit(*windows(48))
    np.testing.assert_array_equal(shorter.decision_function(new), scores)


@pytest.mark.deep
def test_only_the_seed_changes_the_result():
    import torch

    codes, labels = windows(120)
    state, threads = torch.get_rng_state(), torch.get_num_threads()
    scores = []
    for budget, seed in [(1, 0), (3, 0), (1, 1)]:
        with thread_budget(budget):
            model = DeepM6ASeq(epochs=2, random_state=seed).fit(codes, labels)
            scores.append(pickle.loads(pickle.dumps(model)).decision_function(codes))
    np.testing.assert_array_equal(scores[0], scores[1])
    assert not np.allclose(scores[0], scores[2])
    assert model.decision_function(codes[[7]]) == pytest.approx(scores[2][7], abs=1e-9)
    assert torch.equal(torch.get_rng_state(), state)
    assert torch.get_num_threads() == threads


@pytest.mark.deep
def test_scores_match_the_layers_written_out():
    import torch
    from torch.nn import functional

    codes, labels = windows(8)
    codes[0, 3] = 4
    model = DeepM6ASeq(epochs=1).fit(codes, labels)
    weights = {name: torch.tensor(value) for name, value in model.weights_.items()}
    maps = torch.zeros(8, 4, 101)
    for base in range(4):
        maps[:, base, :41] = torch.tensor(codes == base)
    for layer, padding in [(0, 5), (4, 0)]:
        kernel, bias = (weights[f"convolutions.{layer}.{n}"] for n in ("weight", "bias"))
        maps = functional.conv1d(maps, kernel.squeeze(2), bias, padding=padding).relu()
        names = ("running_mean", "running_var", "weight", "bias")
        maps = functional.batch_norm(
            maps, *(weights[f"convolutions.{layer + 2}.{n}"] for n in names)
        )
    lstm = torch.nn.LSTM(128, 32, bidirectional=True)
    lstm.load_state_dict({name: weights[f"lstm.{name}"] for name in lstm.state_dict()})
    means = lstm(maps.permute(2, 0, 1))[0].mean(dim=0).detach()
    expected = means @ weights["output.weight"][0] + weights["output.bias"]
    np.testing.assert_allclose(model.decision_function(codes), expected, atol=1e-5)


@pytest.mark.deep
def test_dropout_zeroes_half_and_doubles_the_rest():
    import torch

    from predictors.deepm6aseq_training import Shard

    source = torch.ones(8, 98, 128, requires_grad=True)
    dropped = Shard(None, None, None, np.random.default_rng(0)).dropout(source)
    dropped.sum().backward()
    assert dropped.unique().tolist() == [0, 2]
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)
    assert torch.equal(source.grad, dropped)


@pytest.mark.deep
@pytest.mark.parametrize("count", [1, 32, 70])
def test_shards_give_the_gradients_and_statistics_of_the_whole_batch(count, monkeypatch):
    import torch

    from predictors.deepm6aseq_training import Shard, Training

    codes, labels = windows(count)
    weights = np.random.default_rng(0).uniform(0.5, 2, count)
    training = Training(np.random.default_rng(0), "cpu")
    with torch.no_grad():
        for parameter in training.network.double().parameters():
            parameter += torch.linspace(-0.02, 0.03, parameter.numel()).view_as(parameter)
    plain = deepcopy(training.network)

    monkeypatch.setattr(Shard, "dropout", lambda self, maps: maps)
    training.set_gradients(codes, labels, weights)
    plain.convolutions[3].p = plain.convolutions[7].p = 0
    scores = plain(plain.encode(codes))
    losses = torch.nn.functional.softplus(scores) - torch.tensor(labels) * scores
    (losses @ torch.tensor(weights)).backward()

    for ours, theirs in zip(training.network.parameters(), plain.parameters(), strict=True):
        torch.testing.assert_close(ours.grad, theirs.grad, rtol=1e-7, atol=1e-10)
    for name, theirs in plain.named_buffers():
        if "running" in name:
            torch.testing.assert_close(training.network.get_buffer(name), theirs)


def test_without_torch_the_error_names_the_extra(monkeypatch):
    monkeypatch.setattr(deepm6aseq, "find_spec", lambda name: None)
    with pytest.raises(ValueError, match=r"\[deep\]"):
        DeepM6ASeq().fit(*windows(8))


@pytest.mark.deep
def test_patience_does_not_run_while_every_call_is_the_same(monkeypatch):
    from predictors.deepm6aseq_network import Network

    monkeypatch.setattr(Network, "scores", lambda self, codes: np.ones(len(codes)))
    model = DeepM6ASeq(epochs=5, patience=1).fit(["A" * 11, "C" * 11] * 2, [0, 1] * 2)
    assert model.details()["epochs"] == 5
