"""Trains DeepM6ASeq's network on several cores, with one result whatever their number.

torch's own threads add up in an order that depends on how many they are. So each batch is cut into
shards of a fixed size, one thread works on a whole shard, and the shards' gradients are added in
turn. Only batch norm needs the whole batch, so that is where the shards wait for each other.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from predictors.base import Floats, Labels
from predictors.deepm6aseq_network import Network, in_torch_threads
from predictors.sequences import Codes
from predictors.threads import blocks

BATCH = 256
SHARD = 32  # few enough windows for their maps to stay in the processor's cache
MOMENTUM = 0.1  # of batch norm's running mean and variance, as in torch


class Training:
    """Adam at 0.01, halved every 10 epochs, on the summed cross-entropy."""

    def __init__(self, generator: np.random.Generator, device: str) -> None:
        if device == "cuda" and not torch.cuda.is_available():
            raise ValueError(f"torch {torch.__version__} cannot use this GPU: install a CUDA build")
        self.generator = generator
        self.shard_size = BATCH if device == "cuda" else SHARD
        self.network = Network(generator).to(device)
        self.optimiser = torch.optim.Adam(self.network.parameters(), lr=0.01)
        self.schedule = torch.optim.lr_scheduler.StepLR(self.optimiser, step_size=10, gamma=0.5)

    def run_epoch(self, codes: Codes, labels: Labels, weights: Floats) -> None:
        order = self.generator.permutation(len(codes))
        for block in blocks(len(order), BATCH):
            rows = order[block]
            self.set_gradients(codes[rows], labels[rows], weights[rows])
            nn.utils.clip_grad_norm_(self.network.parameters(), 5)
            self.optimiser.step()
        self.schedule.step()

    def set_gradients(self, codes: Codes, labels: Labels, weights: Floats) -> None:
        """Leave in the parameters what `loss.backward()` on the whole batch would."""
        network, windows = self.network.train(), self.network.encode(codes)
        truth, weight = (torch.from_numpy(values).to(windows) for values in (labels, weights))
        shards = [
            Shard(windows[rows], truth[rows], weight[rows], self.generator.spawn(1)[0])
            for rows in blocks(len(codes), self.shard_size)
        ]
        layers: Any = network.convolutions
        first, _, first_norm, _, second, _, second_norm, _ = layers

        early = WholeBatchNorm(first_norm, shards, lambda s: first(s.windows).relu())
        late = WholeBatchNorm(second_norm, shards, lambda s: second(s.dropout(early(s))).relu())

        def loss(shard: Shard) -> tuple[Tensor, None]:
            return shard.loss(network.read(shard.dropout(late(shard)))), None

        _backward(shards, loss, [network.lstm, network.output, second_norm], late)
        _backward(shards, late.backward, [second, first_norm], early)
        _backward(shards, early.backward, [first])


@dataclass(frozen=True, eq=False)
class Shard:
    windows: Tensor
    truth: Tensor
    weight: Tensor
    generator: np.random.Generator

    def dropout(self, maps: Tensor) -> Tensor:
        """At 0.5, from one random bit a value, where torch draws a whole number for each."""
        bits = np.unpackbits(np.frombuffer(self.generator.bytes(maps.numel() // 8), np.uint8))
        return maps * torch.from_numpy(bits + bits).view_as(maps).to(maps)

    def loss(self, scores: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(
            scores, self.truth, self.weight, reduction="sum"
        )


class WholeBatchNorm:
    """Batch norm of one shard at a time, by the mean and variance of all of them.

    `layers` gives a shard's maps, (windows, length, channels). Autograd's graph is cut here.
    """

    def __init__(
        self, norm: nn.BatchNorm1d, shards: list[Shard], layers: Callable[[Shard], Tensor]
    ) -> None:
        self.norm = norm
        self.maps: dict[Shard, Tensor] = {}  # where the graph before this layer ends
        self.inputs: dict[Shard, Tensor] = {}  # the same values, where the next graph starts
        self.gradients: dict[Shard, Tensor] = {}  # by `inputs`, were mean and variance fixed

        def moments(shard: Shard) -> Tensor:
            maps = self.maps[shard] = layers(shard)
            self.inputs[shard] = maps.detach().requires_grad_()
            rows = maps.detach().flatten(0, 1)
            return torch.stack([rows.sum(0), rows.square().sum(0)])

        sums = torch.stack(in_torch_threads(moments, shards))
        self.count = sum(maps.shape[0] * maps.shape[1] for maps in self.maps.values())
        mean, mean_square = sums.double().sum(0) / self.count
        self.mean, self.variance = mean.to(sums), (mean_square - mean**2).clamp(min=0).to(sums)
        norm.get_buffer("running_mean").lerp_(self.mean, MOMENTUM)
        norm.get_buffer("running_var").lerp_(
            self.variance * self.count / (self.count - 1), MOMENTUM
        )

    def __call__(self, shard: Shard) -> Tensor:
        maps, norm = self.inputs[shard], self.norm
        rows = maps.flatten(0, 1)
        rows = functional.batch_norm(rows, self.mean, self.variance, norm.weight, norm.bias)
        return rows.view_as(maps)

    @torch.no_grad()
    def backward(self, shard: Shard) -> tuple[Tensor, Tensor]:
        """A shard's maps, and the loss's gradient by them, now also through mean and variance.

        That part is linear in the maps, and follows from the gradients of weight and bias
        (Ioffe and Szegedy 2015, section 3).
        """
        norm, spread = self.norm, (self.variance + self.norm.eps).sqrt()
        gain = norm.weight / spread / self.count
        slope = gain * norm.weight.grad / spread
        offset = gain * norm.bias.grad - slope * self.mean
        gradient = self.gradients.pop(shard).addcmul_(self.inputs[shard], -slope).sub_(offset)
        return self.maps[shard], gradient


def _backward(
    shards: list[Shard],
    end: Callable[[Shard], tuple[Tensor, Tensor | None]],
    layers: Iterable[nn.Module],
    start: WholeBatchNorm | None = None,
) -> None:
    """Carry each shard's gradient from `end` back through `layers`, as far as `start`."""
    parameters = [parameter for layer in layers for parameter in layer.parameters()]

    def gradients(shard: Shard) -> list[Tensor]:
        output, gradient = end(shard)
        inputs = [start.inputs[shard]] if start else []
        found = list(torch.autograd.grad(output, [*parameters, *inputs], gradient))
        if start:
            start.gradients[shard] = found.pop()
        return found

    for parameter, *parts in zip(parameters, *in_torch_threads(gradients, shards), strict=True):
        parameter.grad = torch.stack(parts).sum(0)
