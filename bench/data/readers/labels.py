"""The labels, and the split, that a file states."""

import re

import pandas as pd

from bench.data.readers.label_words import label_values, spelling
from bench.data.readers.records import Records
from bench.errors import InputError
from bench.text import quoted

PARTS = {"train": "train", "training": "train", "test": "test", "testing": "test"}

LABEL_COLUMN = re.compile(r"(.+_)?(label|class)(s|es)?(_.+)?|y|target")
NOT_A_LABEL_COLUMN = re.compile(r"(.+_)?(strand|fold|split|train|test|call|pred\w*|rep\w*)(_.+)?")
PART_COLUMN = re.compile("part|split|set|subset|partition")

_VALUE = r"([+-]?1(?:\.0)?|0(?:\.0)?|pos|neg|positive|negative|true|false)"
CONVENTIONS = (  # each captures the label in a header
    rf"^[^|]*\|\s*{_VALUE}\s*(?:\||$)",  # id|1|training
    rf"[\s|,;]{_VALUE}$",  # id 1
    rf"\b(?:label|class)[=:]\s*{_VALUE}\b",  # id label=1
    r"^([PN])[_ -]?\d+(?:$|[\s|_])",  # P12
    r"^([+-])",  # +sample
    r"^(positive|negative|pos|neg)(?![a-z])",  # Positive1
    r"^\S+_(P|N|pos|neg|positive|negative)(?:$|\s)",  # name_P
)
FORMS = "id|1, id 1, P12, +sample, Positive1 or name_P"


def stated_labels(records: Records) -> tuple[pd.Series, tuple[str, ...]]:
    """1 or 0 for each record, and a note if the column had to be inferred."""
    table = records.others
    named = list(filter(LABEL_COLUMN.fullmatch, table))
    if "label" in named:
        named = ["label"]
    found = named or [name for name in table if _could_be_labels(name, table[name])]
    if len(found) > 1:
        raise InputError(
            f"{records.path}: the labels could be in {' or '.join(found)}. "
            "Call the right column 'label' in a header row."
        )
    if not found:
        return _from_headers(records), ()
    labels = label_values(table[found[0]])
    if labels.isna().any():
        number = labels.isna().idxmax()
        cell = table[found[0]][number]
        raise InputError(
            f"{records.path}: {records.place(number)} has "
            f"{f'the label {quoted(cell)}' if cell else 'no label'}. "
            "Labels are 1/0, 1/-1, true/false or pos/neg."
        )
    _refuse_three_classes(records, table[found[0]])
    inferred = () if named else (f"{records.path.name}: labels were read from {found[0]!r}.",)
    return labels.astype(int), inferred


def stated_parts(records: Records) -> pd.Series:
    """The split in iLearn headers or in a column, if it has two parts; else all "train"."""
    columns = [records.others[name] for name in filter(PART_COLUMN.fullmatch, records.others)]
    for words in (*columns, records.names.str.extract(r"^[^|]*\|[^|]*\|([^|]*)$")[0]):
        parts = words.fillna("").str.strip().str.lower().map(PARTS)
        if parts.nunique() < 2:
            continue
        if parts.isna().any():
            raise InputError(
                f"{records.path}: {records.place(parts.isna().idxmax())} is marked neither "
                "training nor testing, as the others are"
            )
        return parts
    return pd.Series("train", records.names.index)


def _could_be_labels(name: str, cells: pd.Series) -> bool:
    """Strands and other flags have two values too, and must not pass for labels."""
    if NOT_A_LABEL_COLUMN.fullmatch(name) or cells.isin(["+", "-"]).any():
        return False
    return bool(label_values(cells).notna().mean() > 0.9)


def _refuse_three_classes(records: Records, cells: pd.Series) -> None:
    spelt = spelling(cells)
    if {"1", "0", "-1"} <= set(spelt):
        raise InputError(
            f"{records.path} has three labels, 1, 0 and -1: {records.place(spelt.eq('0').idxmax())}"
            f" has 0 and {records.place(spelt.eq('-1').idxmax())} has -1. Use one for negatives."
        )


def _from_headers(records: Records) -> pd.Series:
    """The labels under the convention that fits every header."""
    readings = [records.names.str.extract(form, flags=re.IGNORECASE)[0] for form in CONVENTIONS]
    fitting = [cells for cells in readings if cells.notna().all()]
    if not fitting:
        unread = min((cells.isna() for cells in readings), key=pd.Series.sum)
        number = unread.idxmax() if unread.mean() < 0.5 else unread.index[0]
        raise InputError(
            f"{records.path}: no labels found, for {records.place(number)} states none. Give "
            f"every header a label in one form ({FORMS}), use a table with a label column, or "
            "pass two files with --pos and --neg."
        )
    best, *rivals = [cells for cells in fitting if label_values(cells).nunique() == 2] or fitting[
        :1
    ]
    labels = label_values(best).astype(int)
    for cells in rivals:
        if (differs := label_values(cells) != labels).any():
            raise InputError(
                f"{records.path}: the headers state labels in two ways, which disagree on "
                f"{records.place(differs.idxmax())}. Keep one, or use --pos and --neg."
            )
    _refuse_three_classes(records, best)
    return labels
