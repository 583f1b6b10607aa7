"""Where the shipped files and the user's data are."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def shipped(folder: str) -> Path:
    """Return the `assets` or `levels` folder: the checkout's if this is one, else the wheel's."""
    checkout = _PACKAGE.parent
    return checkout / folder if (checkout / "pyproject.toml").is_file() else _PACKAGE / folder


def data_folder() -> Path:
    """Return the folder of records and caches, made private to its user. `MIRRORHAND_HOME` moves it."""
    import platformdirs

    folder = Path(os.environ.get("MIRRORHAND_HOME") or platformdirs.user_data_dir("mirrorhand", False))
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def networks_folder() -> Path:
    """Return the folder where the pretrained hand networks are kept."""
    return data_folder() / "networks"
