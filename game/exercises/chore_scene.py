"""Where the hand and the thing are at any moment of a daily task."""

import math
from dataclasses import dataclass, replace

from game.exercises.chores import Chore
from game.exercises.grasp import closing_on
from game.exercises.staging import ORIGIN, WATER, Z, between, glide, plus, rotated, then, times, turned, unit
from game.scene import Limb, Prop, Scene, Vector
from intent.hand.joints import JOINT_INDEX, REST_POSE, Pose
from intent.messages import Placement

READY = 0.25
"""How far the fingers are from wide toward touching, before they are asked to open."""
_ELBOW = JOINT_INDEX["elbow_flex"]
ARC_M = 0.05
STAND_OFF_M: Vector = (0.055, 0.0, 0.05)
"""The hand comes in from its back and its wrist, so that no finger sweeps through the thing."""


@dataclass(frozen=True, slots=True)
class Moment:
    """All but `step` run from 0 to 1."""

    step: int
    progress: float
    effort: float
    """How far the step's own movement has been made."""
    turning: float


def _done(chore: Chore, moment: Moment, deed: str) -> float:
    """Return how much of the first step with that deed is done."""
    first = next((number for number, step in enumerate(chore.steps) if step.deed == deed), len(chore.steps))
    return unit(moment.step + moment.progress - first)


def _carried_to(chore: Chore, moment: Moment) -> Vector:
    place_m = chore.start_m
    for number, step in enumerate(chore.steps[: moment.step + 1]):
        if step.to_m:
            share = glide(moment.progress) if number == moment.step else 1.0
            place_m = plus(between(place_m, step.to_m, share), (0, ARC_M * math.sin(math.pi * share), 0))
    return place_m


def _approach(at_thing_m: Vector, share: float, size: float) -> Vector:
    """Return a curve from the resting place to the thing, by way of the stand-off."""
    off_m = plus(at_thing_m, times(STAND_OFF_M, 2 * size))
    return between(between(ORIGIN, off_m, share), between(off_m, at_thing_m, share), share)


def chore_scene(chore: Chore, moment: Moment, own_pose: Pose, size: float) -> Scene:
    thing, deed = chore.thing, chore.steps[moment.step].deed
    closures = {
        "reach": READY,
        "open": READY * (1 - moment.effort),
        "grasp": moment.effort,
        "release": 1 - moment.effort,
        "withdraw": 0.0,
    }
    nearness = {"reach": glide(moment.progress), "withdraw": glide(1 - moment.progress)}.get(deed, 1.0)
    pose = own_pose + (closing_on(thing, closures.get(deed, 1.0)) - own_pose) * unit(2 * nearness)
    # The wrist's travel stands for the elbow. Bending it as well would swing the hand out of the picture.
    pose[_ELBOW] = REST_POSE[_ELBOW]
    turn_deg = chore.turn_deg * moment.turning if deed in ("turn", "turn_back") else 0.0
    pose[JOINT_INDEX["forearm_rot"]] += turn_deg
    turn = turned(Z, turn_deg)
    up_m = (0.0, thing.half_m[1] * size, 0.0)
    held_m = plus(_carried_to(chore, moment), up_m)
    wrist_m = _approach(thing.wrist_for(held_m, size, turn), nearness, size)
    if chore.falls_to_m and deed == "withdraw":
        held_m = between(held_m, plus(chore.falls_to_m, up_m), unit(5 * moment.progress) ** 2)
    worked = _done(chore, moment, "turn")
    held = replace(thing.prop(held_m, size), orientation_xyzw=then(thing.orientation_xyzw, turn))
    props = [*chore.scenery(worked), held]
    if chore.pours_into_m and deed == "turn" and moment.turning >= 0.99:
        x_m, y_m, z_m = plus(held_m, rotated(times((-thing.half_m[0], thing.half_m[1], 0.0), size), turn))
        floor_m = chore.pours_into_m[1] + 0.006
        props.append(
            Prop(
                "cylinder", (x_m, (y_m + floor_m) / 2, z_m), (0.006, y_m - floor_m, 0.006), WATER, opacity=0.7
            )
        )
    return Scene((Limb(pose, placement=Placement(wrist_m)),), tuple(props))
