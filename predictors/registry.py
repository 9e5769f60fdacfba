"""Every built-in predictor by name, with all that the harness must know. Listing imports none."""

from dataclasses import dataclass
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class Entry:
    target: str  # module:class
    summary: str
    cost: float  # rough core-seconds to fit 4,000 windows of 101 nt; orders and estimates work
    growth: float = 1  # the cost grows as this power of the number of windows
    most_windows: int | None = None  # that it accepts for training
    citation: str = ""  # empty for this project's own
    libraries: tuple[str, ...] = ()  # that its scores depend on, beside NumPy, SciPy, scikit-learn
    saved_types: tuple[str, ...] = ()  # what its model files may hold, beside its own class
    keeps_windows: bool = False  # it scores by comparing with training windows, or their features
    needs: tuple[str, str] | None = None  # an optional library, and the extra that installs it
    default: bool = True
    uses_context: bool = False
    needs_context: bool = False  # it runs only on datasets that have context
    context_cost: float | None = None  # in place of `cost`, where it uses context
    uses_gpu: bool = False  # under device="cuda"
    control: str = ""  # for a control, what a verdict calls it
    caveat: str = ""  # printed on every leaderboard that lists the predictor

    def seconds(self, windows: int, length: int, with_context: bool = False) -> float:
        cost = (with_context and self.context_cost) or self.cost
        # Shorter windows save little: they take more epochs or solver steps.
        return cost * (windows / 4000) ** self.growth * max(length / 101, 1) ** 0.5

    @property
    def installed(self) -> bool:
        return self.needs is None or find_spec(self.needs[0]) is not None


SVM_LIBRARIES = ("numba", "imbalanced-learn")
SVM_WINDOWS = 25_000  # as in svm/kernels.py, which is slow to import
BOOSTERS = ("catboost", "lightgbm", "xgboost")
RAM_ESVM_PAPER = "Chen, Xing and Zou 2017, Scientific Reports 7:40242"

# Saved types that several predictors share. A model file names a class without its module.
DACC = "predictors.features.dacc:DACC"
NPPS = "predictors.features.propensity:NPPS"
PSEKNC = "predictors.features.pseknc:PseKNC"
PSKP = "predictors.features.propensity:PSKP"
CLASSIFIER = "predictors.classifiers:Classifier"
PIPELINES = ("sklearn.pipeline:Pipeline", "sklearn.pipeline:FeatureUnion")
LOGISTIC = ("sklearn.linear_model:LogisticRegression", "sklearn.preprocessing:StandardScaler")
RBF_SVM = ("predictors.svm.machine:RBFSVM", "sklearn.preprocessing:StandardScaler")
MOTIF_SVM = (
    "predictors.svm.machine:LinearSVM",
    "predictors.features.motifs:Motifs",
    "scipy.sparse:csr_array",
)
GKM_SVM = ("predictors.svm.machine:GappedKmerSVM", "sklearn.preprocessing:FunctionTransformer")

REGISTRY = {
    "m6age": Entry(
        "predictors.m6age:M6AGE",
        "sequence features, graph embeddings, CatBoost (Wang 2021)",
        cost=32,
        growth=0.7,
        citation="Wang et al. 2021, Frontiers in Genetics 12:670852",
        libraries=(*BOOSTERS, "gensim", "imbalanced-learn", "networkx", "numba"),
        uses_gpu=True,
        saved_types=(
            CLASSIFIER,
            NPPS,
            PSEKNC,
            *PIPELINES,
            *LOGISTIC,
            "predictors.features.chemical:EIIP",
            "predictors.features.chemical:NCPND",
            "predictors.features.ctd:CTD",
            "predictors.features.joined:Joined",
            "predictors.features.propensity:BPB",
            "predictors.features.spectrum:NPS",
            "predictors.graph.embedding:GraphEmbedding",
            "scipy.sparse:csr_array",
            "sklearn.ensemble:RandomForestClassifier",
            "sklearn.naive_bayes:GaussianNB",
            "sklearn.neighbors:KNeighborsClassifier",
            "sklearn.preprocessing:MinMaxScaler",
            "sklearn.tree:DecisionTreeClassifier",
            "sklearn.tree._tree:Tree",
        ),
        keeps_windows=True,
    ),
    "m6a-hpcs": Entry(
        "predictors.m6a_hpcs:M6AHPCS",
        "SVM on selected properties (Zhang 2016)",
        cost=12,
        growth=1.4,
        citation="Zhang et al. 2016, Analytical Biochemistry 511:52",
        libraries=SVM_LIBRARIES,
        most_windows=SVM_WINDOWS,
        saved_types=(DACC, PSEKNC, *PIPELINES, *RBF_SVM),
        keeps_windows=True,
    ),
    "targetm6a": Entry(
        "predictors.targetm6a:TargetM6A",
        "SVM on position propensities (Li 2016)",
        cost=3.5,
        growth=1.3,
        citation="Li et al. 2016, IEEE Transactions on NanoBioscience 15:674",
        libraries=SVM_LIBRARIES,
        most_windows=SVM_WINDOWS,
        saved_types=(
            PSKP,
            *PIPELINES,
            *RBF_SVM,
            "predictors.features.spectrum:Composition",
            "predictors.targetm6a:BestByFScore",
        ),
        keeps_windows=True,
    ),
    "ram-npps": Entry(
        "predictors.ram_npps:RAMNPPS",
        "SVM on pair position specificity (Xing 2017)",
        cost=2,
        growth=1.4,
        citation="Xing, Su, Guo and Wei 2017, Scientific Reports 7:46757",
        libraries=SVM_LIBRARIES,
        most_windows=SVM_WINDOWS,
        saved_types=(NPPS, *RBF_SVM),
        keeps_windows=True,
    ),
    "m6apred-el": Entry(
        "predictors.m6apred_el:M6APredEL",
        "vote of three SVMs (Wei 2018)",
        cost=5,
        growth=1.5,
        citation="Wei, Chen and Su 2018, Molecular Therapy Nucleic Acids 12:635",
        libraries=SVM_LIBRARIES,
        most_windows=SVM_WINDOWS,
        saved_types=(
            DACC,
            PSKP,
            *RBF_SVM,
            "predictors.m6apred_el:FlankNCPND",
            "predictors.m6apred_el:Member",
        ),
        keeps_windows=True,
    ),
    "ram-esvm": Entry(
        "predictors.ram_esvm:RAMESVM",
        "vote of PseDNC, motif and gkm SVMs (Chen 2017)",
        cost=6,
        growth=1.8,
        citation=RAM_ESVM_PAPER,
        libraries=SVM_LIBRARIES,
        most_windows=SVM_WINDOWS,
        saved_types=(
            PSEKNC,
            *RBF_SVM,
            *MOTIF_SVM,
            *GKM_SVM,
            "predictors.ram_esvm:GkmSVM",
            "predictors.ram_esvm:SVMMotif",
            "predictors.ram_esvm:SVMPseKNC",
        ),
        keeps_windows=True,
    ),
    "deepm6aseq": Entry(
        "predictors.deepm6aseq:DeepM6ASeq",
        "convolutions and an LSTM (Zhang and Hamada 2018)",
        cost=70,
        growth=0.85,
        citation="Zhang and Hamada 2018, BMC Bioinformatics 19:524",
        libraries=("torch",),
        needs=("torch", "deep"),
        uses_gpu=True,
    ),
    "mosaic": Entry(
        "predictors.mosaic:Mosaic",
        "this project's own predictor",
        cost=4,
        libraries=("catboost", "numba"),
        uses_context=True,
        context_cost=0.2,
        caveat="Mosaic was developed on the training parts of A101, A25, H41, S21 (which overlaps "
        "S51), dao-human-liver, dao-rat-kidney and clsm6a-hek293. Its use of context was developed "
        "on the training chromosomes of human-transcripts, which hold the training parts of the "
        "single-base sets, and was revised once after a look at a101-transcripts.",
        saved_types=(
            CLASSIFIER,
            "predictors.features.context:Context",
            "predictors.features.word_table:WordTable",
            "predictors.mosaic_context:ContextModel",
        ),
    ),
    "control-motif": Entry(
        "predictors.controls:MotifControl",
        "control: look-up of the central 5-mer",
        cost=0.01,
        control="the 5-mer control",
    ),
    "control-composition": Entry(
        "predictors.controls:CompositionControl",
        "control: base composition alone",
        cost=0.02,
        control="the composition control",
        saved_types=LOGISTIC,
    ),
    "control-position": Entry(
        "predictors.position_control:PositionControl",
        "control: place on the transcript alone",
        cost=0.1,
        libraries=("catboost",),
        saved_types=(CLASSIFIER,),
        uses_context=True,
        needs_context=True,
        control="the position control",
    ),
    "svm-pseknc": Entry(
        "predictors.ram_esvm:SVMPseKNC",
        "RAM-ESVM's PseDNC member",
        cost=0.6,
        citation=RAM_ESVM_PAPER,
        libraries=SVM_LIBRARIES,
        most_windows=SVM_WINDOWS,
        default=False,
        saved_types=(PSEKNC, *RBF_SVM),
        keeps_windows=True,
    ),
    "svm-motif": Entry(
        "predictors.ram_esvm:SVMMotif",
        "RAM-ESVM's motif member",
        cost=1,
        growth=1.5,
        citation=RAM_ESVM_PAPER,
        libraries=SVM_LIBRARIES,
        most_windows=SVM_WINDOWS,
        default=False,
        saved_types=MOTIF_SVM,
        keeps_windows=True,
    ),
    "gkm-svm": Entry(
        "predictors.ram_esvm:GkmSVM",
        "RAM-ESVM's gapped k-mer member",
        cost=4,
        growth=2,
        citation=RAM_ESVM_PAPER,
        libraries=SVM_LIBRARIES,
        most_windows=SVM_WINDOWS,
        default=False,
        saved_types=GKM_SVM,
        keeps_windows=True,
    ),
}
CONTROLS = tuple(name for name, entry in REGISTRY.items() if entry.control)


def create(name: str, **parameters: Any) -> Any:
    """A new, unfitted predictor, such as ``create("m6age", iterations=20000)``."""
    return resolve_name(REGISTRY[name].target)().set_params(**parameters)
