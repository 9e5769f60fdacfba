"""DeepM6ASeq's network and optimiser: all that touches torch."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from predictors.base import Floats, Labels
from predictors.sequences import UNKNOWN, Codes
from predictors.threads import blocks, in_threads

BATCH = 256
SCORING_BATCH = 32
MIN_LENGTH = 101

Weights = dict[str, Floats]


class Network(nn.Module):
    """From one-hot windows, (batch, length, 4), to log-odds."""

    def __init__(self, generator: np.random.Generator) -> None:
        super().__init__()
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(int(generator.integers(2**63)))
            # Conv2d of height 1 can keep the channels last, which Conv1d cannot. That is faster.
            self.convolutions = nn.Sequential(
                nn.Conv2d(4, 256, (1, 10), padding=(0, 5)),
                nn.ReLU(inplace=True),
                nn.BatchNorm2d(256),
                HalfDropout(generator),
                nn.Conv2d(256, 128, (1, 5)),
                nn.ReLU(inplace=True),
                nn.BatchNorm2d(128),
                HalfDropout(generator),
            )
            self.lstm = nn.LSTM(128, 32, batch_first=True, bidirectional=True)
            self.output = nn.Linear(64, 1)

    def forward(self, windows: Tensor) -> Tensor:
        maps = self.convolutions(windows[:, None].permute(0, 3, 1, 2))
        states, _ = self.lstm(maps.permute(0, 2, 3, 1).squeeze(1))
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
        return np.concatenate(in_threads(of_block, blocks(len(codes), SCORING_BATCH)))

    def weights(self) -> Weights:
        return {name: value.cpu().numpy().copy() for name, value in self.state_dict().items()}


class HalfDropout(nn.Module):
    """Dropout at 0.5 from one random bit a value, where torch draws a whole number for each."""

    def __init__(self, generator: np.random.Generator) -> None:
        super().__init__()
        self.generator = generator

    def forward(self, maps: Tensor) -> Tensor:
        if not self.training:
            return maps
        bits = np.unpackbits(np.frombuffer(self.generator.bytes(maps.numel() // 8), np.uint8))
        mask = torch.from_numpy(bits + bits).to(maps.device).to(maps.dtype)
        return maps.mul_(mask.as_strided(maps.shape, maps.stride()))


class Training:
    """Adam at 0.01, halved every 10 epochs, on the summed cross-entropy."""

    def __init__(self, generator: np.random.Generator, device: str) -> None:
        if device == "cuda" and not torch.cuda.is_available():
            raise ValueError(f"torch {torch.__version__} cannot use this GPU: install a CUDA build")
        self.generator = generator
        self.network = Network(generator).to(device)
        self.optimiser = torch.optim.Adam(self.network.parameters(), lr=0.01)
        self.schedule = torch.optim.lr_scheduler.StepLR(self.optimiser, step_size=10, gamma=0.5)

    def run_epoch(self, codes: Codes, labels: Labels, weights: Floats) -> None:
        self.network.train()
        order = self.generator.permutation(len(codes))
        for block in blocks(len(order), BATCH):
            rows = order[block]
            scores = self.network(self.network.encode(codes[rows]))
            truth, weight = (torch.from_numpy(a[rows]).to(scores) for a in (labels, weights))
            loss = functional.binary_cross_entropy_with_logits(
                scores, truth, weight, reduction="sum"
            )
            self.optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(self.network.parameters(), 5)
            self.optimiser.step()
        self.schedule.step()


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
