"""Scores one trial against one task's reference."""

from itertools import compress

import numpy as np

from game.scoring import sentences
from game.scoring.body_parts import part_to_mention
from game.scoring.cleaning import too_sparse
from game.scoring.concerns import CONCERNS, IN_TOTAL_AND_ASPECT, weigh
from game.scoring.features import Feature, amounts, features_of
from game.scoring.quality import ASPECTS, TYPICAL_SCORE, Quality, ReferenceKind
from game.scoring.reference import Reference, shows_enough
from game.scoring.trial import Trial

_BYSTANDER_SHARE = 0.25
"""A joint that usually moves less than this share of the widest is asked to keep still, not to move less."""


def judge(trial: Trial, reference: Reference) -> Quality:
    """Score a trial. The result depends on nothing but the trial and the reference."""
    if too_sparse(trial.time_s):
        return unscored(trial, reference.kind, sentences.TOO_SPARSE)
    values, noisy = reference.trusted(features_of(trial))
    seen = np.isfinite(values[Feature.RANGE])
    poor = list(compress(reference.joints, ~seen & ~noisy)), list(compress(reference.joints, noisy))
    if not shows_enough(seen, reference.share):
        return unscored(trial, reference.kind, sentences.poor_signal(*poor))

    clusters = reference.clusters_for(trial.person, values)
    (centre,), (deviations,) = clusters.nearest(values[None], reference.weights)
    penalties, parts = weigh(deviations, reference.weights)
    score, *sub_scores = reference.scale_for(seen).scores(penalties).tolist()
    known = np.isfinite(deviations[[concern.feature for concern in CONCERNS]])
    judged = (reference.weights * known).any(axis=1) @ IN_TOTAL_AND_ASPECT[:, 1:]

    worst = int(penalties.argmax())
    concern, place = CONCERNS[worst], int(parts[worst].argmax())
    joint, where = reference.joints[place], (concern.feature, place)
    signal_note = "" if seen.all() else f"Left out: {sentences.faults(*poor)}."
    words = [
        sentences.verdict(score, reference.kind),
        sentences.difference(joint, concern.feature, amounts(values)[where], amounts(centre)[where]),
        signal_note,
        sentences.VIRTUAL if trial.measured.virtual else "",
    ]
    strayed = concern.hint == "smaller" and reference.share[place] < _BYSTANDER_SHARE
    return Quality(
        score=score,
        sentence=" ".join(filter(None, words)),
        hint="good" if score >= TYPICAL_SCORE else "keep_still" if strayed else concern.hint,
        reference=reference.kind,
        virtual=trial.measured.virtual,
        sub_scores=dict(compress(zip(ASPECTS, sub_scores, strict=True), judged)),
        body_part=part_to_mention(place, reference.joints, reference.share),
        joint=joint,
        feature=sentences.FEATURE_NAMES[concern.feature],
        signal_note=signal_note,
    )


def unscored(trial: Trial, kind: ReferenceKind, sentence: str) -> Quality:
    return Quality(None, sentence, "signal", kind, trial.measured.virtual, signal_note=sentence)
