"""Options that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from game.view_names import ViewName
from intent.errors import UserError
from intent.output_files import check_writable

if TYPE_CHECKING:
    from intent.engine.kinds import Options

INPUT_HELP = "KIND:WHERE, such as emg:arm.csv, emg:lsl, tags:0 or camera:0; or keys; or sim."

InputArgument = Annotated[str, Argument(metavar="INPUT", help=INPUT_HELP)]
InputsArgument = Annotated[list[str], Argument(metavar="INPUT...", help=INPUT_HELP)]
InputsOption = Annotated[list[str] | None, Option("--input", metavar="INPUT", help=INPUT_HELP)]
ModelsOption = Annotated[list[Path] | None, Option("--model", metavar="MODEL", help="A calibration file.")]
OutputOption = Annotated[Path, Option("--output", "-o", metavar="FILE", help="The file to write.")]
CuesOption = Annotated[Path | None, Option("--cues", metavar="CSV", help="What was asked, over time.")]
MethodOption = Annotated[
    str | None,
    Option("--method", metavar="NAME", help="Another method than the default, for one of the inputs."),
]
RateOption = Annotated[float | None, Option("--rate", metavar="HZ", help="Where the file cannot say.")]
ChannelsOption = Annotated[
    str | None, Option("--channels", metavar="LIST", help="The EMG columns, by name or number: 1-4,6.")
]
CameraOption = Annotated[
    Path | None, Option("--camera", metavar="JSON", help="From `mirrorhand tags camera`.")
]
SideOption = Annotated[Literal["left", "right"], Option("--side", help="The missing side.")]
OscOption = Annotated[list[str] | None, Option("--osc", metavar="HOST:PORT", help="Stream to this address.")]
ProtocolOption = Annotated[Literal["intent", "vmc"], Option("--protocol", help="What to stream.")]
ControlOption = Annotated[
    str | None, Option("--control", metavar="[HOST:]PORT", help="Take OSC commands on this port.")
]
ControlFromOption = Annotated[
    list[str] | None, Option("--control-from", metavar="ADDRESS", help="Also obey this other computer.")
]
MapOption = Annotated[
    list[str] | None, Option("--map", metavar="LABEL=MOVEMENT", help="Let a label drive this movement.")
]
ViewOption = Annotated[ViewName, Option("--view", help="Where the limb is seen.")]
PictureOption = Annotated[
    str | None,
    Option("--picture", metavar="CAMERA", help="The camera number or video behind the limb in AR."),
]
HeadlessOption = Annotated[bool, Option("--headless", help="Open no window.")]
JsonOption = Annotated[bool, Option("--json", help="Print the result as one JSON object.")]


def input_options(
    *,
    method: str | None = None,
    rate_hz: float | None = None,
    channels: str | None = None,
    camera: Path | None = None,
    side: Literal["left", "right"] = "right",
    loop: bool = False,
) -> "Options":
    from game.places import networks_folder, shipped
    from intent.engine.kinds import Options

    return Options(
        method=method,
        rate_hz=rate_hz,
        channels=tuple(part.strip() for part in channels.split(",")) if channels else (),
        camera=camera,
        side=side,
        loop=loop,
        assets=shipped("assets"),
        cache=networks_folder(),
    )


def label_mapping(pairs: list[str] | None) -> dict[str, str]:
    """Read each `LABEL=MOVEMENT`."""
    from intent.hand.movements import MOVEMENTS
    from intent.hand.spellings import movement_named

    mapping = {}
    for pair in pairs or []:
        label, _, name = pair.rpartition("=")
        movement = movement_named(name)
        if not label or movement is None:
            raise UserError(f"--map {pair} should be LABEL=MOVEMENT, with one of: {', '.join(MOVEMENTS)}.")
        mapping[label.strip()] = movement
    return mapping


def refuse_to_overwrite(output: Path, inputs: Sequence[str], files: Sequence[Path] = ()) -> None:
    """Stop, before any work, if the output is one of the files being read or has no folder to go in."""
    check_writable(output)
    for path in (*(Path(text.partition(":")[2]) for text in inputs), *files):
        if output.exists() and path.is_file() and output.samefile(path):
            raise UserError(f"{output} is being read, so it cannot be written too. Choose another name.")
