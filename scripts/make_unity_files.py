"""Write the Unity package's generated C# and its `.meta` files.

Run `python scripts/make_unity_files.py` after changing the skeleton or the protocol, or adding a file to
`unity/`. A test fails until you do.
"""

import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import get_args

from intent.hand.joints import JOINTS, REST_POSE
from intent.hand.skeleton import BONE_INDEX, BONES, SHOULDER_TILT_DEG, Bone
from intent.messages import EventKind
from intent.osc import packets, protocol

PACKAGE = Path(__file__).resolve().parents[1] / "unity"

_NOTICE = "// Written by scripts/make_unity_files.py. Change the Python source, not this file."
_IMPORTERS = {
    ".cs": "MonoImporter",
    ".asmdef": "AssemblyDefinitionImporter",
    ".json": "PackageManifestImporter",
    ".md": "TextScriptImporter",
}


def _pascal(name: str) -> str:
    return name.title().replace("_", "")


def _numbers(values: Iterable[float]) -> str:
    return ", ".join(f"{round(value, 7) + 0.0:.7g}f" for value in values)


def _enum(name: str, members: Iterable[str]) -> list[str]:
    return [f"public enum {name}", "{", *(f"    {_pascal(member)}," for member in members), "}", ""]


def _source(lines: Iterable[str], usings: str = "") -> str:
    body = "\n".join(f"    {line}".rstrip() for line in lines)
    return f"{_NOTICE}\n{usings}\nnamespace Mirrorhand\n{{\n{body}\n}}\n"


def _protocol() -> str:
    events = get_args(EventKind)
    constants = {
        "int Version": protocol.VERSION,
        "int JointCount": len(JOINTS),
        "int MovementCount": len(protocol.ACTIVATIONS),
        "int MostPacketBytes": packets.MOST_SENT_BYTES,
        "int MostNameLetters": packets.MOST_NAME_LETTERS,
        "float LargestValue": _numbers([protocol.LARGEST_VALUE]),
    }
    return _source(
        [
            *_enum("HandSide", protocol.SIDES),
            *_enum("SignalState", protocol.SIGNALS),
            *_enum("HandJoint", JOINTS),
            *_enum("HandMovement", protocol.ACTIVATIONS),
            *_enum("GameEventKind", events),
            "public static class Protocol",
            "{",
            *(f"    public const {name} = {value};" for name, value in constants.items()),
            "",
            "    public static readonly float[] RestAngles =",
            "    {",
            *(f"        {_numbers(digit)}," for digit in REST_POSE.reshape(-1, 4)),
            "    };",
            "",
            "    internal static readonly string[] EventAddresses =",
            "    {",
            *(f'        "/game/{kind}",' for kind in events),
            "    };",
            "}",
        ]
    )


def _bone(bone: Bone) -> Iterator[str]:
    parts = [
        str(BONE_INDEX[bone.parent]) if bone.parent else "-1",
        f"new Vector3({_numbers(bone.offset_m)})",
        f"new Vector3({_numbers(bone.reach_m)})",
        *(
            f"new Turn(HandJoint.{_pascal(joint)}, new Vector3({_numbers(axis)}), {_numbers([share])})"
            for joint, axis, share in bone.turns
        ),
    ]
    yield f"new Bone( // {_pascal(bone.name)}"
    yield from (f"    {part}," for part in parts[:-1])
    yield f"    {parts[-1]}),"


def _skeleton() -> str:
    return _source(
        [
            *_enum("HandBone", BONE_INDEX),
            "public sealed partial class HandSkeleton",
            "{",
            f"    const float ShoulderTiltDegrees = {_numbers([SHOULDER_TILT_DEG])};",
            "",
            "    static readonly Bone[] Bones =",
            "    {",
            *(f"        {line}" for bone in BONES for line in _bone(bone)),
            "    };",
            "}",
        ],
        usings="using System.Numerics;\n",
    )


def _meta(path: Path) -> str:
    guid = uuid.uuid5(uuid.NAMESPACE_URL, f"mirrorhand/{path.relative_to(PACKAGE).as_posix()}").hex
    importer = "folderAsset: yes\nDefaultImporter" if path.is_dir() else _IMPORTERS[path.suffix]
    script = "  serializedVersion: 2\n  defaultReferences: []\n  executionOrder: 0\n  icon: {instanceID: 0}\n"
    return (
        f"fileFormatVersion: 2\nguid: {guid}\n{importer}:\n  externalObjects: {{}}\n"
        f"{script if path.suffix == '.cs' else ''}  userData:\n  assetBundleName:\n  assetBundleVariant:\n"
    )


def generated_files() -> dict[Path, str]:
    core = PACKAGE / "Runtime" / "Core"
    sources = {core / "Protocol.g.cs": _protocol(), core / "HandSkeleton.g.cs": _skeleton()}
    # Unity does not import a folder whose name ends in a tilde, and warns about a `.meta` file for it.
    assets = [
        path
        for path in {*PACKAGE.rglob("*"), *sources}
        if path.suffix != ".meta" and not path.name.endswith("~") and not path.name.startswith(".")
    ]
    return sources | {path.with_name(f"{path.name}.meta"): _meta(path) for path in assets}


if __name__ == "__main__":
    for file, text in generated_files().items():
        file.write_text(text, encoding="utf-8", newline="\n")
