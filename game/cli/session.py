"""`mirrorhand session`"""

from typing import Annotated

from typer import Argument

from game.cli import options as shared
from game.cli.play import ViewOption, summary


def command(
    programme: Annotated[
        str | None,
        Argument(
            metavar="[PROGRAMME]",
            help="A programme file from the console, a TOML one, or a patient's pseudonym. "
            "Left out, it is the programme file that was opened here before.",
        ),
    ] = None,
    inputs: shared.InputsOption = None,
    model: shared.ModelsOption = None,
    view: ViewOption = None,
    picture: shared.PictureOption = None,
    osc: shared.OscOption = None,
    protocol: shared.ProtocolOption = "intent",
    control: shared.ControlOption = None,
    control_from: shared.ControlFromOption = None,
    headless: shared.HeadlessOption = False,
    method: shared.MethodOption = None,
    rate: shared.RateOption = None,
    channels: shared.ChannelsOption = None,
    camera: shared.CameraOption = None,
    as_json: shared.JsonOption = False,
) -> None:
    """Run a whole session, in the clinic or at home, and keep its records."""
    from dataclasses import asdict

    from game.cli.printing import print_json, say
    from game.play.patient_session import play_session
    from game.play.visit import Visit, for_today
    from game.records.prescriptions import prescription
    from game.records.store import Store
    from intent.engine.link import Setup
    from intent.learning.model_file import load_models

    extras = Setup(
        inputs=(),
        model=load_models(model or []),
        options=shared.input_options(method=method, rate_hz=rate, channels=channels, camera=camera),
        osc=tuple(osc or ()),
        picture=picture,
        protocol=protocol,
        control=control,
        control_from=tuple(control_from or ()),
    )
    with Store() as store:
        patient, prescribed = prescription(store, programme, inputs or ())
        visit = Visit(store, patient, for_today(prescribed, inputs, view), extras, headless, warn=say)
        played = play_session(visit)
    if played.remark:
        say(played.remark)
    if as_json:
        print_json(
            {
                "patient": patient.pseudonym,
                "session": visit.session_id,
                **(asdict(played.end) if played.end else {}),
                "levels": [result.as_json() for result in played.results],
                "results_file": played.results_file and str(played.results_file),
            }
        )
    else:
        print("\n".join(map(summary, played.results)) or "No level was played.")
