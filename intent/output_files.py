"""Writing a file so that a failed run leaves the old one as it was."""

import os
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from intent.errors import UserError

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def check_writable(path: Path) -> None:
    if path.is_dir():
        raise UserError(f"{path} is a folder. Name a file to write.")
    if not path.parent.is_dir():
        raise UserError(f"The folder {path.parent} does not exist, so {path.name} cannot be written there.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same name, which takes `path`'s place only if the block succeeds."""
    check_writable(path)
    if path.exists() and not path.is_file():
        yield path  # A pipe or a device such as /dev/null must be written to, not swapped for a file.
        return
    target = path.resolve()
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".writing-") as folder:
        scratch = Path(folder) / path.name
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())
        if target.exists():
            scratch.chmod(target.stat().st_mode)
        scratch.replace(target)


def save_figure(figure: "Figure", path: Path, dpi: int = 110) -> None:
    with replacing(path) as scratch, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # A name in a script that the font lacks.
        figure.savefig(scratch, dpi=dpi)
