from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pytest

from game.render.anchor import AnchorFinder
from game.render.ar import ArCanvas
from game.render.headless import HeadlessView
from game.scene import Appearance, Hud, Limb, Prop, Scene
from intent.hand.movements import pose_of
from tests.game.render import stump_video as video

ANCHOR_AND_WRIST_M = np.array([(0.0, 0.0, 0.0), (0.035, 0.0, -0.14)])
TAGS = pytest.mark.parametrize("tags", [video.MARKER, video.STICKERS], ids=["marker", "stickers"])
STILL = video.stump_pose(0.0)
OPEN_HAND = Scene((Limb(pose_of({"open": 1})),), hud=Hud(title="AR"))


def followed(tags, sway, frames):
    finder, centre_m = AnchorFinder(), np.mean(list(tags.values()), axis=(0, 1))
    for time_s in np.arange(frames) / video.RATE_HZ:
        pose = video.stump_pose(time_s, sway)
        anchor = finder.find(video.frame_of(time_s, pose, tags))
        drawn_px = video.pixels_of(ANCHOR_AND_WRIST_M, anchor.to_camera, anchor.lens.matrix)
        yield drawn_px - video.pixels_of(ANCHOR_AND_WRIST_M + centre_m, pose)


def shown(scene, *frames):
    with closing(HeadlessView((640, 360), ArCanvas)) as view:
        for frame in frames:
            view.draw(scene, frame)
            picture = view.image().astype(int)
    return picture


@TAGS
def test_the_limb_keeps_within_5_px_of_a_moving_stump(tags):
    assert np.linalg.norm(list(followed(tags, 1.0, 40)), axis=-1).max() < 5


@TAGS
def test_the_limb_shakes_by_under_1_px_on_a_still_stump(tags):
    assert np.ptp(list(followed(tags, 0.0, 20)), axis=0).max() < 1


def test_the_limb_fades_where_it_was_when_the_marker_is_lost_and_comes_back_with_it():
    finder, seen = AnchorFinder(), [True] * 2 + [False] * 7 + [True] * 7
    anchors = [
        finder.find(video.frame_of(number / 10, STILL, video.MARKER if visible else {}))
        for number, visible in enumerate(seen)
    ]
    opacities = [anchor.opacity if anchor else 0.0 for anchor in anchors]
    assert (opacities[1], opacities[8], opacities[-1]) == pytest.approx((1, 0, 1))
    assert np.abs(np.diff(opacities)).max() < 0.25
    assert (anchors[4].to_camera == anchors[1].to_camera).all()


def test_the_limb_stays_put_when_most_stickers_are_covered():
    finder = AnchorFinder()
    few = {tag: video.STICKERS[tag] for tag in (0, 1, 3)}
    whole, covered = (
        finder.find(video.frame_of(n / 30, STILL, tags)) for n, tags in enumerate((video.STICKERS, few))
    )
    assert covered.opacity == 1
    assert covered.to_camera == pytest.approx(whole.to_camera, abs=0.005)


@pytest.mark.parametrize(("side", "thumb_sign"), [("right", 1), ("left", -1)])
def test_the_drawn_hand_is_at_the_end_of_the_mirrored_stump_with_its_thumb_on_the_right_side(
    side, thumb_sign
):
    frame = video.frame_of(0.0, STILL, video.MARKER)
    limb = (
        np.abs(
            shown(replace(OPEN_HAND, appearance=Appearance(side)), frame)
            - shown(Scene(hud=OPEN_HAND.hud), frame)
        ).max(2)
        > 25
    )

    def covered(point_m):
        x, y = video.pixels_of(point_m, STILL)[0] / 2
        return limb[round(y), round(639 - x)]

    assert covered((0.035, 0.0, -0.2))
    assert covered((0.015, 0.08 * thumb_sign, -0.205))
    assert not covered((0.015, -0.08 * thumb_sign, -0.205))


def test_ar_looks_as_it_should(looks_like):
    marker, stickers, bare = (video.frame_of(0.0, STILL, tags) for tags in (video.MARKER, video.STICKERS, {}))
    far = video.frame_of(0.0, video.stump_pose(0.0, distance_m=0.9), video.MARKER)
    egg = Prop("egg", (-0.04, 0.0, -0.08), (0.045, 0.06, 0.045), (0.97, 0.9, 0.8))
    pictures = [
        shown(OPEN_HAND, stickers),
        shown(replace(OPEN_HAND, appearance=Appearance("left", above_elbow=True)), far),
        shown(replace(OPEN_HAND, props=(egg,)), marker),
        shown(OPEN_HAND, bare),
        shown(OPEN_HAND, None),
    ]
    looks_like(np.vstack(pictures), "ar")


def test_a_level_can_be_played_in_ar_on_a_video(mirrorhand, tmp_path):
    film = cv2.VideoWriter(str(tmp_path / "stump.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 1, video.SIZE)
    for _ in range(3):
        film.write(video.frame_of(0.0, STILL, video.MARKER).image)
    film.release()
    mirrorhand(
        "play", "imagine", "--view", "ar", "--picture", "stump.avi", "--headless", "--screenshot", "ar.png"
    )
    x, y = video.pixels_of((0.035, 0.0, -0.17), STILL)[0].astype(int)
    blue, _, red = cv2.imread(str(tmp_path / "ar.png"))[y, 1279 - x].astype(int)
    assert red > blue + 30


def test_the_limb_does_not_blink_when_the_stickers_are_rearranged():
    finder = AnchorFinder()
    staggered = {tag: each + np.array([0, 0, 0.04 * (tag % 2)]) for tag, each in video.STICKERS.items()}
    layouts = [video.STICKERS, staggered, staggered]
    assert all(finder.find(video.frame_of(n / 4, STILL, tags)) for n, tags in enumerate(layouts))
