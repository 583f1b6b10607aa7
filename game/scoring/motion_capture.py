"""Joint angles from OpenSim's MOT and STO, from C3D and from Vicon's CSV. Each file is one trial."""

import re
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from game.scoring.trial_table import LARGEST_ANGLE_DEG, joint_name
from intent.arrays import Floats
from intent.errors import UserError
from intent.tables.cells import letters
from intent.tables.input_files import check_fits_in_memory
from intent.tables.reading import Table, read_section

_NOT_AN_ANGLE = re.compile(
    r"(^|_)t_?[xyz]$|trans[_ ]?[xyz123]$|translation|force|moment|torque|activation|fiber|/speed$|_u$",
    re.IGNORECASE,
)
_OTHER_RESULTS = re.compile(
    r"force|activation|control|speed|velocit|accel|marker|power|length|position", re.IGNORECASE
)
_VICON_TITLES = ("devices", "joints", "modeloutputs", "segments", "trajectories", "events")


class Recording(NamedTuple):
    time_s: Floats
    joints: tuple[str, ...]
    angles_deg: Floats


def read_opensim(table: Table) -> Recording:
    header = "\n".join(table.preamble)
    if header.startswith("PathFileType"):
        raise _only_markers(table.file)
    time = table.find("time")
    names = [name for name in table.names if name != time and not _NOT_AN_ANGLE.search(name)]
    title = re.split(r"[\n,;\t]", header)[0]
    # An analysis names what it holds in its title. Any other title may be a file's name, and says nothing.
    if time is None or not names or (not re.search(r"[_./\\=]", title) and _OTHER_RESULTS.search(title)):
        raise UserError(
            f"{table.file} holds forces or other results, not joint angles. "
            "Use the MOT file from OpenSim's Inverse Kinematics."
        )
    unit = re.search(r"inDegrees\s*=\s*(yes|no)|Angles are in (degrees|radians)", header, re.IGNORECASE)
    if unit is None:
        raise UserError(f"{table.file} does not give its unit. Add inDegrees=yes or no above endheader.")
    angles = np.column_stack([table.numbers(name) for name in names])
    in_degrees = (unit[1] or unit[2]).lower() in ("yes", "degrees")
    coordinates = [name.removesuffix("/value").rpartition("/")[2] for name in names]
    time_s = table.numbers(time)
    return _recording(table.file, time_s, coordinates, angles if in_degrees else np.degrees(angles))


def is_vicon_export(path: Path) -> bool:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        title, rate = file.readline(1 << 16), file.readline(1 << 16)
    return letters(title) in _VICON_TITLES and letters(rate).isdecimal()


def read_vicon(path: Path) -> Recording:
    for table in filter(None, (read_section(path, title) for title in ("Model Outputs", "Joints"))):
        units = {name: unit.lower() for name, unit in table.layout.units.items()}
        names = [name for name in table.names if units.get(name) in ("deg", "rad", "°")]
        # Plug-in Gait also says how each bone lies in the room, which tells where the person stood.
        names = [name for name in names if "Angle" in name] or names
        frame, rate = table.find("frame"), re.search(r"[1-9]\d*(\.\d+)?", " ".join(table.preamble))
        if names and frame and rate:
            angles = [table.numbers(name) * (180 / np.pi if units[name] == "rad" else 1) for name in names]
            return _recording(
                path.name, table.numbers(frame) / float(rate[0]), names, np.column_stack(angles)
            )
    raise _only_markers(path.name)


def read_c3d(path: Path) -> Recording:
    """Read the points that `POINT:ANGLES` names as angles, as Plug-in Gait and its relatives write them."""
    import c3d

    check_fits_in_memory(path)
    damaged = UserError(f"{path.name} is not a C3D file, or is damaged. Export it again.")
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            reader = c3d.Reader(file)
            labels = _c3d_texts(reader, "LABELS")[: reader.point_used]
            named, units = _c3d_texts(reader, "ANGLES"), _c3d_texts(reader, "ANGLE_UNITS")
            places = [at for at, label in enumerate(labels) if label in named or "Angle" in label]
            frames = [points[places] for _, points, _ in reader.read_frames(copy=False)] if places else []
            rate_hz, promised = float(reader.point_rate), int(reader.frame_count)
        except Exception:  # The library has no error of its own: damage raises whatever it happens to break.
            raise damaged from None
    if not places:
        raise _only_markers(path.name)
    if not 0 < rate_hz < np.inf or len(frames) < max(promised, 1):
        raise damaged
    points = np.array(frames, dtype=np.float64)
    angles = np.where(points[..., 3:4] < 0, np.nan, points[..., :3]).reshape(len(points), -1)
    in_radians = any(unit.lower().startswith("rad") for unit in units)
    names = [f"{labels[at]} {axis}" for at in places for axis in "XYZ"]
    time_s = np.arange(len(angles)) / rate_hz
    return _recording(path.name, time_s, names, np.degrees(angles) if in_radians else angles)


def _c3d_texts(reader: Any, name: str) -> list[str]:
    """Return a point parameter's texts. One holds at most 255, and the rest follow in NAME2 and so on."""
    parts = [reader.get(f"POINT:{name}{more}") for more in ("", *"23456789")]
    return [text.strip() for part in parts if part is not None for text in part.string_array.flat]


def _recording(file: str, time_s: Floats, names: list[str], angles_deg: Floats) -> Recording:
    if not (np.diff(time_s) >= 0).all() or np.isnan(time_s).any():
        raise UserError(f"In {file}, a time is missing or goes backwards. Export it again.")
    # Vicon puts the subject before each name, which would keep one person's joints from matching another's.
    joints = tuple(joint_name(name.rpartition(":")[2]) for name in names)
    if len(set(joints)) < len(joints):
        raise UserError(f"{file} has the same joint twice. Export one person's angles to each file.")
    # A model that fails to fit a frame can write any number there.
    angles_deg = np.where(np.abs(angles_deg) <= LARGEST_ANGLE_DEG, angles_deg, np.nan)
    # The cameras often run for longer than the person was modelled.
    modelled = np.flatnonzero(~np.isnan(angles_deg).all(axis=1))
    frames = slice(modelled[0], modelled[-1] + 1) if len(modelled) else slice(None)
    return Recording(time_s[frames], joints, angles_deg[frames])


def _only_markers(file: str) -> UserError:
    return UserError(
        f"{file} holds only marker positions, not joint angles. Work out the angles first, with OpenSim's "
        "Inverse Kinematics or a model such as Vicon's Plug-in Gait, and export those."
    )
