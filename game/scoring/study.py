"""Scores a file of trials against a file of reference trials."""

from collections.abc import Callable, Sequence

from game.scoring.judging import judge, unscored
from game.scoring.quality import Quality
from game.scoring.reference import FEWEST_PEOPLE, FEWEST_TRIALS, Reference, build_reference
from game.scoring.sentences import listed
from game.scoring.trial import Measurement, Trial
from intent.errors import UserError


def score_trials(
    trials: Sequence[Trial], reference: Sequence[Trial], progress: Callable[[float], None] = lambda _: None
) -> list[Quality]:
    """Score each trial against the reference group or, if that is too small, its person's own trials there.

    A trial with no such reference gets the reason in place of a score. If none has one, that is an error.
    """
    joints = [{joint for trial in group for joint in trial.joints} for group in (trials, reference)]
    if not joints[0] & joints[1]:
        raise UserError(
            f"The trials and the reference have no joint in common: {listed(trials[0].joints)} against "
            f"{listed(reference[0].joints)}. Name the columns alike."
        )
    finder = ReferenceFinder(reference)
    qualities, refusals = [], []
    for trial in trials:
        found = finder.find(trial)
        if isinstance(found, str):
            refusals.append(found)
            qualities.append(unscored(trial, "clinic", f"Not scored: {found}"))
        else:
            qualities.append(judge(trial, found))
        progress(len(qualities) / len(trials))
    if len(refusals) == len(trials):
        raise UserError(f"Nothing could be scored: {refusals[0]}")
    return qualities


class ReferenceFinder:
    """Builds each reference when a trial first needs it."""

    def __init__(self, trials: Sequence[Trial]) -> None:
        self._by_task: dict[str, list[Trial]] = {}
        for trial in trials:
            self._by_task.setdefault(trial.task, []).append(trial)
        self._built: dict[tuple[bool, tuple[Trial, ...]], Reference | None] = {}
        self._found: dict[tuple[str, str, Measurement], Reference | str] = {}

    def find(self, trial: Trial) -> Reference | str:
        """Return the trial's reference, or why it has none."""
        key = (trial.person, trial.task, trial.measured)
        if key not in self._found:
            self._found[key] = self._search(trial)
        return self._found[key]

    def _search(self, trial: Trial) -> Reference | str:
        if trial.task not in self._by_task:
            return f"the reference has no task called {trial.task}. It has {listed(sorted(self._by_task))}."
        alike = [other for other in self._by_task[trial.task] if may_be_alike(trial, other)]
        if not alike:
            return (
                f"the reference for {trial.task} was measured through another input, rate or filter. "
                "Record it in the same way as the trials."
            )
        own = [other for other in alike if other.person == trial.person]
        return (
            self._build(alike, group=True)
            or self._build(own, group=False)
            or f"the reference has too few people for {trial.task}. It needs {FEWEST_TRIALS} trials with a "
            f"good signal and movement, from {FEWEST_PEOPLE} or more people or from {trial.person} alone."
        )

    def _build(self, trials: list[Trial], group: bool) -> Reference | None:
        key = (group, tuple(trials))
        if key not in self._built:
            self._built[key] = build_reference(trials, "clinic" if group else "baseline")
        return self._built[key]


def may_be_alike(trial: Trial, other: Trial) -> bool:
    """A file that does not say how it was measured is taken on trust."""
    return not (trial.measured.kind and other.measured.kind) or trial.measured.is_like(other.measured)
