"""The cards before, during and after a level."""

from collections.abc import Iterable, Sequence

from game.exercises.course import Course
from game.exercises.results import LevelResult
from game.scene import Panel
from game.words import movement_name, text
from intent.messages import Action

PRAISE = ((85, "result.excellent"), (55, "result.good"), (0, "result.thanks"))
SHOWN_FIGURES = (
    "completion_time_s", "real_time_accuracy_percent", "throughput_bits_s", "path_efficiency_percent",
    "response_time_s",
)  # fmt: skip


def _named(movements: Iterable[str]) -> str:
    return ", ".join(map(movement_name, movements))


def why_unplayable(course: Course) -> str:
    if course.exercise.from_recording:
        return text("intro.needs_labels")
    if course.left_out:
        return text("intro.needs", movements=_named(course.left_out))
    return text("intro.needs_range")


def intro_panel(course: Course) -> Panel:
    lines = [text(f"{course.level.exercise}.how")]
    if course.left_out:
        lines.append(text("intro.left_out", movements=_named(course.left_out)))
    return Panel(course.level.shown_title, tuple(lines), (text("intro.start"),), place="bottom")


def pause_actions(course: Course) -> tuple[Action, ...]:
    return ("start", "stop", "easier", "harder", "skip") if course.difficulty else ("start", "stop", "skip")


def pause_panel(actions: Sequence[Action]) -> Panel:
    options = tuple(text(f"pause.{action}") for action in actions)
    return Panel(text("pause.title"), (text("pause.line"),), options)


def result_panel(course: Course, result: LevelResult) -> Panel:
    options = (text("result.go_on"),)
    if result.ending == "unplayable":
        return Panel(course.level.shown_title, (why_unplayable(course),), options)
    if result.ending == "stopped":
        return Panel(text("result.stopped"), (text("result.kept"),), options)
    lines = [text("result.completed", completed=result.completed, trials=result.trials)]
    if course.exercise.standard_test or not course.exercise.needs_sensor:
        lines += [
            text(f"figure.{name}", value=result.figures[name])
            for name in SHOWN_FIGURES
            if name in result.figures
        ]
    if result.difficulty:
        lines.append(text("result.difficulty", difficulty=int(result.difficulty.end)))
    praise = next(key for least, key in PRAISE if result.score >= least)
    footer = ""
    if result.quality is not None and course.quality:
        kind = "virtual" if course.quality.virtual else "measured"
        reference = text(f"quality.reference.{course.quality.reference}")
        footer = text(f"quality.{kind}", quality=result.quality, reference=reference)
    return Panel(text(praise), tuple(lines), options, figure=f"{result.score:.0f}", footer=footer)
