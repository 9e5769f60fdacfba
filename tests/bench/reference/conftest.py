"""A made-up chromosome with coding genes on both strands, written in each format."""

import random
from dataclasses import dataclass

import pytest
from Bio.Seq import reverse_complement


@dataclass
class Gene:
    number: int
    strand: str
    mrna: str
    start: int  # of the start codon
    stop: int  # of the stop codon
    bases: list  # the genome position of each base of the mRNA, from 1

    @property
    def name(self):
        return f"NM_{self.number:06}.2"

    def runs(self, first=0, end=None):
        """The unbroken stretches of the genome that hold these bases: first and last, from 1."""
        held = set(self.bases[first:end])
        firsts = sorted(base for base in held if base - 1 not in held)
        return list(zip(firsts, sorted(base for base in held if base + 1 not in held), strict=True))

    def rows(self, parts, attributes):
        return "".join(
            f"chr1\tx\t{kind}\t{first}\t{last}\t.\t{self.strand}\t.\t{attributes}\n"
            for kind, runs in parts.items()
            for first, last in runs
        )

    def gtf(self, codon_rows=True):
        parts = {"exon": self.runs(), "CDS": self.runs(self.start, self.stop)}
        if codon_rows:
            parts["start_codon"] = self.runs(self.start, self.start + 3)
            parts["stop_codon"] = self.runs(self.stop, self.stop + 3)
        n = self.number
        return self.rows(parts, f'gene_id "G{n}"; transcript_id "{self.name}"; gene_name "Abc{n}";')

    def gff3(self):
        n, span = self.number, [(min(self.bases), max(self.bases))]
        parts = {"exon": self.runs(), "CDS": self.runs(self.start, self.stop + 3)}
        return (
            self.rows({"gene": span}, f"ID=gene-G{n};Name=Abc{n}")
            + self.rows({"mRNA": span}, f"ID=rna-{self.name};Parent=gene-G{n}")
            + self.rows(parts, f"Parent=rna-{self.name}")
        )

    def genepred(self):
        exons, coding = self.runs(), self.bases[self.start : self.stop + 3]
        fields = [585, self.name, "chr1", self.strand, exons[0][0] - 1, exons[-1][1]]
        fields += [min(coding) - 1, max(coding), len(exons)]
        fields += ["".join(f"{a - 1}," for a, _ in exons), "".join(f"{b}," for _, b in exons)]
        return "\t".join(map(str, [*fields, 0, f"Abc{self.number}", "cmpl", "cmpl", "-1,"])) + "\n"


@dataclass
class World:
    chromosome: str
    genes: list

    @property
    def genome(self):
        lines = (self.chromosome[i : i + 60] for i in range(0, len(self.chromosome), 60))
        return ">chr1 made up, A>G\n" + "\n".join(lines) + "\n"

    @property
    def fasta(self):
        return "".join(f">{gene.name}\n{gene.mrna}\n" for gene in self.genes)

    def annotation(self, kind):
        return "".join(getattr(gene, kind)() for gene in self.genes)


@pytest.fixture(scope="session")
def world():
    rng = random.Random(0)

    def letters(count, alphabet="ACGT"):
        return "".join(rng.choices(alphabet, k=count))

    chromosome, genes = "", []
    for number in range(60):
        utr5, coding = letters(rng.randint(5, 60), "CGT"), "ATG" + letters(330, "ACG")
        mrna = f"{utr5}{coding}TAA{letters(rng.randint(40, 200))}C"
        start, stop = len(utr5), len(utr5) + len(coding)
        cuts = set(rng.sample(range(1, len(mrna)), number % 5))
        if number % 7 == 3:
            cuts |= {start + 1, stop, stop + 2}  # junctions inside and beside the codons
        unspliced, kept = "", []
        for position, base in enumerate(mrna):
            unspliced += letters(rng.randint(30, 60)) if position in cuts else ""
            kept.append(len(unspliced))
            unspliced += base
        strand = "+-"[number % 2]
        if strand == "-":
            unspliced, kept = reverse_complement(unspliced), [len(unspliced) - 1 - k for k in kept]
        chromosome += letters(50).lower()
        genes.append(
            Gene(number, strand, mrna, start, stop, [len(chromosome) + k + 1 for k in kept])
        )
        chromosome += unspliced
    return World(chromosome, genes)
