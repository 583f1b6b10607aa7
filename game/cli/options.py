"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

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
    str | None, Option("--method", metavar="NAME", help="Another method than the default.")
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
    from game.places import data_folder, shipped
    from intent.engine.kinds import Options

    return Options(
        method=method,
        rate_hz=rate_hz,
        channels=tuple(part.strip() for part in channels.split(",")) if channels else (),
        camera=camera,
        side=side,
        loop=loop,
        assets=shipped("assets"),
        cache=data_folder() / "networks",
    )
