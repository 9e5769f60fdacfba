"""Each position by the chemistry of its base. An unknown base is all zeros."""

import numpy as np

from predictors.base import Floats
from predictors.features.base import Encoder
from predictors.sequences import Codes

# Purine, weak hydrogen bond and amino group of A, C, G, U; the last column takes the density.
CHEMISTRY = np.array([[1, 1, 1, 0], [0, 0, 1, 0], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 0]], float)
POTENTIALS = np.array([0.1260, 0.1340, 0.0806, 0.1335, 0])


class NCPND(Encoder):
    """Three chemical properties, then the base's share of the sequence so far: 4 a position."""

    def _encode(self, codes: Codes) -> Floats:
        so_far = np.zeros(codes.shape, np.int32)
        for base in range(4):
            here = codes == base
            so_far += here * here.cumsum(axis=1, dtype=np.int32)
        features = CHEMISTRY.take(codes, axis=0)
        features[:, :, 3] = so_far / np.arange(1, self.length_ + 1)
        return features.reshape(len(codes), -1)

    def _names(self) -> list[str]:
        kinds = ("purine", "weak bond", "amino", "density")
        return [f"NCP-ND {position} {kind}" for position in self._positions() for kind in kinds]


class EIIP(Encoder):
    """Electron-ion interaction pseudopotentials (Nair and Sreenadhan 2006): 1 a position."""

    def _encode(self, codes: Codes) -> Floats:
        return POTENTIALS.take(codes)

    def _names(self) -> list[str]:
        return [f"EIIP {position}" for position in self._positions()]
