"""`mirrorhand stream`"""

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
    loop: Annotated[bool, Option("--loop", help="Start a replay again when it ends.")] = False,
    method: shared.MethodOption = None,
    rate: shared.RateOption = None,
    channels: shared.ChannelsOption = None,
    camera: shared.CameraOption = None,
    side: shared.SideOption = "right",
) -> None:
    """Send intents over OSC in real time, with no window. Ctrl-C ends it."""
    from game.cli.printing import say
    from game.play.remote import Remote
    from game.play.stage import open_stage
    from intent.calibration.schedule import USUAL_MOVEMENTS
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
    with open_stage(setup, USUAL_MOVEMENTS, headless=True, real_time=True) as stage:
        remote = Remote(stage.link)
        say(f"Streaming to {', '.join(setup.osc)}. Press Ctrl-C to end.")
        stage.run(remote)
