"""The questions asked before and after a session, and at each rest."""

from collections.abc import Callable, Generator
from typing import Literal, TypeVar

from game.activity import Activity
from game.scene import Panel
from game.session.card import Card
from game.session.programme import SHORTEST_LENGTH
from game.session.records import Moment, Question
from game.words import text

Result = TypeVar("Result")
Script = Generator[Activity, None, Result]
"""Yields each screen in turn, and is resumed when that screen has finished."""

Concern = Literal["pain", "unwell"]
TOP_OF_SCALE = 10
PAINS: tuple[Question, ...] = ("phantom_pain", "stump_pain")
FEELINGS: tuple[Question, ...] = ("dizzy", "distressed", "frozen")
TIMES: tuple[Question, ...] = (
    "time_none",
    "time_mild",
    "time_moderate",
    "time_strong",
    "time_severe",
    "time_worst",
)
"""Each one's place here is its weight."""


class Interview:
    def __init__(
        self, card_for: Callable[[Panel], Card], on_answer: Callable[[Moment, Question, float], None]
    ) -> None:
        self._card_for, self._on_answer = card_for, on_answer
        self.first: dict[Question, int] = {}
        self.latest: dict[Question, int] = {}
        """Only what was answered in the last check."""
        self._last_known: dict[Question, int] = {}

    def _ask(self, panel: Panel) -> Script[int | None]:
        card = self._card_for(panel)
        yield card
        return card.chosen

    def _keep(self, moment: Moment, question: Question, value: int) -> None:
        self.first.setdefault(question, value)
        self.latest[question] = self._last_known[question] = value
        self._on_answer(moment, question, value)

    def _rate(self, moment: Moment, question: Question, marked: int) -> Script[int | None]:
        options = tuple(map(str, range(TOP_OF_SCALE + 1)))
        ends = (text(f"ask.{question}.low"), text(f"ask.{question}.high"))
        rating = yield from self._ask(Panel(text(f"ask.{question}.title"), (), options, marked, ends))
        if rating is not None:
            self._keep(moment, question, rating)
        return rating

    def check(self, moment: Moment) -> Script[None]:
        """Ask the short check: two ratings, then one list to tick."""
        self.latest = {}
        for question in PAINS:
            yield from self._rate(moment, question, self._last_known.get(question, 0))
        felt: set[Question] = set()
        chosen: int | None = -1
        while chosen:
            ticked = (
                text("ask.ticked" if each in felt else "ask.unticked", what=text(f"ask.{each}"))
                for each in FEELINGS
            )
            options = (text("ask.that_is_all" if felt else "ask.none_of_these"), *ticked)
            chosen = yield from self._ask(Panel(text("ask.feelings"), options=options))
            if chosen:
                felt ^= {FEELINGS[chosen - 1]}
        for question in FEELINGS:
            if chosen == 0 or question in felt:
                self._keep(moment, question, int(question in felt))

    def concern(self, pain_rise: int) -> Concern | None:
        """Return what in the last check should pause the session."""
        if any(self.latest[pain] - self.first[pain] >= pain_rise for pain in PAINS if pain in self.latest):
            return "pain"
        return "unwell" if self.latest.get("dizzy") or self.latest.get("distressed") else None

    def felt_length(self, moment: Moment, length: float) -> Script[float]:
        """Ask about telescoping, and return the length to draw the forearm at."""
        per_step = (1 - SHORTEST_LENGTH) / TOP_OF_SCALE
        rating = yield from self._rate(moment, "telescoping", round((length - SHORTEST_LENGTH) / per_step))
        return length if rating is None else 1 - (TOP_OF_SCALE - rating) * per_step

    def time_in_pain(self, moment: Moment) -> Script[None]:
        """Share out ten tenths of the time among the levels of pain, until none are left."""
        tenths: dict[Question, int] = {}
        for question in TIMES[:-1]:
            left = TOP_OF_SCALE - sum(tenths.values())
            if left:
                ends = (
                    text("ask.time.low"),
                    text("ask.time.all" if left == TOP_OF_SCALE else "ask.time.rest"),
                )
                options = tuple(map(str, range(left + 1)))
                title = text(f"ask.{question}")
                share = yield from self._ask(Panel(title, (text("ask.time.line"),), options, 0, ends))
                if share is None:
                    return
                tenths[question] = share
        if not any(tenths.values()):
            # Pressing straight through must not put "the worst pain, all of the time" on record.
            options = (text("ask.time.leave"), text("ask.time.yes"))
            if (yield from self._ask(Panel(text("ask.time.always_worst"), options=options))) != 1:
                return
        tenths[TIMES[-1]] = TOP_OF_SCALE - sum(tenths.values())
        shares = [tenths.get(question, 0) / TOP_OF_SCALE for question in TIMES]
        for question, time in zip(TIMES, shares, strict=True):
            self._on_answer(moment, question, time)
        self._on_answer(moment, "weighted_pain", sum(weight * time for weight, time in enumerate(shares)))
