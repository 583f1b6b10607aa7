"""Tracking and decoding a 720p frame, beside pupil-apriltags on the whole frame with poses at decimate 2.

Both get the same frames in turn, on one thread, and are timed in CPU time. The peer is handed grey pictures;
ours turns them grey itself. The frames are the project's simulated arm, or `--video` with `--model`.
"""

import argparse
import os
import time
from itertools import islice
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import cv2
import numpy as np
from pupil_apriltags import Detector
from tags_arm import calibrate

from intent.calibration.schedule import USUAL_MOVEMENTS, full_schedule
from intent.learning.model_file import load_model
from intent.simulation.person import SINGLE_MOVEMENTS
from intent.simulation.tags import RATE_HZ, Forearm, Setting
from intent.sources.source import Frame
from intent.sources.video import frames_of, open_video
from intent.tags.decoder import TagDecoder
from intent.tags.lens import lens_from_json

SETTING = Setting(distance_m=0.28, size_px=(1280, 720))
FRAMES = 600


class Peer(Detector):
    def __del__(self):
        """The library's own can crash the exit."""


def simulated(truth):
    forearm = Forearm(0, SETTING)
    for time_s in np.arange(FRAMES) / RATE_HZ:
        truth.append(forearm.corners(time_s, np.sin(time_s) ** 2 * (np.array(SINGLE_MOVEMENTS) == "close")))
        yield Frame(time_s, forearm.picture(time_s, truth[-1]))


def jitter_px(found, truth):
    """The spread of each corner about its own mean error."""
    hidden = np.full((4, 2), np.nan)
    errors = (
        np.array([[tags.get(tag, hidden) for tag in range(len(truth[0]))] for tags in found])
        - truth[: len(found)]
    )
    return np.sqrt(np.nanmean(np.nanvar(errors, axis=0)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--video", type=Path, help="with true corners in a corners.npz beside it, if known")
    parser.add_argument("--model", type=Path)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    truth = []
    if arguments.video:
        section, frames = (
            load_model(arguments.model).sections["tags"],
            frames_of(open_video(str(arguments.video))),
        )
        if (known := arguments.video.with_name("corners.npz")).exists():
            truth = list(np.load(known)["corners"])
    else:
        section, frames = calibrate(0, SETTING, full_schedule(USUAL_MOVEMENTS, 2)), simulated(truth)
    decoder, peer = TagDecoder(section, "the video", live=False), Peer(families="tag36h11", quad_decimate=2)
    lens = lens_from_json(section.settings["lens"])
    intrinsics = lens.arrays[0][[0, 1, 0, 1], [0, 1, 2, 2]]
    seconds, ours, theirs = [], [], []
    while batch := list(islice(frames, 15)) if len(ours) < FRAMES else []:
        greys = [cv2.cvtColor(frame.image, cv2.COLOR_BGR2GRAY) for frame in batch]
        start_s = time.process_time()
        for frame in batch:
            decoder.push(frame)
            ours.append(decoder.status().tags)
        middle_s = time.process_time()
        found = [peer.detect(grey, True, intrinsics, lens.tag_size_m) for grey in greys]
        seconds.append([middle_s - start_s, time.process_time() - middle_s])
        theirs += [{tag.tag_id: tag.corners[[1, 0, 3, 2]] - 0.5 for tag in tags} for tags in found]
    ours_ms, theirs_ms = 1000 * np.mean(seconds[1:], axis=0) / 15
    print(f"Tracking and decoding: {ours_ms:.2f} ms a frame. pupil-apriltags: {theirs_ms:.1f} ms.")
    print(f"{theirs_ms / ours_ms:.1f} times faster")
    ours_seen, theirs_seen = (np.mean(list(map(len, found))) for found in (ours, theirs))
    print(f"Tags in a frame: {ours_seen:.2f}. pupil-apriltags: {theirs_seen:.2f}")
    if truth:
        print(f"Jitter: {jitter_px(ours, truth):.3f} px. pupil-apriltags: {jitter_px(theirs, truth):.3f} px")


if __name__ == "__main__":
    main()
