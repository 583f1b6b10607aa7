"""The model file: a zip of `model.json` and one `.npy` for each array, read without pickle."""

import dataclasses
import io
import json
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

import numpy as np

from intent.calibration.signal_check import SignalCheck
from intent.errors import UserError
from intent.learning.model import Model, Section
from intent.output_files import replacing

FORMAT = "mirrorhand model"
VERSION = 1
MOST_BYTES = 256 * 2**20
"""Unpacked. A 64-channel model takes a few megabytes."""

_CONTENTS = "model.json"
DAMAGE = (ValueError, KeyError, TypeError, AttributeError, IndexError)
"""What using a section raises when its contents are not what its decoder wrote."""
_UNREADABLE = (*DAMAGE, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError)


def damaged(name: str) -> UserError:
    return UserError(
        f"{name} is damaged, or is not a mirrorhand model. Use another copy, or calibrate again."
    )


def model_to_bytes(model: Model) -> bytes:
    buffer = io.BytesIO()
    sections = {}
    with zipfile.ZipFile(buffer, "w") as archive:
        for kind, section in model.sections.items():
            sections[kind] = {
                "method": section.method,
                "labels": section.labels,
                "settings": dict(section.settings),
                "arrays": list(section.arrays),
                "check": dataclasses.asdict(section.check),
                "errors": dict(section.errors),
            }
            for name, array in section.arrays.items():
                with archive.open(zipfile.ZipInfo(f"{kind}/{name}.npy"), "w") as member:
                    np.save(member, array, allow_pickle=False)
        contents = {
            "format": FORMAT,
            "version": VERSION,
            "mapping": dict(model.mapping),
            "sections": sections,
        }
        archive.writestr(zipfile.ZipInfo(_CONTENTS), json.dumps(contents, indent=1))
    return buffer.getvalue()


def save_model(model: Model, path: Path) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(model_to_bytes(model))


def model_from_bytes(data: bytes, name: str) -> Model:
    return _read(io.BytesIO(data), name)


def load_model(path: Path) -> Model:
    if not path.is_file():
        raise UserError(f"There is no model at {path}. Make one with `mirrorhand calibrate`.")
    with path.open("rb") as file:
        return _read(file, path.name)


def load_models(paths: Iterable[Path]) -> Model:
    """Return one model with the sections of all; a later file wins."""
    model = Model()
    for path in paths:
        model = model.merged_with(load_model(path))
    return model


def _read(file: IO[bytes], name: str) -> Model:
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise UserError(f"{name} holds more than {MOST_BYTES >> 20} MB, which no model does.")
            contents = json.loads(archive.read(_CONTENTS))
            if contents["format"] != FORMAT:
                raise damaged(name)
            if contents["version"] > VERSION:
                raise UserError(f"{name} was made by a newer mirrorhand. Update this one to use it.")
            sections = {kind: _section(archive, kind, entry) for kind, entry in contents["sections"].items()}
            return Model(sections, {label: str(to) for label, to in contents["mapping"].items()}, name)
    except _UNREADABLE as error:
        raise damaged(name) from error


def _section(archive: zipfile.ZipFile, kind: str, entry: dict[str, Any]) -> Section:
    check = entry["check"]
    return Section(
        method=str(entry["method"]),
        labels=tuple(map(str, entry["labels"])),
        settings=dict(entry["settings"]),
        arrays={
            name: np.lib.format.read_array(io.BytesIO(archive.read(f"{kind}/{name}.npy")), allow_pickle=False)
            for name in dict.fromkeys(entry["arrays"])
        },
        check=SignalCheck(
            working=tuple(map(str, check["working"])),
            confused=tuple((str(first), str(second)) for first, second in check["confused"]),
            weak=tuple(map(str, check["weak"])),
            channels=dict(check["channels"]),
            accuracy=None if check["accuracy"] is None else float(check["accuracy"]),
        ),
        errors={label: float(error) for label, error in entry["errors"].items()},
    )
