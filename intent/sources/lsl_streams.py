"""Picks the EMG among Lab Streaming Layer streams, live or in an XDF file."""

from collections.abc import Sequence
from typing import NamedTuple

from intent.errors import UserError
from intent.sources.channels import may_be_muscle, muscles_by_name, named_as_muscles, numbered_channels


class Stream(NamedTuple):
    name: str
    kind: str
    """LSL's `type`, such as EMG, EEG or Markers."""
    numeric: bool


def emg_streams(streams: Sequence[Stream]) -> list[int]:
    """Return the places of the streams that say they are EMG or, if none does, of all that may be."""
    possible = [at for at, stream in enumerate(streams) if stream.numeric and may_be_muscle(stream.kind)]
    by_kind = [at for at in possible if named_as_muscles([streams[at].kind])]
    by_name = [at for at in possible if named_as_muscles([streams[at].name])]
    return by_kind or by_name or possible


def chosen_stream(streams: Sequence[Stream], name: str, place: str, prefix: str) -> int:
    """Return the place of the stream called `name` or, with no name, of the only one that may be EMG."""
    if name:
        found = [at for at, stream in enumerate(streams) if stream.name.casefold() == name.casefold()]
        found = [found[at] for at in emg_streams([streams[at] for at in found])] or [
            at for at in found if streams[at].numeric
        ]
    else:
        found = emg_streams(streams)
    if len(found) == 1:
        return found[0]
    if not found:
        called = f" called {name}" if name else ""
        others = f" It has {', '.join(stream.name for stream in streams[:10])}." if streams else ""
        raise UserError(f"{place} has no EMG stream{called}.{others} Check the program that sends it.")
    names = list(dict.fromkeys(streams[at].name for at in found))
    if len(names) == 1:
        raise UserError(f"{place} has several streams called {names[0]}. Give each its own name.")
    raise UserError(
        f"{place} has several streams. Choose one: {', '.join(prefix + name for name in names[:10])}."
    )


def described_channels(
    labels: Sequence[str], kinds: Sequence[str], count: int
) -> tuple[list[str], list[int]]:
    """Return the channels' names and the muscles' places. A stream need not describe its channels."""
    names = (
        list(labels) if len(set(labels)) == len(labels) == count and all(labels) else numbered_channels(count)
    )
    kinds = kinds if len(kinds) == count else [""] * count
    by_kind = named_as_muscles(kinds)
    return names, [
        at for at in muscles_by_name(names) if may_be_muscle(kinds[at]) and (not by_kind or at in by_kind)
    ]
