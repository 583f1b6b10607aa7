"""Sets a stream up, and tells the terminal what happens to it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from game.play.remote import Remote
from game.play.stage import open_stage
from intent.calibration.schedule import movements_to_calibrate
from intent.engine.inputs import kind_and_place
from intent.engine.kinds import kind_named
from intent.engine.link import Setup
from intent.engine.offline import is_recording
from intent.errors import UserError
from intent.learning.model import Model
from intent.learning.model_file import save_model
from intent.osc.sending import destinations_named


def stream(setup: Setup, listed: str | None, output: Path | None, say: Callable[[str], None]) -> None:
    """Stream until Ctrl-C or a recording's end. `listed` names movements to calibrate, with commas."""
    destinations = destinations_named(setup.osc, setup.protocol)
    places = [kind_and_place(text) for text in setup.inputs]
    if any(kind == "keys" for kind, _ in places):
        raise UserError("The keyboard needs a window. Use `mirrorhand play --osc 9000`, or stream sim.")
    if not setup.control and (output or setup.control_from):
        raise UserError("--output and --control-from need control to be on. Add --control 9001.")
    learning = any(kind_named(kind).learner for kind, _ in places) and not any(
        map(is_recording, setup.inputs)
    )
    movements = movements_to_calibrate(listed, setup.model)

    def keep(model: Model) -> None:
        if output:
            save_model(model, output)
        say(
            f"Calibrated, and saved {output}."
            if output
            else "Calibrated for this run. -o FILE would save it."
        )

    setup = replace(setup, will_calibrate=bool(learning and setup.control and not setup.model.sections))
    with open_stage(setup, movements, headless=True, real_time=True) as stage:
        remote = Remote(
            stage.link,
            simulated=all(where == "sim" for _, where in places),
            to_calibrate=movements if learning else (),
            on_calibrated=keep,
            on_refusal=say,
        )
        if not stage.link.movements:
            say("The hand will not move until it is calibrated: send /control/calibrate, or name a --model.")
        say(f"Streaming to {', '.join(map(str, destinations))}. Press Ctrl-C to end.")
        stage.run(remote)
