"""`mirrorhand play`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from game.cli import options as shared
from game.view_names import ViewName

if TYPE_CHECKING:
    from game.exercises.results import LevelResult

ViewOption = Annotated[
    ViewName | None,
    Option("--view", help="Where the limb is seen. By default, the screen, or what a programme says."),
]


def command(
    level: Annotated[
        str, Argument(metavar="[LEVEL]", help="A name from `mirrorhand levels`, or a file.")
    ] = "match",
    inputs: shared.InputsOption = None,
    model: shared.ModelsOption = None,
    patient: Annotated[
        str | None,
        Option(metavar="ID", help="A patient's pseudonym: use their limb and calibration, and keep records."),
    ] = None,
    view: ViewOption = None,
    picture: shared.PictureOption = None,
    osc: shared.OscOption = None,
    protocol: shared.ProtocolOption = "intent",
    control: shared.ControlOption = None,
    control_from: shared.ControlFromOption = None,
    headless: shared.HeadlessOption = False,
    screenshot: Annotated[Path | None, Option(metavar="PNG", help="Save a picture of the play.")] = None,
    cues: shared.CuesOption = None,
    mapping: shared.MapOption = None,
    method: shared.MethodOption = None,
    rate: shared.RateOption = None,
    channels: shared.ChannelsOption = None,
    camera: shared.CameraOption = None,
    side: shared.SideOption = "right",
    as_json: shared.JsonOption = False,
) -> None:
    """Play a level. With no --input or --patient, the keyboard moves the hand."""
    from game.cli.printing import print_json, say
    from game.exercises.level import load_level
    from game.play.single_level import play_level
    from intent.engine.link import Setup
    from intent.learning.model_file import load_models

    if screenshot:
        shared.refuse_to_overwrite(screenshot, inputs or [], model or [])
    setup = Setup(
        inputs=tuple(inputs or ["keys"]),
        model=load_models(model or []).with_mapping(shared.label_mapping(mapping)),
        options=shared.input_options(
            method=method, rate_hz=rate, channels=channels, camera=camera, side=side
        ),
        osc=tuple(osc or ()),
        picture=picture,
        protocol=protocol,
        control=control,
        control_from=tuple(control_from or ()),
    )
    if patient is None:
        result = play_level(
            load_level(level),
            setup,
            view=view or "screen",
            headless=headless,
            screenshot=screenshot,
            cues=cues,
        )
    else:
        from game.play.patient_level import play_patient_level
        from game.play.visit import Visit, for_today
        from game.records.store import Store

        with Store() as store:
            known = store.patients.find(patient)
            own = [each for each in (*known.programme.levels, *store.levels.all()) if each.name == level]
            visit = Visit(store, known, for_today(known.programme, inputs, view), setup, headless, warn=say)
            result = play_patient_level(visit, own[0] if own else load_level(level), screenshot, cues)
    if as_json:
        print_json(result.as_json())
    else:
        print(summary(result))


def summary(result: "LevelResult") -> str:
    if not result.trials:
        return f"{result.title}: it ended before any repetition was counted."
    return f"{result.title}: {result.completed} of {result.trials} completed, score {result.score:.0f}."
