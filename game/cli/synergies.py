"""`mirrorhand synergies`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from game.cli import options as shared
from intent.errors import UserError

if TYPE_CHECKING:
    from intent.emg.synergies import Likeness, Synergies


def command(
    model: Annotated[Path, Argument(metavar="MODEL", help="Calibrated with --method synergy.")],
    other: Annotated[Path | None, Argument(metavar="[OTHER_MODEL]", help="A second, to compare.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", metavar="PNG", help="Draw a picture.")] = None,
    as_json: shared.JsonOption = False,
) -> None:
    """Show a model's muscle synergies, or compare two models'."""
    from game.cli.printing import print_json, say
    from intent.emg.synergies import compare

    found, labels, ring = _load(model)
    figures, lines = _described(model, found, labels)
    likeness = None
    if other:
        second, second_labels, second_ring = _load(other)
        if found.weights.shape[1] != second.weights.shape[1]:
            raise UserError(
                f"{model.name} has {found.weights.shape[1]} channels and {other.name} has "
                f"{second.weights.shape[1]}. Compare calibrations made with the same sensors."
            )
        likeness = compare(found.weights, second.weights, ring=ring and second_ring)
        second_figures, second_lines = _described(other, second, second_labels)
        compared, verdict = _compared(other, likeness)
        figures, lines = {"models": [figures, second_figures], **compared}, lines + second_lines + verdict
    if output:
        from intent.emg import plots, synergy_plots

        if other and likeness:
            names = (model.name, other.name) if model.name != other.name else ("first", "second")
            plots.save(synergy_plots.comparison(found.weights, likeness, names), output)
        else:
            plots.save(synergy_plots.synergies(found, labels), output)
        say(f"Saved {output}.")
    if as_json:
        print_json(figures)
    else:
        print("\n".join(lines))


def _load(path: Path) -> tuple["Synergies", tuple[str, ...], bool]:
    """Return the synergies, the labels, and whether the sensors form an armband."""
    from intent.emg.ring import Ring
    from intent.emg.synergies import Synergies
    from intent.learning.model_file import DAMAGE, damaged, load_model

    section = load_model(path).sections.get("emg")
    if section is None or not Synergies.is_in(section.arrays):
        raise UserError(f"{path.name} holds no synergies. Calibrate EMG with --method synergy.")
    try:
        found = Synergies.read(section.arrays)
        count, _ = found.weights.shape
        if found.use.shape != (len(section.labels), count) or not 0 < count <= len(found.vaf):
            raise damaged(path.name)
    except DAMAGE as error:
        raise damaged(path.name) from error
    return found, section.labels, Ring.is_in(section.arrays)


def _described(path: Path, found: "Synergies", labels: tuple[str, ...]) -> tuple[dict[str, Any], list[str]]:
    count = len(found.weights)
    vaf = float(found.vaf[count - 1])
    figures = {
        "model": path.name,
        "synergies": count,
        "variance_accounted_for": vaf,
        "weights": found.weights.tolist(),
        "activations": dict(zip(labels, found.use.tolist(), strict=True)),
    }
    subject = "1 synergy accounts" if count == 1 else f"{count} synergies account"
    return figures, [f"{path.name}: {subject} for {vaf:.0%} of the signal."]


def _compared(other: Path, likeness: "Likeness") -> tuple[dict[str, Any], list[str]]:
    figures = {
        "similarity": likeness.similarity,
        "chance": likeness.chance,
        "pairs": [
            {"first": one + 1, "second": two + 1, "similarity": cosine} for one, two, cosine in likeness.pairs
        ],
        "turn": likeness.turn,
        "mirrored": likeness.mirrored,
    }
    lines = [f"Their likeness is {likeness.similarity:.2f} out of 1; chance reaches {likeness.chance:.2f}."]
    if likeness.turn or likeness.mirrored:
        how = "mirrored and turned" if likeness.mirrored else "turned"
        lines.append(
            f"To match, the armband of {other.name} was {how} by {abs(likeness.turn)} of its sensors."
        )
    return figures, lines
