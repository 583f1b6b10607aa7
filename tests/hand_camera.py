"""The pretrained networks and rendered hands, for tests of the hand camera."""

import shutil
from functools import cache

import cv2
import numpy as np
import pytest

from game.places import networks_folder
from intent.camera import installing, networks
from intent.engine.kinds import Options, kind_named
from intent.errors import UserError
from intent.hand.joints import FINGERS, JOINT_INDEX
from intent.hand.movements import pose_of
from intent.learning.model import Model
from intent.sources.source import Frame
from scripts.camera.scenes import retaken
from tests.conftest import ROOT

OPEN, FIST, POINT = (pose_of({movement: 1.0}) for movement in ("open", "close", "point"))
RATE_HZ = 15
ASSETS = ROOT / "assets"


@cache
def kept_networks():
    """Return a folder with the networks. Files are swapped in whole, so workers can share it."""
    folder = ROOT / ".pytest_cache" / "networks"
    if not networks.installed(folder):
        try:
            installing.install(folder, ASSETS)
        except UserError:
            pytest.skip("needs the pretrained hand networks, which could not be downloaded")
    return folder


def install_networks():
    """Put the networks in this test's data folder, as `mirrorhand models` would."""
    networks_folder().mkdir(exist_ok=True)
    for path in kept_networks().glob("*.onnx"):
        shutil.copy(path, networks_folder())


def options(missing="right", method=None):
    return Options(method=method, side=missing, assets=ASSETS, cache=kept_networks())


def decoder(missing="right", method=None, model=None):
    return kind_named("camera").decoder(None, model or Model(), options(missing, method))


def photo(image, by=None):
    """Return the reading of one photo."""
    return (by or decoder()).push(Frame(0.0, image, "hand.png"))[0]


def film(*scenes):
    """Return the frames of still scenes, each given as (picture, seconds)."""
    stills = [image for image, seconds in scenes for _ in range(round(seconds * RATE_HZ))]
    return [Frame(number / RATE_HZ, retaken(image, number + 1)) for number, image in enumerate(stills)]


def watch(frames, by=None):
    by = by or decoder()
    return [by.push(frame)[0] for frame in frames]


def save_video(path, frames):
    writer = cv2.VideoWriter(
        str(path), cv2.VideoWriter.fourcc(*"MJPG"), RATE_HZ, frames[0].image.shape[1::-1]
    )
    for frame in frames:
        writer.write(frame.image)
    writer.release()


def curls_deg(pose):
    """Return how far each finger is bent in all."""
    return np.array([sum(pose[JOINT_INDEX[f"{f}_{j}"]] for j in ("mcp", "pip", "dip")) for f in FINGERS])


def shape(reading):
    """Name what the hand is doing: `open`, `fist`, `point`, `lost` or `other`."""
    if reading.signal == "lost":
        return "lost"
    curled = tuple(curls_deg(reading.pose) > 110)
    return {(0, 0, 0, 0): "open", (1, 1, 1, 1): "fist", (0, 1, 1, 1): "point"}.get(curled, "other")
