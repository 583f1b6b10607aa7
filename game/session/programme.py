"""A patient's profile, and the programme that a therapist prescribes."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, SerializeAsAny

from game.exercises.level import (
    AdaptiveLevel,
    Level,
    Line,
    SingleMovement,
    exercise_named,
    level_from_fields,
    load_level,
)
from game.exercises.menu import SCAN_S
from game.exercises.phantom import Phantom
from game.exercises.results import LevelResult
from game.exercises.settings_files import Settings, as_key, checked, read_toml
from game.scene import Appearance
from game.view_names import ViewName
from game.words import ENGLISH, languages
from intent.errors import UserError
from intent.hand.joints import Side
from intent.hand.movements import MOVEMENTS, parts_of

SHORTEST_LENGTH = 0.3
MOST_LEVELS = 40
Share = Annotated[float, Field(ge=0, le=1)]


def _known_language(language: str) -> str:
    if language not in languages():
        raise ValueError(f"there are no words in '{language}'. Use {', '.join(languages())}.")
    return language


class Profile(Settings):
    pseudonym: Line = Field(title="Pseudonym", description="Never a real name.", min_length=1, max_length=80)
    side: Annotated[Side, BeforeValidator(as_key)] = Field(title="Side", description="The missing side.")
    above_elbow: bool = Field(False, title="Above the elbow", description="Where the limb was lost.")
    skin_tone: Share = Field(0.35, title="Skin tone", description="0 is the lightest, 1 the darkest.")
    size: float = Field(1, title="Hand size", description="1 is a medium adult's.", ge=0.7, le=1.25)
    felt_length: float = Field(
        1, title="Felt length", description="Of the forearm; under 1 if telescoped.", ge=SHORTEST_LENGTH, le=1
    )
    felt_posture: Mapping[SingleMovement, Share] = Field(
        {}, title="Felt posture", description="Where the phantom rests, such as close = 0.8 for a fist."
    )
    ease_minutes: float = Field(
        10, title="Easing", description="Minutes of play to reach neutral; 0 keeps it as felt.", ge=0, le=240
    )
    allowed: tuple[SingleMovement, ...] = Field(
        (), title="Allowed movements", description="Left empty, all are allowed.", max_length=len(MOVEMENTS)
    )
    ranges: Mapping[SingleMovement, Annotated[float, Field(ge=0.2, le=1)]] = Field(
        {}, title="Ranges", description="The share of each movement's full range that is allowed."
    )
    language: Annotated[str, BeforeValidator(as_key), AfterValidator(_known_language)] = Field(
        ENGLISH, title="Language", description="Of all that the patient reads."
    )
    scan_s: float = Field(
        SCAN_S,
        title="Switch pace",
        description="Seconds on each option, with a single switch.",
        ge=0.3,
        le=10,
    )

    @property
    def appearance(self) -> Appearance:
        return Appearance(self.side, self.above_elbow, self.skin_tone, self.size, self.felt_length)

    def allows(self, movement: str) -> bool:
        return not self.allowed or set(self.allowed).issuperset(parts_of(movement))

    def phantom(self) -> Phantom:
        forbidden = {movement: 0.0 for movement in MOVEMENTS if not self.allows(movement)}
        return Phantom({**self.ranges, **forbidden}, self.felt_posture, 60 * self.ease_minutes)


def _as_level(given: object) -> object:
    """Take a built-in level's name or a table of fields. No file is read: programmes come from outside."""
    fields = {"based_on": given} if isinstance(given, str) else given
    try:
        return level_from_fields(fields, "") if isinstance(fields, Mapping) else given
    except UserError as error:
        raise ValueError(str(error).removeprefix(": ")) from error


def _for_a_patient(level: Level) -> Level:
    if exercise_named(level.exercise).from_recording:
        raise ValueError(f"'{level.name}' is for watching a recording. Take it out of the programme.")
    return level


Prescribed = Annotated[SerializeAsAny[Level], BeforeValidator(_as_level), AfterValidator(_for_a_patient)]


class Programme(Settings):
    profile: Profile = Field(title="Patient")
    inputs: tuple[Annotated[str, Field(min_length=1, max_length=500)], ...] = Field(
        (), title="Inputs", description="Such as emg:lsl or tags:0. Stage 0 needs none.", max_length=4
    )
    view: Annotated[ViewName, BeforeValidator(as_key)] = Field(
        "screen", title="View", description="On the screen, over the camera's picture, or in a headset."
    )
    levels: tuple[Prescribed, ...] = Field(
        title="Levels", description="In the order of play.", min_length=1, max_length=MOST_LEVELS
    )
    minutes: float = Field(30, title="Time cap", description="Minutes, questions included.", ge=1, le=120)
    rest_s: float = Field(30, title="Rest", description="Seconds between levels.", ge=0, le=600)
    calibration: Annotated[Literal["auto", "full", "none"], BeforeValidator(as_key)] = Field(
        "auto", title="Calibration", description="Automatic (auto) is a short refresh, if enough."
    )
    pain_rise: int = Field(2, title="Pain rise", description="The rise that pauses a session.", ge=1, le=10)
    full_questions: bool = Field(
        True, title="Full questions", description="Also ask about the time in pain, and telescoping."
    )
    sessions_to_advance: int = Field(
        2, title="Sessions to advance", description="Before another stage is suggested.", ge=1, le=20
    )
    least_success: Share = Field(
        0.5, title="Least success", description="Under this at the lowest difficulty, a stage is too hard."
    )

    @property
    def sensor_levels(self) -> list[Level]:
        return [level for level in self.levels if exercise_named(level.exercise).needs_sensor]

    @property
    def movements(self) -> tuple[str, ...]:
        """All that need calibrating."""
        wanted = (movement for level in self.sensor_levels for movement in level.movements)
        return tuple(dict.fromkeys(filter(self.profile.allows, wanted)))

    def continued_from(self, results: Iterable[LevelResult]) -> Self:
        """Return it with each level starting as hard as it last ended. Results come oldest first."""
        ends = {result.level: result.difficulty.end for result in results if result.difficulty}
        levels = tuple(
            level.model_copy(update={"difficulty_start": ends[level.name]})
            if isinstance(level, AdaptiveLevel) and level.name in ends
            else level
            for level in self.levels
        )
        return self.model_copy(update={"levels": levels})


def programme_from_fields(fields: Mapping[str, Any], source: str) -> Programme:
    return checked(Programme, fields, source)


def load_programme(path: Path) -> Programme:
    """Read a programme file. A level named with `.toml` is a file, found from the programme's own folder."""
    fields = read_toml(path)
    if isinstance(levels := fields.get("levels"), list) and len(levels) <= MOST_LEVELS:
        fields["levels"] = [
            load_level(path.parent / level)
            if isinstance(level, str) and level.lower().endswith(".toml")
            else level
            for level in levels
        ]
    return programme_from_fields(fields, str(path))
