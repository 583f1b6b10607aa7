"""`mirrorhand calibrate`"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from game.cli import options as shared
from intent.errors import UserError

if TYPE_CHECKING:
    from intent.engine.link import Setup
    from intent.learning.model import Model


def command(
    sources: shared.InputsArgument,
    output: shared.OutputOption,
    cues: shared.CuesOption = None,
    method: shared.MethodOption = None,
    mapping: shared.MapOption = None,
    camera: shared.CameraOption = None,
    movements: Annotated[
        str | None,
        Option(metavar="LIST", help="What a live calibration asks for: open,close,close+pronation."),
    ] = None,
    refresh: Annotated[Path | None, Option(metavar="MODEL", help="Adjust this model in ten seconds.")] = None,
    teach: Annotated[bool, Option("--teach", help="Let a camera on the intact hand give the cues.")] = False,
    rate: shared.RateOption = None,
    channels: shared.ChannelsOption = None,
    side: shared.SideOption = "right",
    headless: Annotated[bool, Option("--headless", help="Calibrate `sim` with no window.")] = False,
) -> None:
    """Learn a model from recordings, or from a live input guided on screen."""
    from dataclasses import replace

    from game.cli.printing import progress_bar, say
    from game.signal_findings import findings
    from intent.calibration.schedule import movements_to_calibrate
    from intent.engine.link import Setup
    from intent.engine.offline import calibrate_recordings
    from intent.engine.teaching import TAUGHT
    from intent.learning.model import Model
    from intent.learning.model_file import load_model, save_model
    from intent.sources.cue_files import read_cues

    shared.refuse_to_overwrite(output, sources, [cues] if cues else [])
    earlier = load_model(refresh) if refresh else Model()
    mapped = shared.label_mapping(mapping)
    options = shared.input_options(method=method, rate_hz=rate, channels=channels, camera=camera, side=side)
    setup = Setup(tuple(sources), earlier, options, will_calibrate=True)
    if _all_recorded(sources):
        with progress_bar("Calibrating") as progress:
            given = read_cues(cues) if cues else None
            model = calibrate_recordings(setup, given, bool(refresh), progress).with_mapping(mapped)
    elif cues:
        raise UserError("A live input is guided on screen, so it takes no --cues. Leave them out.")
    else:
        asked = TAUGHT if teach else movements_to_calibrate(movements, earlier)
        # A slip in --map is found now, and not after the patient's two minutes of work.
        setup = replace(setup, model=earlier.with_mapping(mapped, asked))
        model = _guided(setup, asked, bool(refresh), teach, headless)
    save_model(model, output)
    for line in findings(model):
        say(line)
    if unposed := model.labels_without_pose():
        say(f"No pose is known for {', '.join(unposed)}. To move the hand, add --map LABEL=MOVEMENT.")
    say(f"Saved {output}.")


def _all_recorded(sources: Sequence[str]) -> bool:
    from intent.engine.inputs import kind_and_place
    from intent.engine.kinds import kind_named
    from intent.engine.offline import is_recording

    if not any(kind_named(kind_and_place(source)[0]).learner for source in sources):
        raise UserError(f"{sources[0]} needs no calibration. Use it as it is.")
    if len(set(map(is_recording, sources))) > 1:
        raise UserError("A recording cannot follow prompts. Calibrate recordings and live inputs apart.")
    return is_recording(sources[0])


def _guided(setup: "Setup", movements: Sequence[str], refresh: bool, teach: bool, headless: bool) -> "Model":
    from game.guided_calibration import GuidedCalibration
    from game.play.stage import open_stage
    from game.scene import Appearance

    with open_stage(setup, headless=headless) as stage:
        if headless and stage.link.live:
            raise UserError("A person has to see the prompts, so a live calibration cannot be --headless.")
        calibration = GuidedCalibration(
            stage.link,
            movements,
            refresh=refresh,
            taught=teach,
            appearance=Appearance(setup.options.side),
        )
        stage.run(calibration)
    if calibration.model is None:
        raise UserError(calibration.failure or "The calibration was not finished, so nothing was saved.")
    return calibration.model
