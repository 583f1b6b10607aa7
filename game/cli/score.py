"""`mirrorhand score`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from game.cli.options import OutputOption

TRIALS_HELP = (
    "Joint angles: our CSV, OpenSim MOT or STO, C3D, Vicon CSV, or a folder of PERSON/TASK/TRIAL files."
)
_MOST_REMARKS = 5


def command(
    trials: Annotated[Path, Argument(metavar="TRIALS", help=TRIALS_HELP)],
    reference: Annotated[
        Path,
        Option(metavar="TRIALS", help="Sound trials: three or more people, or the same person's baseline."),
    ],
    output: OutputOption,
    task: Annotated[
        str | None, Option(metavar="NAME", help="The task, where TRIALS does not name it.")
    ] = None,
    plot: Annotated[
        Path | None, Option(metavar="PNG", help="Also draw the clusters, with the trials among them.")
    ] = None,
) -> None:
    """Score each movement against reference clusters."""
    from collections import Counter
    from dataclasses import replace

    from game.cli.printing import progress_bar, say
    from game.scoring.quality import ASPECTS, UNUSUAL_SCORE
    from game.scoring.result_files import check_outputs
    from game.scoring.study import score_trials
    from game.scoring.trial_files import read_trials, spelt_as
    from game.scoring.trial_table import UNNAMED_TASK
    from intent.output_files import save_figure
    from intent.tables.writing import write_table

    check_outputs(output, plot, inputs=[trials, reference])
    scored = read_trials(trials)
    if task:
        scored = [replace(trial, task=task) if trial.task == UNNAMED_TASK else trial for trial in scored]
    sound = spelt_as(read_trials(reference), scored)
    with progress_bar("Scoring") as progress:
        qualities = score_trials(scored, sound, progress)
    nothing = float("nan")
    write_table(
        output,
        {name: [getattr(trial, name) for trial in scored] for name in ("person", "task", "trial")}
        | {"score": [nothing if each.score is None else each.score for each in qualities]}
        | {aspect: [each.sub_scores.get(aspect, nothing) for each in qualities] for aspect in ASPECTS}
        | {name: [getattr(each, name) for each in qualities] for name in ("joint", "feature", "sentence")},
    )
    scores = [each.score for each in qualities if each.score is not None]
    unusual = sum(score < UNUSUAL_SCORE for score in scores)
    say(
        f"Scored {len(scores)} of {len(scored)} trials into {output}. "
        f"Unusual: {unusual}. Chance alone would give about {len(scores) * UNUSUAL_SCORE / 100:.0f}."
    )
    remarks = Counter(each.signal_note for each in qualities if each.signal_note)
    for remark, count in remarks.most_common(_MOST_REMARKS):
        say(f"  {count} × {remark}")
    if plot:
        from game.scoring.pictures import cluster_figure

        save_figure(cluster_figure(scored, sound), plot)
        say(f"The clusters are in {plot}.")
