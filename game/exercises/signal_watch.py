"""What the inputs' statuses mean for the game."""

from collections.abc import Sequence

from game.exercises.results import Effort
from game.scene import CameraView
from game.scoring.trial import Measurement
from game.words import movement_name, text, text_or
from intent.messages import Status


def _working(statuses: Sequence[Status]) -> list[Status]:
    """Return the inputs that move the hand. A camera on the other hand does so only when alone."""
    live = [status for status in statuses if status.signal != "lost"]
    return [status for status in live if status.side == "missing"] or live


def notice_for(statuses: Sequence[Status], lost: bool) -> str:
    """Return a line that names the input that has dropped out, and says what to do about it."""
    dropped = [status for status in statuses if status.signal == "lost"]
    advice = next((status.advice for status in (*dropped, *statuses) if status.advice), "")
    names = ", ".join(text_or(f"input.{status.kind}", status.kind) for status in dropped)
    if lost:
        state = text("signal.waiting_for", inputs=names) if names else text("signal.waiting")
    else:
        state = text("signal.dropped", inputs=names) if names else ""
    steered = next((status.steering for status in statuses if status.steering), ())
    steering = text("signal.steering", movements=" / ".join(map(movement_name, steered))) if steered else ""
    return f"{state} {text_or(f'advice.{advice}', '')}".strip() or steering


def uses_intact_hand(statuses: Sequence[Status]) -> bool:
    return any(status.side == "intact" or status.kind == "keys" for status in _working(statuses))


def effort_of(needs_sensor: bool, intact: bool) -> Effort:
    return "none" if not needs_sensor else "intact" if intact else "missing"


def measurement_of(statuses: Sequence[Status]) -> Measurement:
    """Describe the working inputs, so that a movement is compared only with others measured the same way."""
    working = sorted(_working(statuses), key=lambda status: status.kind)
    return Measurement(
        kind="+".join(status.kind for status in working),
        rate_hz=max((status.rate_hz for status in working), default=0.0),
        filter="+".join(status.filter for status in working),
    )


def camera_view(statuses: Sequence[Status]) -> CameraView | None:
    """Return what the first input with a picture is following in it."""
    views = (CameraView(each.frame_size, each.tags, each.landmarks) for each in statuses if each.frame_size)
    return next(views, None)
