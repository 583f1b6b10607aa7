"""Checks made on a file before it is read."""

from pathlib import Path

from intent.errors import UserError

MOST_BYTES_READ_WHOLE = 1 << 30


def check_is_file(path: Path) -> None:
    if path.is_dir():
        raise UserError(f"{path} is a folder. Name a file in it.")
    if not path.is_file():
        raise UserError(f"There is no file called {path}. Check its name and folder.")
    if not path.stat().st_size:
        raise UserError(f"{path.name} is empty. Choose another file, or export it again.")


def check_fits_in_memory(path: Path) -> None:
    check_is_file(path)
    if path.stat().st_size > MOST_BYTES_READ_WHOLE:
        raise UserError(f"{path.name} is larger than 1 GB. Split it into smaller files.")
