"""A calibration's signal check, in plain words."""

from collections.abc import Iterable

from game.words import movement_name, text, text_or
from intent.hand.movements import REST
from intent.learning.model import Model, Section

_MOST_CONFUSIONS = 3


def findings(model: Model) -> list[str]:
    """Return a line for each finding, the verdict first; or with several inputs, a line for each input."""
    found = {kind: _findings(section, model) for kind, section in model.sections.items()}
    if len(found) == 1:
        return found.popitem()[1]
    return [
        text("check.of_input", input=text_or(f"input.{kind}", kind).capitalize(), finding=" ".join(lines))
        for kind, lines in found.items()
    ]


def _findings(section: Section, model: Model) -> list[str]:
    def named(labels: Iterable[str]) -> str:
        return ", ".join(movement_name(model.movement_of(label)) for label in labels)

    check = section.check
    asked = {label for label in section.labels if model.movement_of(label) != REST}
    if asked <= set(check.working):
        lines = [text("check.all_work")]
    else:
        lines = [
            text("check.some_work", movements=named(check.working))
            if check.working
            else text("check.none_work")
        ]
    for fault in dict.fromkeys(check.channels.values()):
        channels = ", ".join(channel for channel, own in check.channels.items() if own == fault)
        lines.append(text(f"check.{fault}", channels=channels))
    if check.weak and check.working:
        lines.append(text("check.weak", movements=named(check.weak)))
    for first, second in check.confused[:_MOST_CONFUSIONS]:
        lines.append(text("check.confused", first=named([first]), second=named([second])))
    if check.accuracy is not None:
        lines.append(text("check.accuracy", percent=round(100 * check.accuracy)))
    return lines
