"""`mirrorhand monitor`."""

from typing import Annotated

from typer import Argument, Option

from game.cli.options import JsonOption

_WHERE_HELP = "The port to listen on. For another computer's stream, name it too: 9000@192.168.1.20."


def command(
    where: Annotated[str, Argument(metavar="PORT", help=_WHERE_HELP)] = "9000",
    seconds: Annotated[float | None, Option("--seconds", min=0, help="End after this long.")] = None,
    every: Annotated[bool, Option("--all", help="Also list the single-value addresses.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Show the OSC that arrives on a port, with its rate and loss, until Ctrl-C."""
    from game.cli.monitor_view import watch

    watch(where, seconds, every, as_json)
