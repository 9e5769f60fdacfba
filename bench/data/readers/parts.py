"""The split into training and test windows that a file states."""

import re
from collections.abc import Iterator

import pandas as pd

from bench.data.readers.cells import as_text, by_distinct
from bench.data.readers.label_words import label_values
from bench.data.readers.records import Records
from bench.data.readers.tables import OPENING_ROWS, column_name
from bench.errors import InputError

SPELLINGS = {  # of those that a file has, the last is tested
    "train": "train|training|trn|benchmark",
    "validation": "val|valid|validate|validating|validation|dev|devel|development|tune|tuning",
    "held-out": "eval|evaluation|(hold|held)_?out",
    "test": "test|testing|tst|(ind|indep|independent|external)(_?test(ing)?)?",
}
PART_COLUMN = re.compile(r"(.+_)?(split|partition)(_.+)?|part|set|subset")
FLAG_COLUMN = re.compile(r"(?:is_|in_)?(train|test|val|valid|validation)(?:ing)?(?:_set)?")
HEADER_FORMS = (  # each captures the part
    r"\|([^|]*)$",  # id|1|training
    r"\b(?:split|part|set|subset|partition)[=:]\s*([\w-]+)",  # id label=1 split=train
)


def stated_parts(records: Records) -> tuple[pd.Series, tuple[str, ...]]:
    """Each record's part, "train" or "test", or NaN if it is left out, and notes on that."""
    unsplit = pd.Series("train", records.names.index, dtype=str)
    parts = next(_stated_splits(records), unsplit)
    counts = parts.value_counts()
    held_out = [part for part in SPELLINGS if part in counts and part != "train"]
    if not held_out:
        return unsplit, _unread_columns(records)
    if "train" not in counts:
        marks = " and ".join(held_out)
        return unsplit, (f"{records.name}: it has {marks} windows only, so its split is not used.",)

    *left_out, tested = held_out
    notes = [
        f"{records.name}: the {counts[part]:,} {part} windows are left out of both training and "
        f"testing. The {counts[tested]:,} {tested} windows are the test part."
        for part in left_out
    ]
    if tested == "validation":
        notes.append(f"{records.name}: the {counts[tested]:,} {tested} windows are the test part.")
    return parts.map({"train": "train", tested: "test"}), tuple(notes)


def _stated_splits(records: Records) -> Iterator[pd.Series]:
    """Each column, or field of the headers, that puts the records into two or more parts."""
    for words in _candidates(records):
        parts = _parts(words)
        if parts.isna().any() and parts.notna().any():
            raise InputError(
                f"{records.source}: {records.place(parts.isna().idxmax())} is marked neither "
                "train, validation nor test, as others are. Mark every window with one of these."
            )
        if parts.nunique() > 1:
            yield parts


def _candidates(records: Records) -> Iterator[pd.Series]:
    """What is named as a split comes first, and then whatever mostly holds the names of parts."""
    table, names = records.others, records.names
    yield from (table[name] for name in table if PART_COLUMN.fullmatch(name))
    yield from (table[name] for name in table if _mostly_parts(table[name].head(OPENING_ROWS)))
    for form in HEADER_FORMS:
        if _mostly_parts(names.head(OPENING_ROWS).str.extract(form, re.IGNORECASE)[0]):
            yield names.str.extract(form, re.IGNORECASE)[0]
    yield from _from_flags(table)


def _from_flags(table: pd.DataFrame) -> Iterator[pd.Series]:
    """The parts that true-or-false columns such as `is_test` give, if there are any."""
    flags = {
        found[1]: label_values(table[name])
        for name in table
        if (found := FLAG_COLUMN.fullmatch(name)) and label_values(table[name]).notna().all()
    }
    if flags:
        unflagged = "train" if "train" not in flags else "held-out"
        words = pd.Series(unflagged, table.index, dtype=object)
        for word, flagged in flags.items():
            words[flagged == 1] = word
        yield words


def _mostly_parts(words: pd.Series) -> bool:
    return bool(_parts(words).notna().mean() > 0.5)


def _parts(words: pd.Series) -> pd.Series:
    return by_distinct(words, lambda distinct: as_text(distinct).str.normalize("NFKC").map(_part))


def _part(word: str) -> str | None:
    for part, spellings in SPELLINGS.items():
        if re.fullmatch(f"({spellings})(_?(set|data|dataset))?", column_name(word)):
            return part
    return None


def _unread_columns(records: Records) -> tuple[str, ...]:
    return tuple(
        f"{records.name}: the column {name!r} is not used as a split, because it does not say "
        "train and test."
        for name in records.others
        if PART_COLUMN.fullmatch(name) and records.others[name].nunique() > 1
    )
