"""m6AGE's encoders by name, and several of them joined into one."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from predictors.base import Floats, Labels
from predictors.features.base import Encoder
from predictors.features.chemical import EIIP, NCPND
from predictors.features.ctd import CTD
from predictors.features.propensity import BPB, NPPS
from predictors.features.pseknc import PseKNC
from predictors.features.spectrum import NPS
from predictors.sequences import Codes

M6AGE_ENCODERS: dict[str, Callable[[], Encoder]] = {
    "ctd": CTD,
    "pseknc": PseKNC,
    "nps": NPS,
    "npps1": partial(NPPS, (1,)),
    "npps2": partial(NPPS, (2,)),
    "npps3": partial(NPPS, (3,)),
    "ncp-nd": NCPND,
    "eiip": EIIP,
    "bpb": BPB,
}


class Joined(Encoder):
    """The named encoders' features, side by side."""

    uses_labels = True

    def __init__(self, names: Sequence[str] = tuple(M6AGE_ENCODERS)) -> None:
        self.names = names

    def _learn(self, codes: Codes, labels: Labels) -> None:
        if not self.names or set(self.names) - set(M6AGE_ENCODERS):
            known = ", ".join(M6AGE_ENCODERS)
            raise ValueError(f"features is a list such as [nps] out of {known}; got {self.names}")
        self.encoders_ = [M6AGE_ENCODERS[name]().fit(codes, labels) for name in self.names]

    def _encode(self, codes: Codes) -> Floats:
        return np.hstack([encoder._encode(codes) for encoder in self.encoders_])

    def _names(self) -> list[str]:
        return [name for encoder in self.encoders_ for name in encoder._names()]

    def owners(self) -> list[str]:
        """For each column, the name of the encoder that makes it."""
        pairs = zip(self.names, self.encoders_, strict=True)
        return [name for name, encoder in pairs for _ in encoder._names()]
