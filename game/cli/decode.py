"""`mirrorhand decode`"""

from game.cli import options as shared

_WORTH_SAYING = 0.05


def command(
    source: shared.InputArgument,
    output: shared.OutputOption,
    model: shared.ModelsOption = None,
    method: shared.MethodOption = None,
    rate: shared.RateOption = None,
    channels: shared.ChannelsOption = None,
    camera: shared.CameraOption = None,
    side: shared.SideOption = "right",
) -> None:
    """Turn a recording into intents, as CSV."""
    from game.cli.printing import progress_bar, say
    from intent.advice import ADVICE
    from intent.engine.decoded_table import write_decoded
    from intent.engine.link import Setup
    from intent.learning.model_file import load_models

    shared.refuse_to_overwrite(output, [source], model or [])
    options = shared.input_options(method=method, rate_hz=rate, channels=channels, camera=camera, side=side)
    with progress_bar("Decoding") as progress:
        tally = write_decoded(Setup((source,), load_models(model or []), options), output, progress)
    say(f"Wrote {tally.rows:,} rows to {output}.")
    if (faulty := tally.faults.total() / tally.rows) > _WORTH_SAYING:
        advice = next((key for key, _ in tally.faults.most_common() if key), "")
        say(f"The signal was poor or lost in {faulty:.0%} of them. {ADVICE.get(advice, '')}".strip())
