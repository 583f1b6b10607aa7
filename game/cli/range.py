"""`mirrorhand range`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from game.cli import options as shared
from intent.errors import UserError

if TYPE_CHECKING:
    from game.range_of_motion.result import RangeOfMotion
    from intent.engine.link import Setup


def command(
    source: Annotated[str, Argument(metavar="INPUT", help="camera:0, camera:clip.mp4 or camera:photos/.")],
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="CSV",
            help="The table; its plot goes beside it. Default: range-DATE.csv.",
        ),
    ] = None,
    method: shared.MethodOption = None,
    side: shared.SideOption = "right",
    as_json: shared.JsonOption = False,
) -> None:
    """Measure the intact hand's range of motion: guided on a webcam, or from a video or photos."""
    from game.cli.printing import print_json, progress_bar, say
    from game.range_of_motion.recordings import measure_recording
    from game.range_of_motion.report import save_plot, summary, write_csv
    from intent.engine.inputs import kind_and_place
    from intent.engine.link import Setup
    from intent.engine.offline import is_recording

    if kind_and_place(source)[0] != "camera":
        raise UserError(
            "Range of motion is measured by a camera. Use camera:0, camera:clip.mp4 or camera:photos/."
        )
    table, plot = _files(output, source)
    setup = Setup((source,), options=shared.input_options(method=method, side=side))
    if is_recording(source):
        with progress_bar("Measuring") as progress:
            result = measure_recording(setup, progress)
    else:
        result = _guided(setup)
    if not result.least_deg:
        raise UserError(
            f"No hand was seen well enough to measure in {source}. Film it whole, and in good light."
        )
    write_csv(result, table)
    save_plot(result, plot)
    if as_json:
        print_json(result.as_json())
    else:
        print("\n".join(summary(result)))
    say(f"Saved {table} and {plot}.")


def _files(output: Path | None, source: str) -> tuple[Path, Path]:
    """Return where the table and the plot go. Neither may replace a picture that is being read."""
    from datetime import datetime

    output = output or Path(f"range-{datetime.now():%Y-%m-%d-%H%M%S}.csv")
    shared.refuse_to_overwrite(output, [source])
    table, plot = (
        output.with_suffix(".csv") if output.suffix.lower() == ".png" else output,
        output.with_suffix(".png"),
    )
    shared.refuse_to_overwrite(plot, [source])
    if plot.exists() and plot.resolve().parent == Path(source.partition(":")[2]).expanduser().resolve():
        raise UserError(f"The plot would replace {plot}, which is among the photos. Choose another name.")
    return table, plot


def _guided(setup: "Setup") -> "RangeOfMotion":
    from game.play.stage import open_stage
    from game.range_of_motion.guided import GuidedRange
    from game.scene import Appearance
    from intent.camera.methods import method_named

    measurement = GuidedRange(Appearance(setup.options.side), method_named(setup.options.method))
    with open_stage(setup) as stage:
        stage.run(measurement)
    if measurement.result is None:
        raise UserError("Nothing was measured, so nothing was saved.")
    return measurement.result
