"""A model that needs no training and notices everything, and a small made-up genome."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest
from Bio.Seq import reverse_complement

import bench
from bench.sites.calibration import Calibration
from predictors.context import LEVELS, InContext
from predictors.sequences import DRACH


class Scrambler:
    """Any change of a base or of the context gives another score."""

    uses_context = True

    def predict_proba(self, X):
        sites = InContext.of(X)
        values = np.column_stack([sites.codes, np.nan_to_num(sites.context, nan=0.5)]).astype(int)
        weights = np.random.default_rng(0).integers(1, 10**6, values.shape[1])
        scores = values @ weights % 999_983 / 10**6
        return np.column_stack([1 - scores, scores])


@pytest.fixture(scope="session")
def context_model(model_path):
    """Of 21-nt windows. A site's specificity is its score."""
    scores = np.linspace(0, 1, 10_002)[1:]
    calibration = Calibration.of(scores, scores == 1, matched_auc=0.9)
    return replace(
        bench.load_model(model_path),
        estimator=Scrambler(),
        motifs=DRACH,
        calibrations=dict.fromkeys(LEVELS, calibration),
    )


@dataclass(frozen=True)
class Genome:
    """One chromosome, with one gene on its plus strand. Ranges are 0-based and half-open."""

    letters: str
    isoforms: dict  # name: exons
    coding: tuple  # with the stop codon
    strand: str = "+"

    def turned(self):
        """The same gene on the other strand."""
        size = len(self.letters)
        isoforms = {
            name: [(size - end, size - start) for start, end in reversed(exons)]
            for name, exons in self.isoforms.items()
        }
        coding = size - self.coding[1], size - self.coding[0]
        return Genome(reverse_complement(self.letters), isoforms, coding, "-")

    def edited(self, start, end, letters):
        """For an edit that lies inside an exon or an intron."""
        shift = len(letters) - (end - start)

        def moved(span):
            return span[0] + shift * (span[0] >= end), span[1] + shift * (span[1] > start)

        isoforms = {name: list(map(moved, exons)) for name, exons in self.isoforms.items()}
        edited = self.letters[:start] + letters + self.letters[end:]
        return Genome(edited, isoforms, moved(self.coding), self.strand)

    def spliced(self, name):
        letters = "".join(self.letters[start:end] for start, end in self.isoforms[name])
        return letters if self.strand == "+" else reverse_complement(letters)

    def gtf(self):
        rows = []
        for name, exons in self.isoforms.items():
            coding = [(max(a, self.coding[0]), min(b, self.coding[1])) for a, b in exons]
            for kind, spans in (("exon", exons), ("CDS", coding)):
                rows += [
                    f"chr1\tx\t{kind}\t{start + 1}\t{end}\t.\t{self.strand}\t.\t"
                    f'gene_id "G1"; transcript_id "{name}"; gene_name "Abc1";\n'
                    for start, end in spans
                    if start < end
                ]
        return "".join(rows)

    def save(self, folder="."):
        """Gives the files as the options of `bench.scan`."""
        files = {"genome": Path(folder, "genome.fa"), "gtf": Path(folder, "genes.gtf")}
        files["genome"].write_text(f">chr1\n{self.letters}\n")
        files["gtf"].write_text(self.gtf())
        return files


@pytest.fixture(scope="session", params=["+", "-"])
def genome(request):
    """Rich in motifs, near-motifs and repeats. The short isoform comes first and skips an exon."""
    words = ["GGACT", "AAACA", "GAAACT", "GGCT", "GAC", "ACAC", "A", "C", "G", "T"]
    letters = "".join(np.random.default_rng(1).choice(words, 250))[:600]
    letters = f"{letters[:70]}ATG{letters[73:427]}TAA{letters[430:]}"
    exons = [(20, 150), (200, 260), (330, 560)]
    plus = Genome(letters, {"short": [exons[0], exons[2]], "long": exons}, (70, 430))
    return plus if request.param == "+" else plus.turned()
