"""Fixed windows from a user's file, checked."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from bench.data.readers.labels import stated_labels, stated_parts
from bench.data.readers.records import Records, read_records
from bench.errors import InputError
from bench.reference.letters import LONGEST, SHORTEST, as_rna, foreign_letter

Windows = tuple[pd.DataFrame, tuple[str, ...]]  # the table, and notes on what was done to it


@dataclass(frozen=True)
class Reading:
    """How to read a file: which sheet of a workbook, and whether to drop invalid windows."""

    sheet: str | None = None
    skip_invalid: bool = False


def read_windows(path: str | Path, reading: Reading = Reading()) -> Windows:
    """The columns `id` (unique) and `sequence` (over ACGU and N). Labels are not looked at."""
    windows, notes = _valid_windows(read_records(Path(path), reading.sheet), reading.skip_invalid)
    return windows.reset_index(drop=True), notes


def read_labelled(
    path: str | Path, reading: Reading = Reading(), label: int | None = None
) -> Windows:
    """As `read_windows`, with the stated `label` and `part`. `label` labels the whole file."""
    records = read_records(Path(path), reading.sheet)
    windows, notes = _valid_windows(records, reading.skip_invalid)
    records = records.only(windows.index)
    if label is None:
        windows["label"], remarks = stated_labels(records)
        windows["part"] = stated_parts(records)
    else:
        windows = windows.assign(label=label, part="train")
        remarks = _contradiction(records, label)
    return windows.reset_index(drop=True), notes + remarks


def read_pair(
    pos: str | Path, neg: str | Path, reading: Reading = Reading()
) -> tuple[Windows, Windows]:
    """A file of positives and a file of negatives."""
    return read_labelled(pos, reading, 1), read_labelled(neg, reading, 0)


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with _2, _3 and so on after each repeat. A name that occurs once is kept."""
    names = list(names)
    counts: Counter[str] = Counter()
    used = set(names)
    for place, name in enumerate(names):
        counts[name] += 1
        if counts[name] > 1:
            while f"{name}_{counts[name]}" in used:
                counts[name] += 1
            names[place] = f"{name}_{counts[name]}"
            used.add(names[place])
    return names


def _valid_windows(records: Records, skip_invalid: bool) -> Windows:
    path, sequences = records.path, records.sequences
    lengths = Counter(len(sequence) for sequence in sequences if sequence)
    if not lengths:
        raise InputError(f"{path} holds no sequences")
    length = lengths.most_common(1)[0][0]
    faults = {
        number: fault
        for number, sequence in zip(sequences.index, sequences.tolist(), strict=True)
        if (fault := foreign_letter(sequence) or _wrong_length(sequence, length))
    }
    notes = records.notes
    if faults:
        number, fault = next(iter(faults.items()))
        first, count = f"{records.place(number)} {fault}", f"{len(faults):,} of {len(sequences):,}"
        if len(faults) == len(sequences):
            raise InputError(f"{path}: {first}. No window in the file is valid.")
        if not skip_invalid:
            raise InputError(f"{path}: {first}. --skip-invalid drops such windows ({count}).")
        notes += (f"{path.name}: dropped {count} windows as invalid; {first}.",)
    if length % 2 == 0 or not SHORTEST <= length <= LONGEST:
        raise InputError(
            f"{path}: the windows have {length:,} nt. They need an odd length from {SHORTEST} to "
            f"{LONGEST:,}, with the site at the centre."
        )
    ids = distinct(name or f"window{n}" for n, name in enumerate(records.names.tolist(), 1))
    windows = pd.DataFrame({"id": ids, "sequence": sequences.map(as_rna)})
    return windows.drop(index=list(faults)), notes


def _wrong_length(sequence: str, length: int) -> str | None:
    if len(sequence) == length:
        return None
    return (
        f"has {len(sequence):,} nt, where most have {length:,}" if sequence else "has no sequence"
    )


def _contradiction(records: Records, label: int) -> tuple[str, ...]:
    """A note if the file's own labels differ from the one given: swapped files look like this."""
    with suppress(InputError):  # the file need not state labels
        if others := int((stated_labels(records)[0] != label).sum()):
            return (
                f"{records.path.name}: all windows were taken as "
                f"{'positives' if label else 'negatives'}, but the file seems to label "
                f"{others:,} otherwise.",
            )
    return ()
