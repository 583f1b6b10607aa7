"""`mirrorhand console`"""

from typing import Annotated

from typer import Option


def command(
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="By default, any free one.")] = 0,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Open the therapist's console, from which everything else can be done."""
    from game.console.server import serve

    serve(port, open_browser=not no_browser)
