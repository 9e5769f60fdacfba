"""The labels that a file states, in a column or in its headers."""

import re

import pandas as pd

from bench.data.readers.label_words import label_values, spelling
from bench.data.readers.records import Records
from bench.data.readers.tables import OPENING_ROWS
from bench.errors import InputError
from bench.text import quoted

LABEL_COLUMN = re.compile(r"(.+_)?(label|class)(s|es)?(_.+)?|y|target")
OTHER_FLAG_COLUMN = re.compile(
    r"(.+_)?(strand|fold|split|train\w*|test\w*|val|valid\w*|call|pred\w*|rep\w*)(_.+)?"
)

_WORD = "positive|negative|pos|neg"
_VALUE = rf"([+-]?1(?:\.0)?|0(?:\.0)?|{_WORD}|true|false)"
HEADER_FORMS = {  # an example of each form, and a pattern that captures the label
    "id|1": rf"^[^|]*\|\s*{_VALUE}\s*(?:\||$)",
    "id 1": rf"[\s|,;]{_VALUE}$",
    "id label=1": rf"\b(?:label|class)[=:]\s*{_VALUE}\b",
    "P12": r"^([PN])[_ -]?\d+(?:$|[\s|_])",
    "+sample": r"^([+-])",
    "Positive1": rf"^({_WORD})(?![a-z])",
    "name_P": rf"^\S+_(P|N|{_WORD})(?:$|\s)",
}

# Ensembl writes a strand as 1 or -1, after a place such as chr1:100-140, 1:120 or chr1_100_140.
_PLACE = r"\d(-|–|\.\.|:)[\d,]*\d|chr\w+([\s|]\d+){1,2}|chr\w+_\d+"
BEFORE_A_STRAND = re.compile(rf"({_PLACE}|strand[:=]?)[\s|,;]*$", re.IGNORECASE)
LOCATION = re.compile(rf"^chr|{_PLACE}", re.IGNORECASE)


def stated_labels(records: Records) -> tuple[pd.Series, tuple[str, ...]]:
    """1 or 0 for each record, and a note if the column had to be inferred."""
    column = _label_column(records)
    if column is None:
        return _labels(records, _header_labels(records)), ()
    labels = _labels(records, records.others[column])
    if LABEL_COLUMN.fullmatch(column):
        return labels, ()
    return labels, (f"{records.name}: labels were read from {column!r}.",)


def _labels(records: Records, cells: pd.Series) -> pd.Series:
    labels = label_values(cells)
    if labels.isna().any():
        number = labels.isna().idxmax()
        cell = "" if pd.isna(cells[number]) else str(cells[number])
        found = f"the label {quoted(cell)}" if cell else "no label"
        raise InputError(
            f"{records.source}: {records.place(number)} has {found}. "
            "Labels are 1/0, 1/-1, true/false or pos/neg."
        )
    words = spelling(cells)
    if {"1", "0", "-1"} <= set(words.unique()):
        zero, minus_one = (records.place(words.eq(word).idxmax()) for word in ("0", "-1"))
        raise InputError(
            f"{records.source} has three labels, 1, 0 and -1: {zero} has 0 and {minus_one} has -1. "
            "Use one for negatives."
        )
    return labels.astype(int)


def _label_column(records: Records) -> str | None:
    """The column that is named as labels, or else the only one that holds labels."""
    table = records.others
    if "label" in table:
        return "label"
    named = [name for name in table if LABEL_COLUMN.fullmatch(name)]
    found = named or [name for name in table if _could_be_labels(name, table[name])]
    if len(found) > 1:
        raise InputError(
            f"{records.source}: the labels could be in {' or '.join(found)}. "
            "Call the right column 'label' in a header row."
        )
    if found and not named and _is_signed(table[found[0]]) and _lacks_a_strand(records):
        raise InputError(
            f"{records.source}: the 1 and -1 in {found[0]!r} stand beside coordinates, so they "
            "could be strands. If they are labels, call the column 'label' in a header row."
        )
    return found[0] if found else None


def _could_be_labels(name: str, cells: pd.Series) -> bool:
    """Strands and other flags have two values too, and must not pass for labels."""
    opening = cells.head(OPENING_ROWS)
    if OTHER_FLAG_COLUMN.fullmatch(name) or opening.isin(["+", "-"]).any():
        return False
    return all(label_values(some).notna().mean() > 0.9 for some in (opening, cells))


def _is_signed(cells: pd.Series) -> bool:
    return set(spelling(cells).unique()) in ({"1", "-1"}, {"-1"})


def _lacks_a_strand(records: Records) -> bool:
    """Whether a table gives coordinates, and no column is clearly their strand."""
    first_row = [records.names.iloc[0], *map(str, records.others.iloc[0])]
    located = "chromosome" in records.optional or any(map(LOCATION.search, first_row))
    stranded = any("strand" in name for name in records.others) or {"+", "-"} & set(first_row)
    return located and not stranded


def _header_labels(records: Records) -> pd.Series:
    """Each header's label as written, in a form that fits every header."""
    fitting = _fitting_forms(records)
    readings = [cells for form, cells in fitting.items() if not _is_strand(records, form, cells)]
    if not readings:
        raise InputError(
            f"{records.source}: the 1 or -1 in {records.place(records.names.index[0])} follows "
            "coordinates, so it could be the strand. If it is the label, write it as label=1 or "
            "label=0, or pass two files with --pos and --neg."
        )
    # A form that finds one class only, such as P1, P2, P3, is more likely a way to number records.
    with_both_classes = [cells for cells in readings if label_values(cells).nunique() == 2]
    if not with_both_classes:
        return readings[0]
    chosen, *rivals = with_both_classes
    for rival in rivals:
        differs = label_values(rival) != label_values(chosen)
        if differs.any():
            raise InputError(
                f"{records.source}: the headers state labels in two ways, which disagree on "
                f"{records.place(differs.idxmax())}. Keep one, or use --pos and --neg."
            )
    return chosen


def _fitting_forms(records: Records) -> dict[str, pd.Series]:
    """For each form that fits every header, the text that it takes for the label."""

    def read(names: pd.Series, form: str) -> pd.Series:
        return names.str.extract(form, flags=re.IGNORECASE, expand=False)

    opening = records.names.head(OPENING_ROWS)
    likely = [form for form in HEADER_FORMS.values() if read(opening, form).notna().mean() > 0.5]
    readings = {form: read(records.names, form) for form in likely}
    if fitting := {form: cells for form, cells in readings.items() if cells.notna().all()}:
        return fitting
    misfit = opening.index[0]
    if readings:
        misfit = max(readings.values(), key=pd.Series.count).isna().idxmax()
    raise InputError(
        f"{records.source}: no labels found, for {records.place(misfit)} states none. Give every "
        f"header a label in one form ({', '.join(HEADER_FORMS)}), use a table with a label "
        "column, or pass two files with --pos and --neg."
    )


def _is_strand(records: Records, form: str, cells: pd.Series) -> bool:
    """Whether what `form` reads is 1 or -1 throughout, and stands where a strand would."""
    return _is_signed(cells) and any(
        BEFORE_A_STRAND.search(name[: found.start(1)])
        for name in records.names.head(OPENING_ROWS)
        if (found := re.search(form, name, re.IGNORECASE))
    )
