"""Every encoder by name, with its method's settings."""

from collections.abc import Callable
from functools import partial

from predictors.features.base import Encoder
from predictors.features.dacc import DACC
from predictors.features.joined import M6AGE_ENCODERS
from predictors.features.motifs import Motifs
from predictors.features.propensity import PSKP
from predictors.features.pseknc import PseKNC
from predictors.features.spectrum import Composition
from predictors.features.structure import Structure, Triplets
from predictors.ram_esvm import THERMODYNAMIC

ENCODERS: dict[str, Callable[[], Encoder]] = M6AGE_ENCODERS | {
    "composition": Composition,
    "psnp": partial(PSKP, 1),
    "psdp": partial(PSKP, 2),
    "psednc": partial(PseKNC, 2, 6, 0.9, THERMODYNAMIC),
    "dacc": DACC,
    "motifs": Motifs,
    "triplets": Triplets,
    "structure": Structure,
}
