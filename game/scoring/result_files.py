"""Where `score` and `compare` may write."""

from collections.abc import Sequence
from pathlib import Path

from intent.errors import UserError

PICTURE_SUFFIXES = (".png", ".svg", ".pdf")


def check_outputs(table: Path, picture: Path | None, inputs: Sequence[Path]) -> None:
    if picture and (picture.suffix.lower() not in PICTURE_SUFFIXES or picture.resolve() == table.resolve()):
        raise UserError(f"The picture cannot be saved as {picture.name}. Name a PNG, SVG or PDF of its own.")
    for source in inputs:
        if table.exists() and source.exists() and table.samefile(source):
            raise UserError(f"{table} holds the trials, and would be lost. Name another file to write.")
        if source.is_dir() and table.resolve().is_relative_to(source.resolve()):
            raise UserError(f"{table} would lie among the trials in {source}. Write it outside that folder.")
