"""The therapist's words for what the records hold."""

from datetime import date, datetime

from game.records.patients import Overview
from game.session.programme import Profile
from game.words import movement_name

MISSING = "–"

STAGES = ("Imagining", "One pair", "Two pairs", "Grips and fingers", "Two at once", "Daily tasks")

ENDINGS = {
    None: "Not finished",
    "finished": "Finished",
    "out_of_time": "Time was up",
    "stopped": "Stopped",
    "skipped": "Skipped",
    "unplayable": "Not calibrated",
    "pain": "Ended for pain",
    "unwell": "Ended, unwell",
    "closed": "Window closed",
}

NOTE_KINDS = {
    "note": "Note",
    "missed": "Missed session",
    "medication": "Medication change",
    "follow_up": "Pain follow-up",
}

FEELINGS = {"dizzy": "Dizzy or sick", "distressed": "Upset or confused", "frozen": "Phantom feels frozen"}

FIGURES = {
    "completion_rate_percent": ("Completed", "{:.0f}%"),
    "selection_time_s": ("Selection time", "{:.2f} s"),
    "completion_time_s": ("Completion time", "{:.1f} s"),
    "real_time_accuracy_percent": ("Accuracy", "{:.0f}%"),
    "path_efficiency_percent": ("Path efficiency", "{:.0f}%"),
    "overshoots": ("Overshoots", "{:.1f}"),
    "throughput_bits_s": ("Throughput", "{:.2f} bits/s"),
    "response_time_s": ("Response time", "{:.1f} s"),
}

_CHOICES = {
    "any": "Any limb",
    "above_elbow": "Above the elbow",
    "screen": "On the screen",
    "ar": "Over the camera’s picture (AR)",
    "vr": "In a headset (VR)",
    "auto": "Automatic",
    "full": "Full, every session",
    "none": "Never",
    "en": "English",
}

_INPUTS = {
    "sim": "Simulated arm, by muscle sensors",
    "emg:sim": "Simulated arm, by muscle sensors",
    "tags:sim": "Simulated arm, by stickers",
    "keys": "Keyboard, mouse or gamepad",
}
INPUT_KINDS = {
    "emg": "Muscle sensors",
    "tags": "Stickers on the stump",
    "camera": "The intact hand",
    "osc": "Another program",
    "replay": "A replay",
    "keys": "Keyboard",
}

_EXERCISES = {"match": "matching", "tac": "Target test", "motion_test": "Motion Test", "fitts": "Ring test"}


def stage_name(stage: int) -> str:
    return f"Stage {stage}: {STAGES[stage]}"


def with_words(choice: str) -> tuple[str, str]:
    return choice, _CHOICES.get(choice, choice.capitalize())


def input_name(text: str) -> str:
    kind, _, where = text.partition(":")
    place = f"camera {where}" if kind in ("tags", "camera") and where.isdecimal() else where
    return _INPUTS.get(text.casefold()) or f"{INPUT_KINDS.get(kind.casefold(), kind)} ({place})"


def task_name(task: str) -> str:
    """A task is an exercise, a movement and perhaps how far it goes, as in `match: close 70%`."""
    exercise, _, target = task.rpartition(": ")
    movement, space, amount = target.partition(" ")
    within = _EXERCISES.get(exercise, exercise.replace("_", " "))
    return f"{movement_name(movement)}{space}{amount}" + f" ({within})" * bool(within)


def joint_name(joint: str) -> str:
    from game.range_of_motion import report  # It brings pyarrow, which most pages do without.

    return report.joint_name(joint)


def day(moment: date | None) -> str:
    return f"{moment.day} {moment:%b %Y}" if moment else MISSING


def day_and_time(moment: datetime) -> str:
    return f"{day(moment)}, {moment:%H:%M}"


def number(value: float | None, places: int = 1) -> str:
    return MISSING if value is None else f"{round(value, places) + 0:g}".replace("-", "−")


def duration(seconds: float) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min" if seconds >= 60 else f"{seconds:.0f} s"


def figure(value: float | None, name: str) -> str:
    return MISSING if value is None else FIGURES[name][1].format(value)


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def plain(value: object) -> str:
    """Return a setting as it would be typed. What was typed stays as it is."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def limb(person: Profile | Overview) -> str:
    return f"{person.side.capitalize()}, {'above' if person.above_elbow else 'below'} the elbow"
