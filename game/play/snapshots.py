"""What a therapist who follows the game is shown of it."""

from collections.abc import Sequence
from dataclasses import replace

from game.activity import Activity
from game.exercises.run import LevelRun
from game.play.jobs import InputState, Snapshot
from game.play.visit import Recorded
from game.scene import Hud
from game.session.run import SessionRun
from game.words import text_or
from intent.messages import Intent, Status


def _with_screen(snapshot: Snapshot, hud: Hud) -> Snapshot:
    if panel := hud.panel:
        lines = tuple(filter(None, (panel.figure, *panel.lines, hud.notice)))
        return replace(
            snapshot,
            title=panel.title,
            instruction="",
            lines=lines,
            options=panel.options,
            marked=panel.marked,
        )
    lines = tuple(filter(None, (hud.counter, hud.hint, hud.notice)))
    return replace(snapshot, title=hud.title, instruction=hud.instruction, lines=lines, options=(), marked=0)


def _with_level(snapshot: Snapshot, activity: Activity) -> Snapshot:
    session = activity if isinstance(activity, SessionRun) else None
    showing = session.current if session else activity
    run = showing if isinstance(showing, LevelRun) else None
    ended = session.results if session else []
    result = run.result if run else next(reversed(ended), None)
    count = len(session.programme.levels) if session else int(run is not None)
    if result is None:
        return replace(snapshot, level_count=count)
    return replace(
        snapshot,
        level=result.title if run else "",
        level_number=len(ended) + (run is not None and (session is None or run.ending is None)),
        level_count=count,
        trials=result.trials,
        completed=result.completed,
        planned=result.planned,
        score=result.score,
        difficulty=result.difficulty.end if result.difficulty else None,
    )


def snapshot_of(
    activity: Activity, intent: Intent | None, statuses: Sequence[Status], earlier: Snapshot
) -> Snapshot:
    inputs = tuple(
        InputState(
            each.kind, each.signal, text_or(f"advice.{each.advice}", ""), tuple(map(float, each.levels))
        )
        for each in statuses
    )
    snapshot = _with_screen(replace(earlier, inputs=inputs), activity.scene().hud)
    if intent:
        pose = tuple(intent.pose.round(1).tolist())
        snapshot = replace(snapshot, pose=pose, movement=intent.movement, signal=intent.signal)
    if isinstance(activity, Recorded):
        snapshot, activity = replace(snapshot, warning=activity.warning), activity.inner
    return _with_level(snapshot, activity)
