"""How well `score` ranks sound movement above acted faults, scoring each person against the others."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from quality_recordings import SOUND, data_folder, load

from game.scoring.quality import UNUSUAL_SCORE
from game.scoring.study import score_trials
from game.scoring.trial import Trial
from intent.arrays import Floats

EQUAL_DURATION_S = 6.0
BASELINE_TRIALS = 6
RANDOM = np.random.default_rng(0)


def noisy(trial: Trial) -> Trial:
    noise = RANDOM.normal(size=trial.angles_deg.shape) * (trial.angles_deg != 0)  # Zeros mark dropouts.
    return replace(trial, angles_deg=trial.angles_deg + noise)


def halved(trial: Trial) -> Trial:
    return replace(trial, time_s=trial.time_s[::2], angles_deg=trial.angles_deg[::2])


def equally_long(trial: Trial) -> Trial:
    time_s = np.arange(0, EQUAL_DURATION_S, trial.time_s[1])
    at_s = time_s * trial.time_s[-1] / time_s[-1]
    angles = np.column_stack([np.interp(at_s, trial.time_s, joint) for joint in trial.angles_deg.T])
    return replace(trial, time_s=time_s, angles_deg=angles)


def scores_of(trials: list[Trial], reference: list[Trial]) -> Floats:
    return np.array([quality.score for quality in score_trials(trials, reference)], dtype=float)


def held_out_scores(conditions: dict[Trial, str], change: Callable[[Trial], Trial] = lambda t: t) -> Floats:
    changed = {change(trial): condition for trial, condition in conditions.items()}
    sound = [trial for trial, condition in changed.items() if condition in SOUND]
    return np.concatenate([
        scores_of([t for t in changed if t.person == person], [t for t in sound if t.person != person])
        for person in dict.fromkeys(trial.person for trial in changed)
    ])  # fmt: skip


def report(title: str, conditions: dict[Trial, str], scores: Floats, percentiles: bool = True) -> None:
    people, tasks, states = np.array([(t.person, t.task, state) for t, state in conditions.items()]).T
    scored, sound, everyone = ~np.isnan(scores), np.isin(states, SOUND), np.unique(people)
    print(f"  {title}", end="")
    if percentiles:
        unusual = np.mean(scores[scored & sound] < UNUSUAL_SCORE)
        print(
            f": {scored.mean():.1%} scored, mean {np.nanmean(scores):.1f}, {unusual:.1%} of sound unusual",
            end="",
        )
    print()
    for fault in np.unique(states[~sound]):
        areas = []
        for half in (everyone, everyone[::2], everyone[1::2]):
            among = [scored & np.isin(people, half) & (tasks == task) for task in np.unique(tasks)]
            leads = [
                np.subtract.outer(scores[rows & sound], scores[rows & (states == fault)]) for rows in among
            ]
            areas.append(np.mean([(np.sign(lead).mean() + 1) / 2 for lead in leads]))
        caught = f", {np.mean(scores[scored & (states == fault)] < UNUSUAL_SCORE):.0%} unusual" * percentiles
        print("    {}: AUC {:.3f} (tuning half {:.3f}, other half {:.3f})".format(fault, *areas) + caught)


def report_own_baselines(conditions: dict[Trial, str]) -> None:
    """Score the rest of each person's trials against their first few sound ones."""
    first: dict[tuple[str, str], list[Trial]] = {}
    for trial, condition in conditions.items():
        own = first.setdefault((trial.person, trial.task), [])
        if condition in SOUND and len(own) < BASELINE_TRIALS:
            own.append(trial)
    later = {t: state for t, state in conditions.items() if t not in first[t.person, t.task]}
    scores = [
        scores_of(
            [t for t in later if t.person == person],
            [t for (who, _), own in first.items() if who == person for t in own],
        )
        for person in dict.fromkeys(trial.person for trial in later)
    ]
    report(f"against the person's own first {BASELINE_TRIALS}", later, np.concatenate(scores))


if __name__ == "__main__":
    data = data_folder(__doc__)
    for name in ("uiprmd_vicon", "wmft_kinect", "ue_adl_normal", "glove_grasp_normal"):
        print(name)
        trials = load(data / name)
        report("as recorded", trials, held_out_scores(trials))
        if set(trials.values()) <= set(SOUND):
            continue
        report("duration alone", trials, -np.array([trial.time_s[-1] for trial in trials]), percentiles=False)
        report("1° of noise", trials, held_out_scores(trials, noisy))
        report("half the rate", trials, held_out_scores(trials, halved))
        if name == "wmft_kinect":
            report("durations made equal", trials, held_out_scores(trials, equally_long))
        else:
            report_own_baselines(trials)
