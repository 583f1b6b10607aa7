"""The catalogue of all that a patient reads.

`assets/words/en/*.toml` holds the English. A translation is a folder beside it with the same keys, chosen by
`MIRRORHAND_LANGUAGE`; whatever it lacks stays in English.
"""

import os
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from string import Formatter
from typing import Any

from game.places import shipped
from intent.advice import ADVICE
from intent.errors import UserError
from intent.hand.movements import parts_of
from intent.hand.spellings import movement_named

ENGLISH = "en"


def languages() -> list[str]:
    return sorted(folder.name for folder in (shipped("assets") / "words").iterdir() if folder.is_dir())


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, str(value)


def _words_in(language: str) -> dict[str, str]:
    words: dict[str, str] = {}
    for path in sorted((shipped("assets") / "words" / language).glob("*.toml")):
        try:
            words.update(_flattened(tomllib.loads(path.read_text(encoding="utf-8-sig"))))
        except ValueError as error:
            raise UserError(f"{path} is not a valid TOML file in UTF-8: {error}.") from error
    return words


def _blanks(phrase: str) -> set[str]:
    try:
        return {name for _, name, _, _ in Formatter().parse(phrase) if name is not None}
    except ValueError:
        return {"{"}


@cache
def catalogue(language: str = ENGLISH) -> Mapping[str, str]:
    """Return every phrase by its dotted key."""
    if language == ENGLISH:
        return dict(_flattened(ADVICE, "advice.")) | _words_in(ENGLISH)
    if language not in languages():
        raise UserError(f"There are no words in the language '{language}'. Use {', '.join(languages())}.")
    english, translated = catalogue(ENGLISH), _words_in(language)
    for key, phrase in translated.items():
        # Caught here, a slip cannot end a session at the moment that the phrase is first shown.
        if not _blanks(phrase) <= _blanks(english.get(key, phrase)):
            raise UserError(f"In the language '{language}', {key} must keep the blanks of: {english[key]}")
    return {**english, **translated}


def _current() -> Mapping[str, str]:
    return catalogue(os.environ.get("MIRRORHAND_LANGUAGE") or ENGLISH)


def text(key: str, /, **values: object) -> str:
    """Return the phrase for `key`, with its `{blanks}` filled in."""
    return _current()[key].format(**values)


def text_or(key: str, otherwise: str) -> str:
    """Return the phrase for `key` if there is one, for words that may come from a user's own file."""
    return _current().get(key, otherwise)


def _parts(movement: str) -> list[str]:
    return [movement_named(part) or part for part in parts_of(movement)]


def movement_name(movement: str) -> str:
    """Return a short name, such as `Close + Palm down`. A label that is no movement names itself."""
    return " + ".join(text_or(f"movement.{part}.name", part) for part in _parts(movement))


def movement_instruction(movement: str) -> str:
    """Return what to tell the patient, such as `Close your hand and turn your palm down`."""
    first, *others = (
        text_or(f"movement.{part}.do", text("movement.unnamed", label=part)) for part in _parts(movement)
    )
    for other in others:
        first = text("movement.both", first=first, second=other)
    return first[:1].upper() + first[1:]
