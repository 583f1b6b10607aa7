"""`mirrorhand stream`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from game.cli import options as shared


def command(
    sources: shared.InputsArgument,
    model: shared.ModelsOption = None,
    osc: shared.OscOption = None,
    protocol: shared.ProtocolOption = "intent",
    control: shared.ControlOption = None,
    control_from: shared.ControlFromOption = None,
    movements: Annotated[
        str | None,
        Option(metavar="LIST", help="What sim makes, and a calibration asks for: open,close,pinch."),
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="MODEL", help="Save a calibration that is run by OSC.")
    ] = None,
    loop: Annotated[bool, Option("--loop", help="Start a replay again when it ends.")] = False,
    method: shared.MethodOption = None,
    rate: shared.RateOption = None,
    channels: shared.ChannelsOption = None,
    camera: shared.CameraOption = None,
    side: shared.SideOption = "right",
) -> None:
    """Send intents over OSC in real time, with no window. Ctrl-C ends it."""
    from game.cli.printing import say
    from game.play.remote_stream import stream
    from intent.engine.link import Setup
    from intent.learning.model_file import load_models
    from intent.osc.sending import DEFAULT_DESTINATIONS

    options = shared.input_options(
        method=method, rate_hz=rate, channels=channels, camera=camera, side=side, loop=loop
    )
    setup = Setup(
        inputs=tuple(sources),
        model=load_models(model or []),
        options=options,
        osc=tuple(osc or DEFAULT_DESTINATIONS[protocol]),
        protocol=protocol,
        control=control,
        control_from=tuple(control_from or ()),
    )
    if output:
        shared.refuse_to_overwrite(output, sources)
    stream(setup, movements, output, say)
