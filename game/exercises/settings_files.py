"""Reading and checking the TOML files that people write: levels and programmes."""

import difflib
import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from intent.errors import UserError

LARGEST_FILE_BYTES = 256_000


class Settings(BaseModel):
    """A misspelt field is refused, since ignoring it would drop a therapist's limit without a word."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, str_strip_whitespace=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _field_names_in_any_case(cls, fields: object) -> object:
        return with_plain_names(fields) if isinstance(fields, dict) else fields


AnySettings = TypeVar("AnySettings", bound=Settings)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            content = file.read(LARGEST_FILE_BYTES + 1)
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text. Save it again as plain text in UTF-8.") from error
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from error
    if len(content) > LARGEST_FILE_BYTES:
        raise UserError(f"{path} is larger than {LARGEST_FILE_BYTES // 1000} kB, the limit for such a file.")
    try:
        # Text pasted from a web page or an email has non-breaking spaces, which nobody can see to remove.
        return with_plain_names(tomllib.loads(content.replace("\N{NO-BREAK SPACE}", " ")))
    except RecursionError as error:
        raise UserError(f"{path} has lists nested too deeply to read.") from error
    except ValueError as error:
        raise UserError(
            f'{path} is not valid TOML: {error}. Write name = value, with words in "straight quotes" '
            "and a point in decimals."
        ) from error


def as_key(word: object) -> object:
    """Return a word as it is spelt in the lists of choices, so that `Above elbow` is `above_elbow`."""
    return re.sub(r"[\s-]+", "_", word.strip().casefold()) if isinstance(word, str) else word


def with_plain_names(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {str(as_key(name)): value for name, value in fields.items()}


def suggestion(word: object, choices: Iterable[str], otherwise: str = "") -> str:
    """Return a sentence that offers the nearest choice, or else `otherwise`, or else all the choices."""
    listed = list(choices)
    nearest = difflib.get_close_matches(str(word)[:80].casefold(), listed, n=1)
    return f"Did you mean {nearest[0]}?" if nearest else otherwise or f"Use one of: {', '.join(listed)}."


def checked(model: type[AnySettings], fields: Mapping[str, Any], source: str) -> AnySettings:
    """Return the model made from `fields`, or raise a `UserError` that names `source` and the field."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        # A misspelt field also shows as a missing one; the misspelling is the cause.
        fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        steps = [f"item {step + 1}" if isinstance(step, int) else step for step in fault["loc"]]
        field = ", ".join(step for step in steps if step != "[key]")
        if fault["type"] == "extra_forbidden":
            hint = suggestion(field, model.model_fields) if len(steps) == 1 else "Check its spelling."
            problem = f"there is no field '{field}'. {hint}"
        elif fault["type"] == "missing":
            problem = f"the field '{field}' is missing."
        elif fault["type"] == "value_error":
            problem = f"{field}: {fault['ctx']['error']}" if field else str(fault["ctx"]["error"])
        elif fault["type"] == "tuple_type":
            problem = f"{field} should be a list in [square brackets]."
        else:
            wanted = fault["msg"].split(", unable")[0].removeprefix("Input ").removeprefix("String ")
            problem = f"{field} {wanted.replace('Tuple ', '')}, not {str(fault['input'])[:40]}."
        raise UserError(f"{source}: {problem}") from error
