"""`mirrorhand compare`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from game.cli.options import OutputOption


def command(
    controls: Annotated[
        Path, Argument(metavar="TRIALS", help="The controls, in any form that `score` reads.")
    ],
    others: Annotated[Path, Argument(metavar="TRIALS", help="The group to set beside them.")],
    output: OutputOption,
    method: Annotated[
        Literal["permutation", "paper"],
        Option(
            case_sensitive=False, help="A permutation test over people, or the published clustering rule."
        ),
    ] = "permutation",
    plot: Annotated[
        Path | None, Option(metavar="PNG", help="The heat map. By default it goes beside the output.")
    ] = None,
) -> None:
    """Find the tasks and joints in which two groups differ."""
    from collections import Counter
    from dataclasses import fields

    from game.cli.printing import progress_bar, say
    from game.scoring.comparison import ALPHA, Cell, compare_groups
    from game.scoring.heat_map import heat_map
    from game.scoring.result_files import check_outputs
    from game.scoring.trial_files import read_trials, spelt_as
    from intent.output_files import save_figure
    from intent.tables.writing import write_table

    check_outputs(output, plot, inputs=[controls, others])
    first = read_trials(controls)
    second = spelt_as(read_trials(others), first)
    with progress_bar("Comparing") as progress:
        cells = compare_groups(first, second, method, progress)
    write_table(output, {field.name: [getattr(cell, field.name) for cell in cells] for field in fields(Cell)})
    tested = sum(not cell.note for cell in cells)
    say(f"Flagged {sum(cell.flagged for cell in cells)} of {tested} task-and-joint cells in {output}.")
    if method != "paper":
        firm = sum(cell.adjusted_p_value < ALPHA for cell in cells)
        say(f"Chance alone would flag about {ALPHA * tested:.0f}. After adjusting for that, {firm} remain.")
        if both := {trial.person for trial in first} & {trial.person for trial in second}:
            say(f"  {len(both)} names are in both groups, and were tested as the same people measured twice.")
    for note, count in Counter(cell.note for cell in cells if cell.note).items():
        say(f"  {count} not tested: {note}.")
    if plot or output.is_file():
        plot = plot or output.with_name(f"{output.stem}-heat-map.png")
        save_figure(heat_map(cells, method), plot)
        say(f"The heat map is in {plot}.")
