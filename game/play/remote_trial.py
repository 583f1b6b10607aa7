"""A trial that another program runs, and has scored here."""

from game.activity import Tick
from game.exercises.repetition_log import RepetitionLog
from intent.hand.movements import parts_of
from intent.hand.spellings import movement_named
from intent.messages import Event, Prompt

LONGEST_TRIAL_S = 120.0


class RemoteTrial:
    def __init__(self, name: str, number: int, now_s: float) -> None:
        """`name` is a movement, or any name of the other program's own."""
        movement = movement_named(name)
        self.prompt = Prompt(dict.fromkeys(parts_of(movement), 1.0)) if movement else Prompt()
        self._name, self._number = name, number
        self._log = RepetitionLog(now_s)

    def follow(self, tick: Tick) -> bool:
        """Take in a tick, and say whether the trial may go on."""
        self._log.watch(tick.statuses)
        for intent in tick.intents:
            self._log.add(intent, judged=True)
        return tick.now_s - self._log.start_s <= LONGEST_TRIAL_S

    def ended(self, completed: bool, now_s: float) -> list[Event]:
        """Return its repetition, and its score unless the signal was too poor for one."""
        from game.scoring.repetition import judge_repetition

        events = [Event("repetition", now_s, self._name, self._number, float(completed))]
        whole, _ = self._log.trials(self._name, self._number)
        score = judge_repetition(whole, {}).score
        return events if score is None else [*events, Event("score", now_s, "quality", self._number, score)]
