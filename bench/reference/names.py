"""How different files spell the name of one transcript, gene or chromosome."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

# Only Ensembl's and RefSeq's suffix is a version. In AT1G01010.2 it names another isoform.
VERSIONED = re.compile(r"(?<![A-Za-z])(ENS[A-Z]*T\d+|[NX][MR]_\d+)(?:\.(\d+))?")
_DECORATION = re.compile(r"^(?:(?:transcript|gene):|rna-|gene-)|_mRNA$", re.IGNORECASE)
_SUFFIX = re.compile(r"\.\d+$")

_GENCODE = r"^ENS[A-Z]*T\d[^|\s]*\|"
_GENE_IN_HEADER = re.compile(
    r"(?:\sgene:|Gene_ID:|\[locus_tag=)([^\s,\]]+)"
    r"|(?<![A-Za-z])(ENS[A-Z]*G\d[\d.]*)"
    r"|^(?:transcript:)?(AT[1-5CM]G\d{5})\.\d"
)
_SYMBOL_IN_HEADER = re.compile(
    r"(?:gene_symbol:|Gene_Name:|\bgene=|\| Symbols: )([^\s,\]|]+)"
    rf"|{_GENCODE}(?:[^|]*\|){{4}}([^|]+)\|"
    r"|\(([^\s()]+)\), (?:transcript variant|(?:partial )?mRNA|[\w -]*RNA$)"
    r"|^\S+ (\S+) SGDID:"
)

_CHROMOSOME_PREFIX = re.compile(r"^chr(?:omosome)?_?")
_ORGANELLES = {"m": "mt", "mito": "mt", "c": "pt", "pltd": "pt"}
# Patches, other haplotypes, and the part of Y that repeats X.
_SECOND_COPY = re.compile(r"_(?:alt|fix|hap\d+)$|^N[TW]_|^CHR_|^(?:chr)?Y$|^NC_000024\.")


def undecorated(identifier: str) -> str:
    """Without the feature's type, as in `rna-NM_000001.3`, `gene:AT1G01010` or `YAL001C_mRNA`."""
    return _DECORATION.sub("", identifier)


def accession(name: str) -> str:
    """The transcript's accession within `name`, with its version if it has one."""
    found = VERSIONED.search(name)
    return found[0] if found else undecorated(name)


def name_in_header(header: str) -> str:
    """The header's first word; of GENCODE's |-separated fields, the transcript's id."""
    return header.split("|")[0] if re.match(_GENCODE, header) else header.split()[0]


def gene_in_header(header: str) -> tuple[str, str]:
    """The gene's id and symbol, as the large databases write them. Either may be empty."""
    header = " ".join(header.split())
    gene, symbol = (
        "".join(found.groups("")) if (found := pattern.search(header)) else ""
        for pattern in (_GENE_IN_HEADER, _SYMBOL_IN_HEADER)
    )
    return gene or symbol, symbol


def without_version(identifier: str) -> str:
    """An Ensembl or RefSeq id, of a gene or a transcript, less its version."""
    is_versioned = identifier.upper().startswith(("ENS", "NM_", "NR_", "XM_", "XR_"))
    return _SUFFIX.sub("", identifier) if is_versioned else identifier


def versions_differ(one: str, other: str) -> bool:
    versions = {found[2] for name in (one, other) if (found := VERSIONED.search(name))}
    return len(versions - {None}) > 1


class TranscriptNames:
    """Finds the transcripts that another file's name means."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = list(names)
        self._by_stem: dict[str, list[int]] = defaultdict(list)
        for index, name in enumerate(self._names):
            self._by_stem[_stem(name)].append(index)

    def find(self, name: str, any_version: bool = False) -> list[int]:
        """The indices of the closest matches to `name`, or to one of its |-separated fields."""
        for field in (name, *name.split("|")):
            if matches := self._matches(field, any_version):
                return matches
        return []

    def _matches(self, name: str, any_version: bool) -> list[int]:
        stem, wanted = _stem(name), accession(name)
        related = self._by_stem.get(stem, [])
        accessions = {index: accession(self._names[index]) for index in related}
        return (
            [index for index in related if self._names[index] == name]
            or [index for index, other in accessions.items() if other == wanted]
            or [index for index, other in accessions.items() if stem in (other, wanted)]
            or (related if any_version and VERSIONED.search(name) else [])
        )


def _stem(name: str) -> str:
    found = VERSIONED.search(name)
    return found[1] if found else _SUFFIX.sub("", undecorated(name))


class Chromosomes:
    """An annotation's chromosomes, found under any of their usual names."""

    def __init__(self, names: Iterable[str], aliases: Mapping[str, str] | None = None) -> None:
        """`aliases` leads from a further name to one of `names`."""
        self.names = dict.fromkeys(names)
        spellings = {**(aliases or {}), **{name: name for name in self.names}}
        self._by_key = {chromosome_key(spelling): name for spelling, name in spellings.items()}

    def find(self, name: str) -> str | None:
        """The annotation's spelling of `name`, if it has that chromosome."""
        return name if name in self.names else self._by_key.get(chromosome_key(name))


def chromosome_key(name: str) -> str:
    key = _CHROMOSOME_PREFIX.sub("", name.strip().lower())
    return _ORGANELLES.get(key, key)


def holds_second_copies(chromosome: str) -> bool:
    """Whether a transcript that lies both here and elsewhere belongs elsewhere."""
    return bool(_SECOND_COPY.search(chromosome))
