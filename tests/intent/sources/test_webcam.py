import math
import time
from contextlib import closing

import cv2
import numpy as np
import pytest

from intent.errors import UserError
from intent.sources import webcam
from intent.sources.video import open_video


class Device:
    """A camera, number 0, that writes its count of frames into each picture."""

    def __init__(self):
        self.plugged_in, self.frames, self.handles, self.settings = True, 0, 0, {}


@pytest.fixture
def device(monkeypatch):
    device = Device()

    class Capture:
        def __init__(self, number, _back_end):
            self.opened = number == 0 and device.plugged_in and not device.handles
            device.handles += self.opened

        def isOpened(self):
            return self.opened

        def set(self, setting, value):
            device.settings[setting] = value

        def get(self, _setting):
            return -1.0

        def grab(self):
            time.sleep(0.002)
            device.frames += device.plugged_in
            return device.plugged_in

        def retrieve(self):
            return True, np.resize(np.array([device.frames], ">u4").view(np.uint8), (1, 4, 3))

        def release(self):
            device.handles -= self.opened

    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    monkeypatch.setattr(webcam, "RETRY_S", 0.01)
    return device


def until(condition):
    while not (result := condition()):
        time.sleep(0.002)
    return result


def count_in(frame):
    return int.from_bytes(frame.image.tobytes()[:4], "big")


def test_a_slow_reader_gets_only_the_newest_frame_stamped_on_the_live_clock(device):
    began_s = time.perf_counter()
    with closing(open_video("0")) as camera:
        until(lambda: device.frames > 20)
        (frame,) = camera.read(math.inf)
    assert count_in(frame) >= 20
    assert began_s < frame.time_s < time.perf_counter()
    assert device.settings[cv2.CAP_PROP_FOURCC] == int.from_bytes(b"MJPG", "little")


def test_readers_share_one_camera_until_the_last_closes(device):
    first, second = open_video("0"), open_video("0")
    assert until(lambda: first.read(math.inf))
    assert webcam.list_cameras().keys() == {0}
    first.close()
    first.close()
    closed_at = device.frames
    assert until(lambda: [frame for frame in second.read(math.inf) if count_in(frame) > closed_at])
    second.close()
    assert until(lambda: device.handles == 0)


def test_an_unplugged_camera_is_silent_and_comes_back_by_itself(device):
    with closing(open_video("0")) as camera:
        until(lambda: camera.read(math.inf))
        device.plugged_in = False
        until(lambda: device.handles == 0)
        camera.read(math.inf)
        assert camera.read(math.inf) == []
        device.plugged_in = True
        assert until(lambda: camera.read(math.inf))


@pytest.mark.parametrize("number", ["3", "99999999999999999999"])
def test_a_camera_that_is_not_there_is_explained(device, number):
    with pytest.raises(UserError, match=f"Camera {number} cannot be opened"):
        open_video(number)
