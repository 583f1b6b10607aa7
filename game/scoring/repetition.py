"""Scores a repetition in the game, against the best reference that was measured the same way."""

from collections.abc import Iterable, Mapping, Sequence

from game.scoring.judging import judge
from game.scoring.quality import Quality, ReferenceKind
from game.scoring.reference import Reference, build_reference
from game.scoring.smooth_model import judge_by_model
from game.scoring.trial import Trial

References = Mapping[str, Sequence[Reference]]
"""Each task's references, the preferred first."""


def prepare_references(
    baseline: Iterable[Trial] = (), intact: Iterable[Trial] = (), clinic: Iterable[Trial] = ()
) -> References:
    """Build every reference that the trials are enough for. It takes about a millisecond a trial."""
    sources: dict[ReferenceKind, Iterable[Trial]] = {"baseline": baseline, "intact": intact, "clinic": clinic}
    references: dict[str, list[Reference]] = {}
    for kind, trials in sources.items():
        for group in comparable_groups(trials):
            if reference := build_reference(group, kind):
                references.setdefault(group[0].task, []).append(reference)
    return references


def judge_repetition(trial: Trial, references: References) -> Quality:
    """Score a repetition in a millisecond or two. A poor signal gives a `Quality` with no score."""
    for reference in references.get(trial.task, ()):
        if reference.measured.is_like(trial.measured):
            return judge(trial, reference)
    return judge_by_model(trial)


def comparable_groups(trials: Iterable[Trial]) -> list[list[Trial]]:
    """Gather the trials of each task that were measured the same way, keeping their order."""
    by_task: dict[str, list[list[Trial]]] = {}
    for trial in trials:
        groups = by_task.setdefault(trial.task, [])
        group = next((group for group in groups if group[0].measured.is_like(trial.measured)), None)
        if group is None:
            groups.append([trial])
        else:
            group.append(trial)
    return [group for groups in by_task.values() for group in groups]
