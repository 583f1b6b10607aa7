"""One patient's course so far, as the figures and charts that the progress pages and the report share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from functools import cached_property
from itertools import accumulate
from statistics import fmean

from game.console.catalogue import label_of
from game.console.charts import Chart, Point, Series, Tick, chart, known
from game.console.wording import FIGURES
from game.records.notes import WORST_PAIN, Note
from game.records.progress import DatedResult
from game.records.ranges import RangeRecord
from game.records.sessions import Session
from game.records.store import Store
from game.scoring.quality import REFERENCE_NAMES
from game.session.records import Question
from intent.hand.joints import FINGERS, JOINTS

TESTS = ("motion_test", "tac", "fitts")
_FLAGS = {"medication": "M", "missed": "×"}
_MOST_TESTS_CHARTED = 4
_NOON = time(12)


@dataclass(frozen=True)
class Test:
    """Every time that one standard test was played to its end, oldest first."""

    label: str
    runs: Sequence[DatedResult]

    @property
    def figures(self) -> list[tuple[str, float | None, float | None]]:
        """Each figure's name, first value and latest value."""
        first, latest = self.runs[0].result.figures, self.runs[-1].result.figures
        return [(name, first.get(name), latest.get(name)) for name in FIGURES if name in {*first, *latest}]


@dataclass(frozen=True)
class HandRange:
    """Every measurement of one hand, oldest first."""

    hand: str
    records: Sequence[RangeRecord]

    @property
    def joints(self) -> list[str]:
        return [joint for joint in JOINTS if any(joint in record.least_deg for record in self.records)]

    def spans(self, joint: str) -> list[tuple[float, float]]:
        seen = (record for record in self.records if joint in record.least_deg)
        return [(record.least_deg[joint], record.greatest_deg[joint]) for record in seen]

    @property
    def chart(self) -> Chart:
        totals = [
            (record.measured.timestamp(), record.result.total_active_motion_deg) for record in self.records
        ]
        series = [
            Series(finger.capitalize(), known((at_s, total.get(finger)) for at_s, total in totals))
            for finger in FINGERS
        ]
        return chart(f"Total active motion of each finger of the {self.hand} hand, in degrees", series)


def _noon_s(note: Note) -> float:
    return datetime.combine(note.day, _NOON).timestamp()


def _change(session: Session) -> float | None:
    before, after = session.before.get("phantom_pain"), session.after.get("phantom_pain")
    return None if before is None or after is None else after - before


class Course:
    """Each part is read from the records when a page first asks for it."""

    def __init__(self, store: Store, patient_id: str) -> None:
        self._store, self._patient_id = store, patient_id

    @cached_property
    def played(self) -> list[Session]:
        return self._store.sessions.of(self._patient_id)

    @cached_property
    def sessions(self) -> list[Session]:
        """Those that count. Once the patient has played, a trial run of the simulated arm does not."""
        return [session for session in self.played if not session.simulated] or self.played

    @cached_property
    def _counted(self) -> set[str]:
        return {session.id for session in self.sessions}

    @cached_property
    def notes(self) -> list[Note]:
        return self._store.notes.of(self._patient_id)

    @property
    def simulated(self) -> bool:
        return any(session.simulated for session in self.sessions)

    @property
    def dose_s(self) -> float:
        return sum(session.missing_side_s for session in self.sessions)

    @property
    def play_s(self) -> float:
        return sum(session.active_s for session in self.sessions)

    @property
    def missed(self) -> int:
        return sum(note.kind == "missed" for note in self.notes)

    @property
    def mean_change(self) -> float | None:
        """Of phantom pain, from before a session to after it."""
        changes = [change for change in map(_change, self.sessions) if change is not None]
        return fmean(changes) if changes else None

    def before(self, question: Question) -> list[Point]:
        return self._over_time(lambda session: session.before.get(question))

    def _over_time(self, value_of: Callable[[Session], float | None]) -> list[Point]:
        return known((session.started.timestamp(), value_of(session)) for session in self.sessions)

    @property
    def flags(self) -> list[Tick]:
        return [(_noon_s(note), _FLAGS[note.kind]) for note in self.notes if note.kind in _FLAGS]

    def pain_chart(self, question: Question, title: str) -> Chart:
        follow_ups = known((_noon_s(note), getattr(note, question)) for note in self.notes)
        series = [
            Series("Before a session", self.before(question)),
            Series("After it", self._over_time(lambda session: session.after.get(question))),
            Series("Follow-up", follow_ups, joined=False),
        ]
        return chart(title, series, top=WORST_PAIN, flags=self.flags)

    def answer_chart(self, question: Question, title: str, top: float) -> Chart:
        return chart(title, [Series(title, self.before(question))], top=top)

    @property
    def dose_chart(self) -> Chart:
        """Pain before a session is set against the dose up to its start, and pain after it to its end."""
        doses = list(accumulate((session.missing_side_s / 60 for session in self.sessions), initial=0.0))
        before = [session.before.get("phantom_pain") for session in self.sessions]
        after = [session.after.get("phantom_pain") for session in self.sessions]
        series = [
            Series("Before a session", known(zip(doses[:-1], before, strict=True)), joined=False),
            Series("After it", known(zip(doses[1:], after, strict=True)), joined=False),
        ]
        return chart("Phantom pain against dose", series, top=WORST_PAIN, x_label="Total dose, minutes")

    @property
    def session_dose_chart(self) -> Chart:
        doses = self._over_time(lambda session: session.missing_side_s / 60)
        return chart("Dose", [Series("Dose", doses, joined=False)])

    @cached_property
    def tests(self) -> list[Test]:
        """A level is compared only with itself, since a copy may have other settings."""
        runs: dict[str, list[DatedResult]] = {}
        for dated in self._store.progress.results(self._patient_id, TESTS):
            if dated.session in self._counted and dated.result.ending == "finished" and dated.result.trials:
                label = label_of(dated.result.level, dated.result.title)
                runs.setdefault(label, []).append(dated)
        tests = [Test(label, each) for label, each in runs.items()]
        return sorted(tests, key=lambda test: test.runs[-1].started, reverse=True)

    def test_chart(self, figure: str, top: float | None = None) -> Chart:
        series = [
            Series(
                test.label,
                known((run.started.timestamp(), run.result.figures.get(figure)) for run in test.runs),
            )
            for test in self.tests[:_MOST_TESTS_CHARTED]
        ]
        return chart(FIGURES[figure][0], series, top=top)

    @cached_property
    def ranges(self) -> list[HandRange]:
        records = self._store.ranges.of(self._patient_id)
        hands = sorted({record.hand for record in records})
        return [HandRange(hand, [record for record in records if record.hand == hand]) for hand in hands]

    @cached_property
    def quality_chart(self) -> Chart:
        """Each kind of reference has a scale of its own, so each has its own line."""
        points = [
            point
            for point in self._store.progress.quality(self._patient_id)
            if point.session in self._counted
        ]
        series = [
            Series(
                f"Against {name}",
                [(point.started.timestamp(), point.mean) for point in points if point.reference == kind],
            )
            for kind, name in REFERENCE_NAMES.items()
        ]
        return chart("Mean movement quality in each session", series, top=100)
