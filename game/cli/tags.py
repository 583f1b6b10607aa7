"""`mirrorhand tags`"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from game.cli import options as shared
from intent.errors import UserError

command = Typer(
    help="Print forearm stickers, calibrate a camera, or list the tags in pictures.", no_args_is_help=True
)


@command.command()
def sheet(
    output: shared.OutputOption = Path("stickers.pdf"),
    paper: Annotated[Literal["a4", "letter"], Option("--paper", case_sensitive=False)] = "a4",
) -> None:
    """Write the stickers, at true size and with instructions, as a PDF."""
    from game.cli.printing import say
    from intent.tags.sheet import write_sheet

    if output.suffix.lower() != ".pdf":
        raise UserError(f"The sheet is a PDF, so {output.name} must end in .pdf.")
    write_sheet(output, paper)
    say(f"Wrote {output}. Print it at 100%, and check its ruler.")


@command.command()
def camera(
    where: Annotated[
        str, Argument(metavar="PATH", help="A folder of photos, a video, or a camera's number.")
    ] = "0",
    output: shared.OutputOption = Path("camera.json"),
) -> None:
    """Calibrate a camera from a chessboard or a ChArUco board of any size."""
    from contextlib import closing

    from game.cli.printing import progress_bar, say
    from intent.sources.video import frames_of, open_video
    from intent.tags.lens import save_lens
    from intent.tags.lens_calibration import ENOUGH_VIEWS, LensCalibration

    shared.refuse_to_overwrite(output, [f"tags:{where}"], [])
    with closing(open_video(where)) as source:
        calibration = LensCalibration(source.name, source.live)
        if source.live:
            from game.board_window import gather_views

            gather_views(source, calibration)
        else:
            with progress_bar("Finding the board") as progress:
                for frame in frames_of(source):
                    calibration.push(frame)
                    progress(source.progress)
    result = calibration.result()
    save_lens(result.lens, output)
    say(
        f"From {result.views} views at {result.lens.width}×{result.lens.height}: focal length "
        f"{result.lens.matrix[0][0]:.1f} px ± {result.focal_doubt:.1%}, error {result.error_px:.2f} px. "
        f"Saved {output}."
    )
    if result.views < ENOUGH_VIEWS // 2:
        say(f"About {ENOUGH_VIEWS} views, tilted different ways, would be more exact.")


@command.command()
def find(
    where: Annotated[str, Argument(metavar="PATH", help="A photo, a folder of photos or a video.")],
    output: shared.OutputOption,
) -> None:
    """List the tag36h11 tags in each picture, with their corners, as CSV."""
    from contextlib import closing

    import numpy as np

    from game.cli.printing import progress_bar, say
    from intent.sources.video import frames_of, open_video
    from intent.tables.writing import table_writer
    from intent.tags.finder import grey_of, survey

    if where.isdecimal():
        raise UserError(f"`tags find` reads photos and videos. For a folder called {where}, write ./{where}.")
    shared.refuse_to_overwrite(output, [f"tags:{where}"], [])
    corner_names = [f"{axis}{corner}" for corner in range(4) for axis in "xy"]
    count = 0
    with (
        closing(open_video(where)) as source,
        table_writer(output) as write,
        progress_bar("Finding") as progress,
    ):
        for number, frame in enumerate(frames_of(source)):
            tags = survey(grey_of(frame.image), thorough=frame.file is not None)
            place = (
                {"frame": [number] * len(tags)} if frame.file is None else {"file": [frame.file] * len(tags)}
            )
            corners = np.reshape([tag.corners for tag in tags], (-1, 8)).round(3)
            write(
                {**place, "id": [tag.id for tag in tags], **dict(zip(corner_names, corners.T, strict=True))}
            )
            count += len(tags)
            progress(source.progress)
    if count:
        say(f"Wrote {count:,} tags to {output}.")
    else:
        say(f"No tags of the tag36h11 family were found, so {output} is empty. Other families are not read.")
