"""Follows the patient's hand, and no other, from frame to frame.

No picture says whether it is mirrored, so a hand's side is known only as pictured. The first hand is chosen
by its side, size and place. From then on the patient's hand is the one that looks like that.
"""

import math
from dataclasses import replace
from typing import NamedTuple

from intent.arrays import Image
from intent.camera.landmarks import Sighting, region_around
from intent.camera.palms import views_of
from intent.camera.regions import Region
from intent.camera.search import HandSearch, same_hand
from intent.hand.joints import Side

_SIDE_COUNTS = 1.0
"""A hand of the expected side wins unless another is e times its size: webcams seldom mirror."""
_SIDE_IN_DOUBT = 0.3
"""A flat hand looks much the same from either face, so the side it has had so far decides."""
_SETTLED_S = 0.7
_LOOK_AROUND_EVERY_S = 2.0
_SIDE_MEMORY_S = 0.5
_BYSTANDER_MEMORY_S = 3.0
_DOUBTFUL_LOCK_S = 3.0
"""How long an unexpected side is kept after its hand has gone. It may have been a helper's."""
_NEARLY_STILL = 0.12
"""A crop lags behind moves smaller than this share of its size, so that it does not feed its own jitter."""


class _Bystander(NamedTuple):
    region: Region
    side: Side
    seen_s: float


def likeliest(hands: list[Sighting], image: Image, side: Side) -> Sighting | None:
    """Return the hand most like the patient's: of the expected side, near the camera, and central."""
    height, width = image.shape[:2]

    def claim(hand: Sighting) -> float:
        off_centre = math.hypot(hand.region.x_px / width - 0.5, hand.region.y_px / height - 0.5)
        return math.log(hand.region.size_px) - off_centre + _SIDE_COUNTS * hand.chance_of(side)

    return max(hands, key=claim, default=None)


def hand_in_photo(search: HandSearch, image: Image, side: Side) -> Sighting | None:
    """Return the hand of a photo, whichever its side if it is alone."""
    hands = next(filter(None, (search.hands(image, view) for view in views_of(image))), [])
    return likeliest(hands, image, side)


class Follower:
    def __init__(self, search: HandSearch, expected: Side) -> None:
        self.side: Side = expected
        """How the patient's hand is pictured."""
        self.refused = False
        """A hand is in view, but is someone else's."""
        self._search, self._expected = search, expected
        self._settled = False
        self._region: Region | None = None
        self._agreement = 1.0
        self._bystanders: list[_Bystander] = []
        self._found_s = self._seen_s = self._looked_s = self._refused_s = -math.inf
        self._searches = 0

    def follow(self, image: Image, time_s: float) -> Sighting | None:
        self._bystanders = [each for each in self._bystanders if time_s - each.seen_s < _BYSTANDER_MEMORY_S]
        hand = self._track(image, self._region, time_s) if self._region else None
        if hand is None:
            self._region = None
            hand = self._find(image, time_s)
        if hand:
            self._region, self._seen_s = _steadied(self._region, region_around(hand.points_px)), time_s
        self.refused = hand is None and time_s - self._refused_s < _SIDE_MEMORY_S
        if hand and hand.chance_of(self.side) > _SIDE_IN_DOUBT:
            return replace(hand, right=float(self.side == "right"))
        return hand

    def _track(self, image: Image, region: Region, time_s: float) -> Sighting | None:
        hand = self._search.again(image, region)
        if hand is None:
            return None
        share = 1 - math.exp((self._seen_s - time_s) / _SIDE_MEMORY_S)
        self._agreement += share * (hand.chance_of(self.side) - self._agreement)
        if not self._settled:
            if self._agreement < _SIDE_IN_DOUBT:
                self.side, self._agreement = hand.side, 1 - self._agreement
            if time_s - self._found_s < _SETTLED_S:
                return hand
        elif time_s - self._looked_s < (_LOOK_AROUND_EVERY_S if self._agreement > 0.5 else _SIDE_MEMORY_S):
            return hand
        return self._look_around(image, hand, time_s)

    def _look_around(self, image: Image, hand: Sighting, time_s: float) -> Sighting | None:
        """Note who else is in view, and go back to the patient if the crop has slid onto another's hand."""
        others = self._search.hands(image, views_of(image)[0], [hand.region])
        self._looked_s = time_s
        chosen: Sighting | None = hand
        if not self._settled:
            chosen = likeliest([hand, *others], image, self._expected) or hand
            self.side, self._settled = self.side if chosen is hand else chosen.side, True
        elif self._agreement < 0.5 and (others or self._bystanders):
            chosen = likeliest([other for other in others if other.side == self.side], image, self.side)
        if chosen is not hand:
            self._region, self._agreement = None, 1.0
        self._note([other for other in (hand, *others) if other is not chosen], time_s)
        return chosen

    def _find(self, image: Image, time_s: float) -> Sighting | None:
        if self._settled and self.side != self._expected and time_s - self._seen_s > _DOUBTFUL_LOCK_S:
            self._settled, self._bystanders = False, []
        # One view a frame keeps up with the camera; every other one is the plain view.
        views = views_of(image)
        view = views[self._searches // 2 % (len(views) - 1) + 1 if self._searches % 2 else 0]
        self._searches += 1
        hands = self._search.hands(image, view)
        if self._settled:
            hand = likeliest([each for each in hands if self._may_be_the_patients(each)], image, self.side)
        else:
            hand = likeliest(hands, image, self._expected)
        if hand:
            if not self._settled:
                self.side = self._expected if hand.chance_of(self._expected) > _SIDE_IN_DOUBT else hand.side
            self._agreement = hand.chance_of(self.side)
            self._found_s = self._looked_s = time_s
            self._searches = 0
        elif hands:
            self._refused_s = time_s
        if self._settled:
            self._note([other for other in hands if other is not hand], time_s)
        return hand

    def _may_be_the_patients(self, hand: Sighting) -> bool:
        alike = (other for other in self._bystanders if other.side == hand.side)
        return hand.side == self.side and not any(_within_reach(other.region, hand.region) for other in alike)

    def _note(self, hands: list[Sighting], time_s: float) -> None:
        kept = [
            old for old in self._bystanders if not any(same_hand(old.region, new.region) for new in hands)
        ]
        self._bystanders = kept + [_Bystander(hand.region, hand.side, time_s) for hand in hands]


def _within_reach(first: Region, second: Region) -> bool:
    return math.hypot(first.x_px - second.x_px, first.y_px - second.y_px) < first.size_px / 2


def _steadied(old: Region | None, new: Region) -> Region:
    if old is None:
        return new
    turn_rad = math.remainder(new.turn_rad - old.turn_rad, math.tau)
    moves = (new.x_px - old.x_px, new.y_px - old.y_px, new.size_px - old.size_px, turn_rad)
    moved = math.hypot(moves[0], moves[1], moves[2] / 2, turn_rad * new.size_px / 4) / new.size_px
    share = min(moved / _NEARLY_STILL, 1.0)
    return Region(*(was + share * move for was, move in zip(old, moves, strict=True)))
