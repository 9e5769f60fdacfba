"""Telling from a site list's first rows what kind it is, and which column holds what."""

import re
from dataclasses import dataclass, replace
from itertools import islice

from bench.data.readers.tables import Row, Rows, column_name

HEADINGS = {  # the earlier of two headings wins
    "chromosome": "chromosome chrom chr chr_name chr_id chrom_name seqnames seqname seqid contig",
    "transcript": "transcript transcript_id transcript_name tx tx_id txid tx_name accession ref",
    "genome_position": "genome_position genomic_position genome_pos genomic_pos",
    "transcript_position": "transcript_position transcript_pos tx_position tx_pos",
    "position": "position pos coordinate coord sites site location",
    "start": "start chromstart chrom_start start_position",
    "end": "end chromend chrom_end end_position stop",
    "strand": "strand",
    "level": "level mod_ratio percent_modified fraction_modified frac fraction ratio frequency "
    "freq percent percentage stoichiometry methylation methylation_level m6a_level m6a_ratio "
    "m6a_fraction modification_level mod_level level_percent",
    "coverage": "coverage n_reads valid_coverage nvalid_cov n_valid_cov cov depth reads agcov "
    "total_reads total_coverage total_cov total_depth num_reads nreads read_depth read_coverage",
    "probability": "probability_modified",
    "modification": "modification mod_code modified_base_code",
    "label": "label class",
    "sequence": "sequence seq window",
}
BED = {"name": 0, "start": 1, "end": 2}
BED_METHYL = {**BED, "modification": 3, "strand": 5, "coverage": 9, "level": 10}
BED_GRAPH = (*BED, "level", "coverage")
BED12_COLUMNS = 12
NUMBER = re.compile(r"\d[\d.,\s]*([eE][+-]?\d+)?")
NOT_A_NAME = re.compile(r"(?i)[#>]|(track|browser)\b|[ACGTUN]{11}")
LIKE_A_LEVEL = re.compile("frac|ratio|percent|pct|level|freq|stoich|rate")
SAYS_BED_GRAPH = re.compile(r"(?i)(\.|type=)(bedgraph|bg|bdg)\b")
MODIFICATION_CODE = re.compile(r"([a-z]|m6A)(,.*)?")


@dataclass(frozen=True)
class Layout:
    first_row: int  # the row number at which the data starts, or would
    columns: dict[str, int]  # the number of each role's column
    header: Row | None = None
    is_bed: bool = False  # whose coordinates count from 0
    in_percent: bool = False  # otherwise the levels themselves tell

    def __str__(self) -> str:
        if self.header:
            return f"by its columns {', '.join(self.header[n] for n in self.columns.values())}"
        if not self.is_bed:
            return "as a table of positions"
        if self.columns == BED_METHYL:
            return "as bedMethyl"
        return "as bedGraph" if "level" in self.columns else "as BED"


def is_site_row(row: Row) -> bool:
    return bool(_headed(0, row) or _bare(0, row))


def layout_of(opening: Rows, file_name: str) -> Layout | None:
    """None for a file that gives no coordinates, and so may hold windows."""
    titles = [file_name]
    for number, row in opening.items():
        if {"sequence", "label"} <= _roles(row).keys():
            return None
        below = {later: cells for later, cells in opening.items() if later > number}
        if bare := _bare(number, row):
            return _as_bed_graph(bare, [row, *below.values()], titles) or bare
        if headed := _headed(number, row):
            return _as_bed_methyl(below) or headed
        titles += row
    return None


def spread(row: Row) -> Row:
    """A bedMethyl row with a cell for each count. Spaces may separate those after column 9."""
    first_count = BED_METHYL["coverage"]
    return [*row[:first_count], *" ".join(row[first_count:]).split()]


def _as_bed_methyl(rows: Rows) -> Layout | None:
    """bedMethyl's columns are known by their places, whatever a header calls them."""
    for number, row in islice(rows.items(), 1):
        layout = _bare(number, row)
        if layout and layout.columns == BED_METHYL and MODIFICATION_CODE.fullmatch(row[3]):
            return layout
    return None


def _as_bed_graph(layout: Layout, rows: list[Row], titles: list[str]) -> Layout | None:
    """Where BED has names, bedGraph has levels. modkit's has the coverage after them."""
    fourth = [row[3] for row in rows if len(row) in (4, 5)]
    is_numeric = all(map(NUMBER.fullmatch, fourth))
    if layout.columns != BED or not fourth or not is_numeric:
        return None
    if all(map(str.isdecimal, fourth)) and fourth.count("0") < 2:  # these may number the rows
        could_be_percentages = max(map(float, fourth)) <= 100
        if not (could_be_percentages and any(map(SAYS_BED_GRAPH.search, titles))):
            return None
    return replace(layout, columns=dict(zip(BED_GRAPH, range(len(rows[0])), strict=False)))


def _roles(header: Row) -> dict[str, int]:
    names = list(map(column_name, header))
    found = {
        role: [names.index(heading) for heading in headings.split() if heading in names]
        for role, headings in HEADINGS.items()
    }
    if found["coverage"]:  # covered rows may be unmethylated, so their level must not be missed
        found["level"] += [number for number, name in enumerate(names) if LIKE_A_LEVEL.search(name)]
    return {role: numbers[0] for role, numbers in found.items() if numbers}


def _headed(number: int, header: Row) -> Layout | None:
    roles = _roles(header)
    for name, place in (
        ("chromosome", "genome_position"),
        ("transcript", "transcript_position"),
        ("chromosome", "position"),
        ("chromosome", "start"),
        ("transcript", "position"),
        ("transcript", "start"),
    ):
        if name in roles and place in roles:
            further = ["strand", "level", "coverage", "probability", "modification", "label"]
            columns = {"name": roles[name], "start": roles[place]}
            columns |= {role: roles[role] for role in further if role in roles}
            if place == "start" and "end" in roles:
                columns["end"] = roles["end"]
            in_percent = "level" in roles and bool(
                re.search("(?i)%|percent", header[roles["level"]])
            )
            return Layout(number + 1, columns, header, in_percent=in_percent)
    return None


def _bare(number: int, row: Row) -> Layout | None:
    """The layout of a file with no header, of which `row` is the first."""
    if len(row) < 2 or NOT_A_NAME.match(row[0]) or not any(map(NUMBER.fullmatch, row[1:3])):
        return None
    if len(row) == 2 or row[2] in ("+", "-", "."):
        roles = ["name", "start", "strand", "level"][: len(row)]
        return Layout(number, {role: column for column, role in enumerate(roles)})
    if not NUMBER.fullmatch(row[2]):
        return None
    row = spread(row)
    is_wide = len(row) > BED_METHYL["level"]
    if is_wide and (len(row) != BED12_COLUMNS or MODIFICATION_CODE.fullmatch(row[3])):
        return Layout(number, BED_METHYL, is_bed=True, in_percent=True)
    columns = dict(BED)
    if len(row) > BED_METHYL["strand"]:
        columns["strand"] = BED_METHYL["strand"]
    elif len(row) > 3 and row[3] in ("+", "-"):
        columns["strand"] = 3
    return Layout(number, columns, is_bed=True)
