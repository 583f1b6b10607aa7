"""The last card of a session."""

from collections.abc import Sequence

from game.exercises.results import LevelResult
from game.scene import Panel
from game.session.questions import Interview
from game.session.records import SessionEnd
from game.words import text


def summary_panel(
    end: SessionEnd, results: Sequence[LevelResult], interview: Interview, pain_rise: int
) -> Panel:
    played = [result for result in results if result.trials]
    lines = []
    if played:
        completed, trials = sum(each.completed for each in played), sum(each.trials for each in played)
        lines.append(text("summary.levels", count=len(played), minutes=end.active_s / 60))
        lines.append(text("summary.completed", completed=completed, trials=trials))
    if results and "phantom_pain" in interview.latest:
        before, after = interview.first["phantom_pain"], interview.latest["phantom_pain"]
        lines.append(text("summary.pain", before=before, after=after))
    if end.warnings or interview.concern(pain_rise):
        lines.append(text("summary.tell"))
    title = text("summary.out_of_time" if end.ending == "out_of_time" else "summary.title")
    return Panel(title, tuple(lines), (text("summary.close"),))
