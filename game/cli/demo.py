"""`mirrorhand demo`"""

from typing import Annotated, Literal

from typer import Option

from game.cli import options as shared

LEVEL = "match"
_READING_TIME_S = 4.0


def command(
    kind: Annotated[Literal["emg", "tags"], Option("--input", help="How the simulated arm is seen.")] = "emg",
    view: shared.ViewOption = "screen",
    osc: shared.OscOption = None,
    side: shared.SideOption = "right",
    headless: shared.HeadlessOption = False,
) -> None:
    """Calibrate on a simulated arm and play a level. Needs no hardware."""
    import json

    from game.cli.play import summary
    from game.cli.printing import say
    from game.exercises.level import load_level
    from game.places import data_folder
    from game.play.loop import Unattended
    from game.play.single_level import play_level
    from game.render.screen import has_display
    from intent.engine.link import Setup
    from intent.output_files import replacing

    setup = Setup((f"{kind}:sim",), options=shared.input_options(side=side), osc=tuple(osc or ()))
    if not headless and has_display():
        result = play_level(load_level(LEVEL), setup, view=view, attendants=[Unattended(_READING_TIME_S)])
        print(f"Simulated arm. {summary(result)}")
        return

    folder = data_folder() / "demo"
    folder.mkdir(exist_ok=True)
    say("Playing with no window…")
    result = play_level(load_level(LEVEL), setup, view=view, headless=True, screenshot=folder / "hand.png")
    with replacing(folder / "result.json") as scratch:
        scratch.write_text(json.dumps({"simulated": True, **result.as_json()}, indent=2), encoding="utf-8")
    print(f"Simulated arm. {summary(result)}")
    print(f"The picture is {folder / 'hand.png'}\nThe result is {folder / 'result.json'}")
