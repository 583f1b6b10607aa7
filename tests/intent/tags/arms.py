"""Takes of the simulated arm, as corners or as frames."""

from functools import cache

import cv2
import numpy as np

from intent.calibration.cues import Amounts, Labels
from intent.simulation.person import SINGLE_MOVEMENTS
from intent.simulation.tags import Forearm, Setting
from intent.sources.source import Frame
from intent.tags.decoder import TagDecoder, reader_for
from intent.tags.learner import learn_skin
from intent.tags.take import Take

RATE_HZ = 15
REACTION_S = 0.3
MOVEMENTS = ("close", "open", "index_flexion")


def efforts_of(amounts):
    """Turn {movement: amounts over time} into (times, all movements)."""
    return sum(np.outer(levels, np.array(SINGLE_MOVEMENTS) == name) for name, levels in amounts.items())


def times(duration_s):
    return np.arange(round(duration_s * RATE_HZ)) / RATE_HZ


def take_of(amounts, setting=None, seed=0):
    forearm, efforts = Forearm(seed, setting or Setting(take=1)), efforts_of(amounts)
    time_s = np.arange(len(efforts)) / RATE_HZ
    corners = np.array([forearm.corners(*each) for each in zip(time_s, efforts, strict=True)])
    corners += np.random.default_rng(0).normal(0, 0.02, corners.shape)
    return Take(time_s, tuple(range(corners.shape[1])), corners, forearm.lens)


def frames_of(amounts, setting=None):
    forearm = Forearm(0, setting or Setting(take=1))
    for number, effort in enumerate(efforts_of(amounts)):
        time_s = number / RATE_HZ
        yield Frame(time_s, forearm.picture(time_s, forearm.corners(time_s, effort)))


def prompted(movements=MOVEMENTS, rounds=3, hold_s=2.0, rest_s=2.0):
    """Return a guided calibration's labels, and the amounts of someone who follows them a little late."""
    labels = [label for _ in range(rounds) for movement in movements for label in ("Rest", movement)]
    starts_s = np.cumsum([0] + [rest_s if label == "Rest" else hold_s for label in labels])
    cues = Labels(starts_s, np.array([*labels, ""]))
    made = cues.at(times(starts_s[-1]) - REACTION_S)
    return cues, {name: 1.0 * (made == name) for name in movements}


def waves(movements=MOVEMENTS, rounds=3):
    """Return smooth cues, one movement at a time, and the amounts of someone who follows them."""
    time_s = times(4 * rounds * len(movements))

    def asked(at_s):
        level = np.cos(np.pi * np.clip((at_s % 4 - 2) / 2.6, -0.5, 0.5)) ** 2
        return level[:, None] * (at_s[:, None] // 4 % len(movements) == np.arange(len(movements)))

    return Amounts(time_s, movements, asked(time_s)), dict(zip(movements, asked(time_s - 0.2).T, strict=True))


@cache
def calibration(tags=10):
    cues, amounts = prompted()
    return learn_skin(take_of(amounts, Setting(tags=tags)), cues)


def read(section, take, resting=False):
    """Return (frames, movements) amounts, NaN where the signal is lost."""
    reader, lost = reader_for(section, take.lens), np.full(len(section.settings["scale"]["names"]), np.nan)
    rows = [
        reader.read(time_s, corners, resting)
        for time_s, corners in zip(take.time_s, take.corners, strict=True)
    ]
    return np.array([lost if row is None else row for row in rows])


def decode(frames, live=False):
    decoder = TagDecoder(calibration(), "arm.avi", live)
    return [reading for frame in frames for reading in decoder.push(frame)], decoder.status()


def write_video(path, images, rate_hz=RATE_HZ, codec="MJPG"):
    writer = None
    for image in images:
        writer = writer or cv2.VideoWriter(
            str(path), cv2.VideoWriter.fourcc(*codec), rate_hz, image.shape[1::-1]
        )
        writer.write(image)
    writer.release()
    return path
