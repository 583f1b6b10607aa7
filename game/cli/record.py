"""`mirrorhand record`."""

from typing import Annotated, Any

from typer import Option

from game.cli.options import ChannelsOption, InputArgument, OutputOption, RateOption, input_options

_SECONDS_HELP = "End after this long. Without it, Ctrl-C ends a live recording and keeps it."


def command(
    source_text: InputArgument,
    output: OutputOption,
    seconds: Annotated[float | None, Option("--seconds", metavar="N", help=_SECONDS_HELP)] = None,
    rate: RateOption = None,
    channels: ChannelsOption = None,
) -> None:
    """Save raw EMG as CSV, or a camera as a video. Given a device's file, it converts it to CSV."""
    import math
    import signal
    import threading
    from contextlib import closing

    from game.cli.printing import progress_bar, say
    from intent.engine.inputs import kind_and_place
    from intent.engine.kinds import kind_named
    from intent.errors import UserError
    from intent.simulation.person import SimulatedPerson
    from intent.sources.raw_recording import Take, check_output, save_emg, save_video

    name, where = kind_and_place(source_text)
    kind = kind_named(name)
    if name != "emg" and not kind.video:
        raise UserError(f"{source_text} has no raw signal to save. Record an emg, tags or camera input.")
    if seconds is not None and not seconds > 0:
        raise UserError("--seconds must be more than 0.")
    if where == "sim" and seconds is None:
        raise UserError("The simulated arm never ends. Say how long to record it with --seconds.")
    check_output(output, where, video=kind.video)
    source: Any = kind.open(where, input_options(rate_hz=rate, channels=channels), SimulatedPerson())
    with closing(source):
        stop = threading.Event()
        if source.live:
            signal.signal(signal.SIGINT, lambda *_: stop.set())
            signal.signal(signal.SIGTERM, lambda *_: stop.set())
        with progress_bar(f"Recording {source.name}") as show:
            take = Take(seconds or math.inf, stop.is_set, show, say)
            saved = save_video(source, output, take) if kind.video else save_emg(source, output, take)
    say(f"Saved {saved} in {output}.")
