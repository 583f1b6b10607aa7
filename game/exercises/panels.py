"""The cards before, during and after a level."""

from collections.abc import Iterable, Sequence
from statistics import mode

from game.exercises.course import Course
from game.exercises.results import LevelResult
from game.scene import Panel
from game.scoring.quality import Quality
from game.words import movement_name, text, text_or
from intent.messages import Action

PRAISE = ((85, "result.excellent"), (55, "result.good"), (0, "result.thanks"))
SHOWN_FIGURES = (
    "completion_time_s", "real_time_accuracy_percent", "throughput_bits_s", "path_efficiency_percent",
    "response_time_s",
)  # fmt: skip


def _named(movements: Iterable[str]) -> str:
    return ", ".join(map(movement_name, movements))


def _hint(quality: Quality) -> str:
    return text(f"hint.{quality.hint}", part=text_or(f"body.{quality.body_part}", quality.body_part))


def encouragement(course: Course) -> str:
    """Return the one line about the repetition that has just ended."""
    attempt = course.attempt
    if attempt is None or attempt.outcome is None:
        return ""
    if course.outcomes[-1] is None:
        return text("hint.interrupted")
    if not attempt.outcome.completed:
        return attempt.consolation
    return _hint(course.qualities[-1]) if course.qualities else text("hint.done")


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
    if course.qualities and result.completed:
        usual = mode(quality.hint for quality in course.qualities)
        quality = next(quality for quality in reversed(course.qualities) if quality.hint == usual)
        lines.append(_hint(quality))
        reference = text(f"quality.reference.{quality.reference}")
        footer = text("quality.virtual" if quality.virtual else "quality.measured", reference=reference)
    return Panel(text(praise), tuple(lines), options, figure=f"{result.score:.0f}", footer=footer)
