import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

COMPLEMENT = str.maketrans("ACGT", "TGCA")
EXONS = ((0, 400), (500, 800), (900, 1500))  # from a gene's first base on the genome
SPACING = 1600


@dataclass
class World:
    """A small genome, with every A of its transcripts worked out by plain string handling."""

    genome: Path
    transcripts: Path
    gtf: Path
    sequences: dict
    adenosines: pd.DataFrame  # transcript, position, chromosome, start (from 0), strand, motif

    @property
    def reference(self):
        return {"genome": self.genome, "gtf": self.gtf}

    @property
    def candidates(self):
        return self.adenosines[self.adenosines["motif"].str.fullmatch("[AGT][AG]AC[ACT]")]

    @property
    def sites(self):
        """A fifth of the candidates of all genes but one."""
        return self.candidates.query("transcript != 'tx0'").iloc[::5]


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    """Twelve genes on both strands of two chromosomes. Each has a second isoform of two exons."""
    folder, random = tmp_path_factory.mktemp("world"), np.random.default_rng(0)
    genome = {name: "".join(random.choice(list("ACGT"), 6 * SPACING)) for name in ("chr1", "chr2")}
    gtf, sequences, adenosines = "", {}, []
    for gene in range(12):
        chromosome, first, strand = f"chr{1 + gene // 6}", gene % 6 * SPACING, "+-"[gene % 2]
        for name, exons in ((f"tx{gene}", EXONS), (f"short{gene}", EXONS[:2])):
            attributes = f'gene_id "g{gene}"; transcript_id "{name}";'
            for start, end in exons:
                fields = chromosome, ".", "exon", first + start + 1, first + end, ".", strand, "."
                gtf += "\t".join([*map(str, fields), attributes]) + "\n"
            places = [first + offset for exon in exons for offset in range(*exon)]
            letters = "".join(genome[chromosome][place] for place in places)
            if strand == "-":
                places, letters = places[::-1], letters[::-1].translate(COMPLEMENT)
            sequences[name] = letters
            for found in re.finditer("(?=(..A..))", letters if exons is EXONS else ""):
                at = found.start() + 2
                adenosines.append((name, at, chromosome, places[at], strand, found[1]))

    (folder / "genes.gtf").write_text(gtf)
    for file, records in (("genome.fa", genome), ("transcripts.fa", sequences)):
        (folder / file).write_text("".join(f">{name}\n{text}\n" for name, text in records.items()))
    columns = ["transcript", "position", "chromosome", "start", "strand", "motif"]
    files = (folder / name for name in ("genome.fa", "transcripts.fa", "genes.gtf"))
    return World(*files, sequences, pd.DataFrame(adenosines, columns=columns))


@pytest.fixture
def listed(tmp_path):
    """Writes a line for each row of a table. `end` and `next` are its positions plus 1."""

    def write(rows, line, header=""):
        rows = rows.assign(end=rows["start"] + 1, next=rows["position"] + 1)
        lines = [line.format(**row) + "\n" for row in rows.to_dict("records")]
        (path := tmp_path / "sites.txt").write_text(header + "".join(lines), encoding="utf-8")
        return path

    return write


@pytest.fixture
def unaudited(monkeypatch):
    """The audit takes most of a small build's time."""
    monkeypatch.setattr("bench.building.problems", lambda _: {})
