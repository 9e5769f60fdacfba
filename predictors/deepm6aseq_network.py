"""DeepM6ASeq's network, in torch."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor, nn

from predictors.base import Floats
from predictors.sequences import UNKNOWN, Codes
from predictors.threads import Item, Result, blocks, in_threads

SCORING_BATCH = 32
MIN_LENGTH = 101

Weights = dict[str, Floats]


class Network(nn.Module):
    """From one-hot windows, (batch, length, 4), to log-odds."""

    def __init__(self, generator: np.random.Generator) -> None:
        super().__init__()
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(int(generator.integers(2**63)))
            self.convolutions = nn.Sequential(
                Convolution(4, 256, (1, 10), padding=(0, 5)),
                nn.ReLU(),
                BatchNorm(256),
                nn.Dropout(0.5),
                Convolution(256, 128, (1, 5)),
                nn.ReLU(),
                BatchNorm(128),
                nn.Dropout(0.5),
            )
            self.lstm = nn.LSTM(128, 32, batch_first=True, bidirectional=True)
            self.output = nn.Linear(64, 1)

    def forward(self, windows: Tensor) -> Tensor:
        return self.read(self.convolutions(windows))

    def read(self, maps: Tensor) -> Tensor:
        states, _ = self.lstm(maps)
        return self.output(states.mean(dim=1)).squeeze(1)

    def encode(self, codes: Codes) -> Tensor:
        """Unknown bases are zeros, and so is the padding of short windows."""
        missing = max(MIN_LENGTH - codes.shape[1], 0)
        padded = np.pad(codes, ((0, 0), (0, missing)), constant_values=UNKNOWN)
        return torch.from_numpy(np.eye(5, 4, dtype=np.float32)[padded]).to(self.output.weight)

    def scores(self, codes: Codes) -> Floats:
        def of_block(rows: slice) -> Floats:
            with torch.no_grad():
                return self(self.encode(codes[rows])).cpu().numpy()

        self.eval()
        return np.concatenate(in_torch_threads(of_block, blocks(len(codes), SCORING_BATCH)))

    def weights(self) -> Weights:
        return {name: value.cpu().numpy().copy() for name, value in self.state_dict().items()}


class Convolution(nn.Conv2d):
    """Of height 1, which can keep the channels last. Conv1d cannot, and is slower."""

    def forward(self, maps: Tensor) -> Tensor:
        return super().forward(maps[:, None].permute(0, 3, 1, 2)).permute(0, 2, 3, 1).squeeze(1)


class BatchNorm(nn.BatchNorm1d):
    def forward(self, maps: Tensor) -> Tensor:
        return super().forward(maps.flatten(0, 1)).view_as(maps)


def in_torch_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    def limited(item: Item) -> Result:
        torch.init_num_threads()  # or a new thread's first convolution would take every core
        return work(item)

    return in_threads(limited, items)


@contextmanager
def repeatable() -> Iterator[None]:
    """One torch thread, and on a GPU only those algorithms that sum in a fixed order."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.backends.cudnn.flags(enabled=True, deterministic=True):
            yield
    finally:
        torch.set_num_threads(threads)


def exact_scores(weights: Weights, codes: Codes) -> Floats:
    """In double precision, so that rounding, which depends on the batch, stays unseen."""
    network = Network(np.random.default_rng(0)).double()
    network.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})
    with repeatable():
        return network.scores(codes)
