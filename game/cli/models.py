"""`mirrorhand models`"""

from pathlib import Path
from typing import Annotated

from typer import Option


def command(
    folder: Annotated[
        Path | None,
        Option(
            "--from",
            metavar="FOLDER",
            help="Use the MediaPipe 0.10.21 wheel, or its networks, in this folder.",
        ),
    ] = None,
) -> None:
    """Get the pretrained hand networks. The camera does this by itself on first use."""
    from game.cli.printing import progress_bar, say
    from game.places import networks_folder, shipped
    from intent.camera.installing import install
    from intent.camera.networks import installed

    cache = networks_folder()
    if folder or not installed(cache):
        with progress_bar("Getting the hand networks") as progress:
            install(cache, shipped("assets"), folder, progress)
    say(f"The hand networks are ready in {cache}.")
