"""A headset's hand controllers: one strapped to the stump, and the buttons of the one in the intact hand."""

from contextlib import suppress
from typing import Any, Literal

import xr

from game.render.transforms import placed
from intent.arrays import Floats
from intent.hand.joints import Side

Button = Literal["select", "menu"]

_SIDES: tuple[Side, ...] = ("left", "right")
_POSE_VALID = xr.SpaceLocationFlags.POSITION_VALID_BIT | xr.SpaceLocationFlags.ORIENTATION_VALID_BIT

# Each controller's inputs for `select` and `menu`. The Touch's menu button is on the left hand only.
_PROFILES = {
    "khr/simple_controller": ("select/click", "menu/click"),
    "oculus/touch_controller": ("trigger/value", "thumbstick/click"),
    "valve/index_controller": ("trigger/click", "thumbstick/click"),
    "htc/vive_controller": ("trigger/click", "menu/click"),
    "microsoft/motion_controller": ("trigger/value", "menu/click"),
}


def matrix_of(pose: Any) -> Floats:
    return placed(tuple(pose.position), tuple(pose.orientation))


class Controllers:
    def __init__(self, instance: Any, session: Any) -> None:
        self._session = session
        self._set = xr.create_action_set(instance, xr.ActionSetCreateInfo("play", "Play"))
        self._hands = {side: xr.string_to_path(instance, f"/user/hand/{side}") for side in _SIDES}
        select, menu, grip = (
            xr.create_action(
                self._set,
                xr.ActionCreateInfo(
                    action_name=name.lower(),
                    action_type=kind,
                    subaction_paths=list(self._hands.values()),
                    localized_action_name=name,
                ),
            )
            for name, kind in (
                ("Choose", xr.ActionType.BOOLEAN_INPUT),
                ("Stop", xr.ActionType.BOOLEAN_INPUT),
                ("Stump", xr.ActionType.POSE_INPUT),
            )
        )
        self._buttons: dict[Button, Any] = {"select": select, "menu": menu}
        for profile, inputs in _PROFILES.items():
            bindings = [
                xr.ActionSuggestedBinding(
                    action, xr.string_to_path(instance, f"/user/hand/{side}/input/{path}")
                )
                for action, path in zip((select, menu, grip), (*inputs, "grip/pose"), strict=True)
                for side in _SIDES
            ]
            suggestion = xr.InteractionProfileSuggestedBinding(
                interaction_profile=xr.string_to_path(instance, f"/interaction_profiles/{profile}"),
                suggested_bindings=bindings,
            )
            xr.suggest_interaction_profile_bindings(instance, suggestion)
        self._spaces = {
            side: xr.create_action_space(session, xr.ActionSpaceCreateInfo(action=grip, subaction_path=path))
            for side, path in self._hands.items()
        }
        xr.attach_session_action_sets(session, xr.SessionActionSetsAttachInfo(action_sets=[self._set]))

    def pressed(self, side: Side) -> list[Button]:
        """Read the controllers, and return the buttons that one hand has just pressed."""
        active = xr.ActiveActionSet(self._set, xr.NULL_PATH)
        with suppress(xr.SessionNotFocused):
            xr.sync_actions(self._session, xr.ActionsSyncInfo(active_action_sets=[active]))
        states = {
            button: xr.get_action_state_boolean(
                self._session, xr.ActionStateGetInfo(action, self._hands[side])
            )
            for button, action in self._buttons.items()
        }
        return [
            button
            for button, state in states.items()
            if state.current_state and state.changed_since_last_sync
        ]

    def poses(self, space: Any, time: Any) -> dict[Side, Floats]:
        places = {side: xr.locate_space(grip, space, time) for side, grip in self._spaces.items()}
        return {
            side: matrix_of(place.pose)
            for side, place in places.items()
            if place.location_flags & _POSE_VALID == _POSE_VALID
        }
