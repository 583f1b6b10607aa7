"""`mirrorhand evaluate`"""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from game.cli import options as shared
from intent.errors import UserError


def command(
    sources: shared.InputsArgument,
    cues: shared.CuesOption = None,
    method: shared.MethodOption = None,
    plots: Annotated[Path, Option("--plots", "-o", metavar="FOLDER", help="Where the plots go.")] = Path(
        "evaluation"
    ),
    camera: shared.CameraOption = None,
    rate: shared.RateOption = None,
    channels: shared.ChannelsOption = None,
    as_json: shared.JsonOption = False,
) -> None:
    """Cross-validate recordings by repetition, with plots."""
    from game.cli.printing import print_json, progress_bar, say
    from intent.engine.inputs import kind_and_place
    from intent.engine.kinds import kind_named
    from intent.engine.offline import cues_of, is_recording

    kinds, places = zip(*map(kind_and_place, sources), strict=True)
    evaluate = kind_named(kinds[0]).evaluate
    if evaluate is None or len(set(kinds)) > 1 or not all(map(is_recording, sources)):
        raise UserError("Give recordings of one kind to evaluate: emg:FILE or tags:VIDEO.")
    options = shared.input_options(method=method, rate_hz=rate, channels=channels, camera=camera)
    made = not plots.exists()
    plots.mkdir(parents=True, exist_ok=True)
    try:
        with progress_bar("Evaluating"):
            figures = evaluate(places, cues_of(sources[0], options, cues) if cues else None, options, plots)
    finally:
        if made and not any(plots.iterdir()):
            plots.rmdir()
    if as_json:
        print_json(figures)
    else:
        print("\n".join(_lines(figures)))
    say(f"The plots are in {plots}.")


def _lines(figures: Mapping[str, Any], indent: str = "") -> Iterator[str]:
    """Lay the single figures out for reading. Tables and curves are left to the plots and the JSON."""
    for name, value in figures.items():
        title = f"{indent}{name.replace('_', ' ')}:"
        if isinstance(value, Mapping):
            if inner := list(_lines(value, indent + "  ")):
                yield from (title, *inner)
        elif isinstance(value, float):
            yield f"{title} {value:.3g}"
        elif isinstance(value, int | str):
            yield f"{title} {value}"
