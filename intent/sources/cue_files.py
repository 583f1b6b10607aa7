"""Reads what a person was asked to do from a table."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import itemgetter
from pathlib import Path

import numpy as np

from intent.arrays import Floats, Ints, Texts
from intent.calibration.cues import Amounts, Cues, Labels
from intent.errors import UserError
from intent.hand.movements import REST
from intent.hand.spellings import movement_named
from intent.sources.time_column import TimeColumn, needed_time_column, refuse_going_back
from intent.tables.cells import MOST_LETTERS, NUMBER, letters, tidy
from intent.tables.reading import Table, read_table

LABEL_SPELLINGS = ("label", "labels", "movement", "gesture", "class", "restimulus", "stimulus", "cue")
REPETITION_SPELLINGS = ("rep", "repetition", "rerepetition", "reps")
MOST_LABELS = 500
_ROUNDING_S = 1e-6

# The first two are row numbers, as pandas and R save them.
_BOOKKEEPING = re.compile(r"column 1|Unnamed: 0|trial|frame|sample|row|duration.*", re.IGNORECASE)
_DURATION = re.compile(r"(duration|end|stop|offset)(?:time)?(s|secs?|seconds|ms)?")


def read_cues(path: Path) -> Cues:
    """Return a cue file's labels or, if it has no `label` column, its columns of numbers."""
    table = read_table(path)
    time = needed_time_column(table, "Add one, with each cue's time in seconds.")
    time_s = time.unbroken_seconds(table)
    refuse_going_back(table, time.name, time_s)
    if label := table.find(*LABEL_SPELLINGS, "trial_type"):
        labels: Labels | None
        if (lasts_s := _durations_s(table, time, time_s)) is None:
            labels = labels_from([label_changes(table, label, time_s)], path.name)
        else:
            events = list(zip(time_s.tolist(), lasts_s.tolist(), table.text(label).tolist(), strict=True))
            labels = labels_between(events, time_s[0], path.name)
        if labels is None or not labels.names:
            raise UserError(f"The {label} column of {path.name} is empty. Name a movement in each row.")
        return labels
    others = (time.name, table.find(*REPETITION_SPELLINGS))
    named = [name for name in table.names if name not in others and not _BOOKKEEPING.fullmatch(name)]
    names = tuple(name for name in named if table.holds_numbers(name))
    if not names:
        raise UserError(f"{path.name} has no label column and no column of numbers to predict. Add one.")
    return Amounts(time_s, names, np.column_stack([table.numbers(name) for name in names]))


def on_clock_from(cues: Cues, start_s: float) -> Cues:
    """Return cues on the clock of a recording that starts at `start_s`.

    A device's clock may count from midnight or from 1970. Cues that all lie before it count from its start.
    """
    return replace(cues, time_s=cues.time_s + start_s) if cues.time_s[-1] < start_s else cues


def _durations_s(table: Table, time: TimeColumn, time_s: Floats) -> Floats | None:
    """Return how long each cue lasts, or 0 for an instant, if a column gives its duration or its end."""
    for name in table.names:
        if match := _DURATION.fullmatch(letters(name)):
            if table.holds_clock_times(name):
                seconds = table.clock_times(name)
            else:
                seconds = table.numbers(name) / (
                    (1e3 if match[2] == "ms" else 1) if match[2] else time.per_second
                )
            lasts_s = np.nan_to_num(seconds if match[1] == "duration" else seconds - time_s)
            table.refuse(name, lasts_s < 0, "ends the cue before it begins. Correct it")
            return lasts_s
    return None


def label_changes(table: Table, label: str, time_s: Floats) -> Labels:
    """Return the rows of a table at which its label or repetition changes. Rows with no time are left out."""
    timed = ~np.isnan(time_s)
    name = table.find(*REPETITION_SPELLINGS)
    repetitions = None if name is None else np.nan_to_num(table.numbers(name)[timed]).clip(-1e9, 1e9)
    whole = None if repetitions is None else repetitions.astype(np.int64)
    return changes(time_s[timed], table.text(label)[timed], whole)


def changes(time_s: Floats, labels: Texts, repetitions: Ints | None = None) -> Labels:
    """Return only the rows that differ from the one above."""
    new = np.ones(len(labels), dtype=bool)
    new[1:] = labels[1:] != labels[:-1]
    if repetitions is not None:
        new[1:] |= repetitions[1:] != repetitions[:-1]
    return Labels(time_s[new], labels[new], None if repetitions is None else repetitions[new])


def labels_between(
    events: Sequence[tuple[float, float | None, str]], start_s: float, file: str
) -> Labels | None:
    """Return labels from (onset, duration, text) events. One with no duration holds until the next.

    Time outside every timed event is rest, unless rest has events of its own.
    """
    events = sorted(
        ((at_s, for_s, tidy(text)[:MOST_LETTERS]) for at_s, for_s, text in events), key=itemgetter(0)
    )
    if not any(text for _, _, text in events):
        return None
    timed = any(for_s for _, for_s, _ in events)
    outside = REST if timed and all(movement_named(text) != REST for _, _, text in events) else ""
    rows = [(min(start_s, events[0][0]), outside)]
    for at_s, for_s, text in events:
        if timed and not for_s:
            continue  # Beside timed events, an instant is a note such as "Recording starts".
        if rows[-1][0] >= at_s - _ROUNDING_S:
            rows.pop()
        rows += [(at_s, text), (at_s + for_s, outside)] if for_s else [(at_s, text)]
    time_s, texts = zip(*rows, strict=True)
    return labels_from([Labels(np.array(time_s), np.array(texts))], file)


def labels_from(parts: Iterable[Labels], file: str) -> Labels:
    """Join runs of labels. Spellings that differ only in case or punctuation become the first one used."""
    written: dict[str, int] = {}
    codes: list[int] = []
    times_s, repetitions = [], []
    for part in parts:
        codes += [written.setdefault(label, len(written)) for label in part.labels.tolist()]
        if len(written) > MOST_LABELS:
            raise UserError(f"{file} has more than {MOST_LABELS} different labels. Check its label column.")
        times_s.append(part.time_s)
        repetitions += [] if part.repetitions is None else [part.repetitions]
    first_used: dict[str | float, str] = {}
    for label in written:
        plain = unicodedata.normalize("NFKC", label)  # As typed on a Japanese keyboard, say.
        first_used.setdefault(_meaning(label), plain if movement_named(plain) else label)
    spelt = np.array([first_used[_meaning(label)] for label in written], dtype=np.str_)
    return changes(
        np.concatenate(times_s), spelt[codes], np.concatenate(repetitions) if repetitions else None
    )


def _meaning(label: str) -> str | float:
    if NUMBER.fullmatch(label):
        return float(label.replace(",", ".").replace("−", "-"))
    # Signs and digits can be all that tells two labels apart, as in `x+` and `x-`.
    plain = all(letter.isalpha() or letter in " _." for letter in label)
    return (plain and letters(label)) or label.casefold()
