"""`mirrorhand levels`."""

import sys
from typing import Annotated

from typer import Argument, Option

from game.cli.options import JsonOption


def command(
    files: Annotated[list[str] | None, Argument(metavar="[FILE]...", help="Level files or names.")] = None,
    as_json: JsonOption = False,
    as_toml: Annotated[bool, Option("--toml", help="Print one level in full, to copy and edit.")] = False,
) -> None:
    """List the built-in levels, or check level files."""
    from game.cli.printing import print_json
    from game.exercises.level import Level, builtin_levels, level_to_toml, load_level
    from intent.errors import UserError

    if as_toml and (as_json or len(files or ()) != 1):
        raise UserError("--toml prints one level, without --json. Try: mirrorhand levels match --toml")
    levels: list[Level] = []
    problems = []
    for file in files or ():
        try:
            levels.append(load_level(file))
        except UserError as error:
            problems.append(str(error))
    if problems:
        raise UserError("\n".join(problems))
    levels = levels or builtin_levels()
    if as_toml:
        sys.stdout.buffer.write(
            level_to_toml(levels[0]).encode()
        )  # TOML is UTF-8, whatever the console uses.
    elif as_json:
        print_json({"levels": [level.model_dump() for level in levels]})
    else:
        width = max(len("Name"), *(len(level.name) for level in levels))
        print(f"{'Name':{width}}  Stage  {'Exercise':11} Title")
        for level in levels:
            track = " (above the elbow)" if level.track == "above_elbow" else ""
            print(f"{level.name:{width}}  {level.stage:<5}  {level.exercise:11} {level.title}{track}")
