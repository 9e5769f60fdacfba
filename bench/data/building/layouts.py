"""Telling from a site list's first rows what kind it is, and which column holds what."""

import re
from dataclasses import dataclass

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
    "coverage": "coverage n_reads valid_coverage nvalid_cov n_valid_cov cov depth reads agcov",
    "probability": "probability_modified",
    "modification": "modification mod_code modified_base_code",
    "label": "label class",
    "sequence": "sequence seq window",
}
BED = {"name": 0, "start": 1, "end": 2}
BED_METHYL = {**BED, "modification": 3, "strand": 5, "coverage": 9, "level": 10}
BED12_COLUMNS = 12
MODIFICATION_CODE = re.compile(r"([a-z]|m6A)(,.*)?")


@dataclass(frozen=True)
class Layout:
    first_row: int  # the row number at which the data starts, or would
    columns: dict[str, int]  # the number of each role's column
    header: Row | None = None
    is_bed: bool = False  # whose coordinates count from 0
    in_percent: bool = False  # otherwise the levels themselves tell


def is_site_row(row: Row) -> bool:
    return bool(_headed(0, row) or _bare(0, row))


def layout_of(opening: Rows) -> Layout | None:
    """None for a file that gives no coordinates, and so may hold windows."""
    for number, row in opening.items():
        if {"sequence", "label"} <= _roles(row).keys():
            return None
        if bare := _bare(number, row):
            return bare
        # bedMethyl's columns are known by their places, whatever a header calls them.
        below = [_bare(later, cells) for later, cells in opening.items() if later > number][:1]
        if headed := _headed(number, row):
            is_methyl = any(one and _is_bed_methyl(one, opening) for one in below)
            return below[0] if is_methyl else headed
    return None


def _is_bed_methyl(layout: Layout, opening: Rows) -> bool:
    row = opening[layout.first_row]
    return layout.columns == BED_METHYL and bool(MODIFICATION_CODE.fullmatch(row[3]))


def _roles(header: Row) -> dict[str, int]:
    names = list(map(column_name, header))
    found = {
        role: [names.index(heading) for heading in headings.split() if heading in names]
        for role, headings in HEADINGS.items()
    }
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
    if len(row) < 2 or row[0].startswith(("#", ">")) or not row[1].isdecimal():
        return None
    if len(row) == 2 or row[2] in "+-.":
        roles = ["name", "start", "strand", "level"][: len(row)]
        return Layout(number, {role: column for column, role in enumerate(roles)})
    if not row[2].isdecimal():
        return None
    is_wide = len(row) > BED_METHYL["level"]
    if is_wide and (len(row) != BED12_COLUMNS or MODIFICATION_CODE.fullmatch(row[3])):
        return Layout(number, BED_METHYL, is_bed=True, in_percent=True)
    columns = dict(BED)
    if len(row) > BED_METHYL["strand"]:
        columns["strand"] = BED_METHYL["strand"]
    elif len(row) > 3 and row[3] in "+-":
        columns["strand"] = 3
    return Layout(number, columns, is_bed=True)
