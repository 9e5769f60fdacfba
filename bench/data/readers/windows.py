"""Fixed windows from a user's file or DataFrame, checked."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from bench.data.readers.labels import stated_labels
from bench.data.readers.optional import optional_columns
from bench.data.readers.parts import stated_parts
from bench.data.readers.records import Records, read_records
from bench.errors import InputError
from bench.reference.letters import LONGEST, SHORTEST, as_rna, foreign_letter

Input: TypeAlias = str | Path | pd.DataFrame
Windows = tuple[pd.DataFrame, tuple[str, ...]]  # the table, and notes on what was done to it


@dataclass(frozen=True)
class Reading:
    """How to read a file: which sheet of a workbook, and whether to drop invalid windows."""

    sheet: str | None = None
    skip_invalid: bool = False


def read_windows(source: Input, reading: Reading = Reading()) -> Windows:
    """The columns `id` (unique) and `sequence` (over ACGU and N), and the optional ones given.

    Labels are not looked at.
    """
    return _table(_valid_records(source, reading))


def read_labelled(source: Input, reading: Reading = Reading()) -> Windows:
    """As `read_windows`, with the stated `label` and `part`."""
    records = _valid_records(source, reading)
    labels, label_notes = stated_labels(records)
    parts, part_notes = stated_parts(records)
    return _table(records, (*label_notes, *part_notes), label=labels, part=parts)


def read_pair(pos: Input, neg: Input, reading: Reading = Reading()) -> tuple[Windows, Windows]:
    """A file of positives and a file of negatives, unless both say that they are the other."""
    positives, negatives = _valid_records(pos, reading), _valid_records(neg, reading)
    said_negative = _count_labelled_otherwise(positives, 1)
    said_positive = _count_labelled_otherwise(negatives, 0)
    if said_negative > len(positives.names) / 2 and said_positive > len(negatives.names) / 2:
        raise InputError(
            f"--pos and --neg seem to be swapped: {positives.source} labels its windows as "
            f"negatives, and {negatives.source} labels its windows as positives. Exchange the two."
        )
    pair = _one_class(positives, 1, said_negative), _one_class(negatives, 0, said_positive)
    positives_split, negatives_split = (table["part"].eq("test").any() for table, _ in pair)
    if positives_split != negatives_split:
        split, unsplit = (positives, negatives) if positives_split else (negatives, positives)
        raise InputError(
            f"{split.source} marks training and test windows, and {unsplit.source} does not, so "
            "the test part would hold one class. Mark them in both files, or in neither."
        )
    return pair


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with _2, _3 and so on after each repeat. A name that occurs once is kept."""
    names = list(names)
    used = set(names)
    if len(used) == len(names):
        return names
    counts: Counter[str] = Counter()
    for place, name in enumerate(names):
        counts[name] += 1
        if counts[name] > 1:
            while f"{name}_{counts[name]}" in used:
                counts[name] += 1
            names[place] = f"{name}_{counts[name]}"
            used.add(names[place])
    return names


def _valid_records(source: Input, reading: Reading) -> Records:
    records = read_records(source, reading.sheet)
    sequences = records.sequences.tolist()
    lengths = Counter(map(len, filter(None, sequences)))
    if not lengths:
        raise InputError(f"{records.source} holds no sequences")
    [(length, _)] = lengths.most_common(1)
    faults = {
        number: fault
        for number, sequence in zip(records.sequences.index, sequences, strict=True)
        if (fault := foreign_letter(sequence) or _wrong_length(sequence, length))
    }
    if faults:
        number, fault = next(iter(faults.items()))
        first, count = f"{records.place(number)} {fault}", f"{len(faults):,} of {len(sequences):,}"
        if len(faults) == len(sequences):
            raise InputError(f"{records.source}: {first}. No window in it is valid.")
        if not reading.skip_invalid:
            raise InputError(
                f"{records.source}: {first}. --skip-invalid drops such windows ({count})."
            )
        note = f"{records.name}: dropped {count} windows as invalid; {first}."
        records = records.without(list(faults), note)
    if length % 2 == 0 or not SHORTEST <= length <= LONGEST:
        raise InputError(
            f"{records.source}: the windows have {length:,} nt. They need an odd length from "
            f"{SHORTEST} to {LONGEST:,}, with the site at the centre."
        )
    return records


def _wrong_length(sequence: str, length: int) -> str | None:
    if len(sequence) == length:
        return None
    if not sequence:
        return "has no sequence"
    return f"has {len(sequence):,} nt, where most have {length:,}"


def _table(records: Records, notes: tuple[str, ...] = (), **stated: pd.Series | int) -> Windows:
    """The records with the `stated` columns. Those whose part is NaN are left out."""
    optional, optional_notes = optional_columns(records)
    sequences = records.sequences.map(as_rna).astype(str)
    table = pd.DataFrame({"id": _ids(records), "sequence": sequences, **stated})
    table = pd.concat([table, optional], axis="columns")
    if "part" in table and table["part"].hasnans:
        table = table.dropna(subset="part")
    return table.reset_index(drop=True), (*records.notes, *notes, *optional_notes)


def _ids(records: Records) -> pd.Series:
    """Windows are numbered before any is dropped, so that an id still points into the file."""
    names = records.all_names
    ids = distinct(name or f"window{n}" for n, name in enumerate(names.tolist(), 1))
    return pd.Series(ids, names.index, dtype=str).loc[records.sequences.index]


def _one_class(records: Records, label: int, labelled_otherwise: int) -> Windows:
    parts, notes = stated_parts(records)
    if labelled_otherwise:
        notes += (
            f"{records.name}: all windows were taken as {'positives' if label else 'negatives'}, "
            f"but the file seems to label {labelled_otherwise:,} otherwise.",
        )
    return _table(records, notes, label=label, part=parts)


def _count_labelled_otherwise(records: Records, label: int) -> int:
    try:
        labels, _ = stated_labels(records)
    except InputError:  # a file of one class need not state labels
        return 0
    return int((labels != label).sum())
