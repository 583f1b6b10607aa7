"""Forms made from the settings models: their fields, what was typed in them, and what is wrong with it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from typing import Any, Literal

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails
from starlette.datastructures import ImmutableMultiDict

Typed = ImmutableMultiDict[str, Any]
Kind = Literal["text", "number", "switch", "choice", "numbers", "movements", "shares"]
Schema = Mapping[str, Any]

WHOLE_FORM = ""
"""The key of a fault that belongs to no single field."""


@dataclass(frozen=True)
class Field:
    name: str
    title: str
    help: str
    kind: Kind
    value: Any
    fault: str
    choices: Sequence[str]
    least: float | None
    most: float | None
    """With `least`, the limits of the number, or of each number in it."""
    longest: int | None
    """The most letters or items."""


@cache
def _schemas(model: type[BaseModel]) -> Mapping[str, Schema]:
    schemas: Mapping[str, Schema] = model.model_json_schema()["properties"]
    return schemas


def _kind(schema: Schema) -> Kind:
    match schema.get("type"):
        case "array":
            return "numbers" if schema["items"].get("type") == "number" else "movements"
        case "object":
            return "shares"
        case "boolean":
            return "switch"
        case "number" | "integer":
            return "number"
    return "choice" if "enum" in schema else "text"


def _limits(schema: Schema) -> tuple[float | None, float | None]:
    number = schema.get("items") or schema.get("additionalProperties") or schema
    return number.get("minimum"), number.get("maximum")


def fields_of(
    model: type[BaseModel], values: Mapping[str, Any], faults: Mapping[str, str]
) -> dict[str, Field]:
    return {
        name: Field(
            name,
            schema.get("title", name),
            schema.get("description", ""),
            _kind(schema),
            values.get(name, schema.get("default", "")),
            faults.get(name, ""),
            schema.get("enum", ()),
            *_limits(schema),
            schema.get("maxLength") or schema.get("maxItems"),
        )
        for name, schema in _schemas(model).items()
    }


def as_number(typed: object) -> str:
    """No setting reaches a thousand, so a comma can only be a decimal one."""
    return str(typed).strip().replace(",", ".")


def typed_values(model: type[BaseModel], typed: Typed, leave_out: Iterable[str] = ()) -> dict[str, Any]:
    """Return the fields as they were typed, ready both to be checked and to be shown again."""
    values: dict[str, Any] = {}
    for name in _schemas(model).keys() - set(leave_out):
        given = [str(each) for each in typed.getlist(name)]
        rows = list(zip_longest(given, map(str, typed.getlist(f"{name}.with")), fillvalue=""))
        match _kind(_schemas(model)[name]):
            case "numbers":
                values[name] = [as_number(each) for each in given if each.strip()]
            case "movements":
                values[name] = ["+".join(filter(None, row)) for row in rows if any(row)]
            case "shares":
                values[name] = {movement: as_number(share) for movement, share in rows if movement or share}
            case "switch":
                values[name] = "true" in given
            case "number" if given:
                values[name] = as_number(given[0])
            case _ if given:
                values[name] = given[0]
    return values


def faults_of(model: type[BaseModel], error: ValidationError) -> dict[str, str]:
    """Return one sentence for each field at fault."""
    schemas = _schemas(model)
    faults: dict[str, str] = {}
    for fault in error.errors():
        name = str(fault["loc"][0]) if fault["loc"] else WHOLE_FORM
        sentence = _sentence(fault, schemas.get(name, {}))
        # A rule about several fields names them, as a file spells them.
        named = [each for each in schemas if "_" in each and each in sentence]
        for each in named:
            sentence = sentence.replace(each, f"“{schemas[each]['title']}”")
        faults.setdefault(name or next(iter(named), WHOLE_FORM), sentence[:1].upper() + sentence[1:])
    return faults


def _sentence(fault: ErrorDetails, schema: Schema) -> str:
    least, most = _limits(schema)
    match fault["type"]:
        case "value_error":
            return str(fault["ctx"]["error"])
        case "missing" | "literal_error" if "enum" in schema:
            return "Choose one."
        case "too_short":
            return "Give at least one."
        case "too_long" | "string_too_long":
            return f"That is too long. The limit is {fault['ctx']['max_length']}."
        case _ if least is not None and most is not None:
            kind = "whole number" if schema["type"] == "integer" else "number"
            return f"Enter a {kind} from {least:g} to {most:g}."
        case "missing" | "string_too_short":
            return "Fill this in."
    return f"{fault['msg']}."
