"""A level: one exercise with its settings, kept in a TOML file.

Each exercise has a subclass of `Level` with its own fields, so `type(level).model_json_schema()` describes a
form for editing any level.
"""

import importlib
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

import tomli_w
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from game.exercises.kinds import NAMES
from game.exercises.settings_files import Settings, as_key, checked, read_toml, suggestion, with_plain_names
from game.places import shipped
from game.words import catalogue, text
from intent.errors import UserError
from intent.hand.movements import MOVEMENTS, OPPOSITE, REST, parts_of
from intent.hand.spellings import movement_named

if TYPE_CHECKING:
    from game.exercises.attempt import Attempt

EASIEST, HARDEST = 1, 10


def _known_movement(label: str) -> str:
    movement = movement_named(label)
    if movement is None:
        raise ValueError(f"there is no movement '{label}'. {suggestion(label, MOVEMENTS[1:])}")
    parts = parts_of(movement)
    if REST in parts:
        raise ValueError("rest is not a movement to practise. Take it out.")
    if any(parts.count(part) > 1 or OPPOSITE.get(part) in parts for part in parts):
        raise ValueError(f"the parts of '{label}' cannot be made at the same time.")
    return movement


def _single(movement: str) -> str:
    if len(parts_of(movement)) > 1:
        raise ValueError(f"'{movement}' is a combined movement. Only single ones can be used here.")
    return movement


def _one_line(words: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", words).split())


Movement = Annotated[str, Field(max_length=100), AfterValidator(_known_movement)]
SingleMovement = Annotated[Movement, AfterValidator(_single)]
Line = Annotated[str, AfterValidator(_one_line)]


def movements_field(description: str, most: int = 16) -> Any:
    return Field(title="Movements", description=description, min_length=1, max_length=most)


class Level(Settings):
    name: Line = Field(title="Name", description="What records call it.", min_length=1, max_length=80)
    title: Line = Field(title="Title", description="What the patient sees.", min_length=1, max_length=80)
    about: Line = Field("", title="About", description="A note for the therapist.", max_length=600)
    exercise: str = Field(title="Exercise", description="The rules that the level is played by.")
    stage: int = Field(1, title="Stage", description="From 0, imagining, to 5, daily tasks.", ge=0, le=5)
    track: Annotated[Literal["any", "above_elbow"], BeforeValidator(as_key)] = Field(
        "any", title="Track", description="Whether it is meant for a limb lost above the elbow."
    )
    movements: tuple[Movement, ...] = movements_field(
        "What to practise. Join two with + to make both at once."
    )
    repetitions: int = Field(3, title="Repetitions", description="Of each movement.", ge=1, le=50)
    rest_s: float = Field(2.0, title="Rest", description="Seconds between repetitions.", ge=0, le=60)

    @property
    def single_movements(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(part for movement in self.movements for part in parts_of(movement)))

    @property
    def public_name(self) -> str:
        """The name to send to other programs. A therapist's own name for a level may say who it is for."""
        return self.name if self.name in _builtin_paths() else self.exercise

    @property
    def shown_title(self) -> str:
        """The title in the patient's language, unless a therapist has written their own."""
        key = f"level.{self.name}"
        return text(key) if catalogue().get(key) == self.title else self.title


class AdaptiveLevel(Level):
    """A level that grows harder with success and easier without. Standard tests are not of this kind."""

    difficulty_lowest: int = Field(
        EASIEST, title="Lowest difficulty", description="It never gets easier.", ge=EASIEST, le=HARDEST
    )
    difficulty_highest: int = Field(
        HARDEST, title="Highest difficulty", description="It never gets harder.", ge=EASIEST, le=HARDEST
    )
    difficulty_start: float = Field(
        3, title="First difficulty", description="Kept within the two limits.", ge=EASIEST, le=HARDEST
    )

    @model_validator(mode="after")
    def _limits_are_in_order(self) -> Self:
        if self.difficulty_lowest > self.difficulty_highest:
            raise ValueError("difficulty_lowest is above difficulty_highest. Swap them.")
        return self


def exercise_named(name: str) -> "type[Attempt[Any]]":
    exercise: type[Attempt[Any]] = importlib.import_module(f"game.exercises.kinds.{name}").EXERCISE
    return exercise


def level_from_fields(fields: Mapping[str, Any], source: str) -> Level:
    """Check a level given as plain values. `based_on` names a built-in level that fills in the rest."""
    given = with_plain_names(fields)
    if "based_on" in given:
        base = given.pop("based_on")
        if not isinstance(base, str) or as_level_name(base) not in _builtin_paths():
            raise UserError(f"{source}: there is no built-in level '{base}'. {_nearest_level(base)}")
        given = load_level(base).model_dump() | given
    if "exercise" not in given:
        raise UserError(f"{source}: the field 'exercise' is missing. Use one of: {', '.join(NAMES)}.")
    exercise = as_key(given["exercise"])
    if exercise not in NAMES:
        raise UserError(f"{source}: there is no exercise '{exercise}'. {suggestion(exercise, NAMES)}")
    model: type[Level] = exercise_named(str(exercise)).level_model
    return checked(model, {"title": given.get("name")} | given | {"exercise": exercise}, source)


@cache
def _builtin_paths() -> Mapping[str, Path]:
    return {path.stem: path for path in sorted(shipped("levels").glob("*.toml"))}


def as_level_name(typed: str) -> str:
    return str(as_key(typed)).replace("_", "-")


def _nearest_level(name: object) -> str:
    return suggestion(name, _builtin_paths(), "`mirrorhand levels` lists them.")


def load_level(name_or_path: str | Path) -> Level:
    """Return a built-in level by its name, or the level in a file."""
    name = as_level_name(str(name_or_path))
    if isinstance(name_or_path, str) and name in _builtin_paths():
        path, defaults = (
            _builtin_paths()[name],
            {"name": name, "title": catalogue().get(f"level.{name}", name)},
        )
    else:
        path = Path(name_or_path)
        defaults = {"name": path.stem}
        if not path.suffix and not path.is_file():
            raise UserError(f"There is no level called '{name_or_path}'. {_nearest_level(name_or_path)}")
    return level_from_fields(defaults | read_toml(path), str(path))


def builtin_levels() -> list[Level]:
    """Return the shipped levels, by stage."""
    return sorted(
        map(load_level, _builtin_paths()), key=lambda level: (level.stage, level.track != "any", level.name)
    )


def level_to_toml(level: Level) -> str:
    return tomli_w.dumps(level.model_dump())
