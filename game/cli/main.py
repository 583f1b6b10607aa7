"""The `mirrorhand` command."""

import importlib
import os
import sys

from intent.errors import UserError

COMMANDS = (
    "console", "demo", "calibrate", "decode", "evaluate", "synergies", "play", "session", "record", "range",
    "monitor", "stream", "score", "compare", "levels", "tags", "models", "doctor",
)  # fmt: skip
"""Each is a module here whose `command` is a function, or a `typer.Typer` of subcommands."""

_INTERRUPTED = 130


def _about() -> None:
    """A virtual hand for phantom-limb exercises. Research and education software, not a medical device.

    With no command, it opens the therapist's console.
    """


def _run(words: list[str]) -> None:
    import typer  # Here, so that a Ctrl-C while it loads is as clean as a later one.

    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_about)
    for name in words[:1] if words[0] in COMMANDS else COMMANDS:
        command = importlib.import_module(f"game.cli.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    app(words, prog_name="mirrorhand")


def main() -> None:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    # The matrices here are small: more threads only spin, and take the core that drawing needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    words = sys.argv[1:] or ["console"]
    if words[0].casefold().endswith(".mirrorhand"):  # A programme file, dropped on the launcher.
        words.insert(0, "session")
    try:
        _run(words)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except UserError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename or 'mirrorhand'}: {error.strerror or error}.")
