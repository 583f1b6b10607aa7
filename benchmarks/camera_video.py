"""The camera on a 720p video: cost beside MediaPipe, jitter on a still hand, and the filter's delay.

    python benchmarks/camera_video.py [VIDEO]

The default is dex-retargeting's human_hand_video.mp4. MediaPipe is put in an environment of its own by uv,
and the two take turns on the same frames, on one thread each.
"""

import subprocess
import sys
import time
from pathlib import Path

import cv2
import numpy as np

from game.places import networks_folder, shipped
from intent.camera.angles import TURN, AngleMeter
from intent.camera.decoder import CameraDecoder
from intent.camera.following import Follower
from intent.camera.search import HandSearch
from intent.camera.smoothing import Smoother
from intent.sources.source import Frame
from intent.sources.video import frames_of, open_video
from scripts.camera.rooms import with_noise

TURN_FRAMES = 30
MOVING_DEG_S = 60
PEER = """
import sys, time, cv2, mediapipe
cv2.setNumThreads(1)
video = cv2.VideoCapture(sys.argv[1])
hands = mediapipe.solutions.hands.Hands(max_num_hands=1, model_complexity=1)
for line in sys.stdin:
    frames = [video.read()[1] for _ in range(int(line))]
    began = time.process_time()
    for frame in frames:
        hands.process(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB))
    print(time.process_time() - began, flush=True)
"""


def cost(video: Path, frames: list[Frame]) -> None:
    decoder = CameraDecoder("landmarks", "right", shipped("assets"), networks_folder())
    uv = ["uv", "run", "-q", "--no-project", "--isolated", "--python", "3.11", "--with", "mediapipe==0.10.21"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    turns = []
    with subprocess.Popen([*uv, "python", "-c", PEER, video], text=True, **pipes) as peer:
        for first in range(0, len(frames) - TURN_FRAMES, TURN_FRAMES):
            print(TURN_FRAMES, file=peer.stdin, flush=True)
            theirs_s, began_s = float(peer.stdout.readline()), time.process_time()
            for frame in frames[first : first + TURN_FRAMES]:
                decoder.push(frame)
            turns.append((time.process_time() - began_s, theirs_s))
    ours_ms, theirs_ms = 1000 * np.mean(turns[1:], axis=0) / TURN_FRAMES
    print(f"CPU a frame: {ours_ms:.2f} ms, MediaPipe {theirs_ms:.2f} ms, ratio {ours_ms / theirs_ms:.2f}")


def angles(frames: list[Frame]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the times at which the hand was found, and its angles before and after the filter."""
    follower, meter = (
        Follower(HandSearch(networks_folder(), shipped("assets")), "right"),
        AngleMeter(shipped("assets")),
    )
    found = [(frame, hand) for frame in frames if (hand := follower.follow(frame.image, frame.time_s))]
    time_s = np.array([frame.time_s for frame, _ in found])
    raw, smoother = np.array([meter.measure(frame.image, hand).pose for frame, hand in found]), Smoother()
    smooth = np.array([smoother.smoothed(*each) for each in zip(raw, time_s, strict=True)])
    return time_s, raw[:, : TURN + 1], smooth[:, : TURN + 1]


def delay(frames: list[Frame]) -> None:
    time_s, raw, smooth = angles(frames)
    moving = np.abs(np.gradient(smooth, time_s, axis=0)) > MOVING_DEG_S
    lags_s = np.arange(0, 0.2, 0.001)
    misfits = [
        np.abs(np.column_stack([np.interp(time_s - lag_s, time_s, joint) for joint in raw.T]) - smooth)[
            moving
        ].mean()
        for lag_s in lags_s
    ]
    print(f"Found in {len(time_s) / len(frames):.1%} of frames")
    print(f"Delay on joints moving over {MOVING_DEG_S}°/s: {1000 * lags_s[np.argmin(misfits)]:.0f} ms")


def jitter(frames: list[Frame]) -> None:
    """Hold frames of the video still, with new sensor noise and a sub-pixel tremor in each copy."""
    random, spreads = np.random.default_rng(0), []
    for frame in frames[20 :: len(frames) // 12]:
        shifts = (np.column_stack([np.eye(2), random.normal(0, 0.3, 2)]) for _ in range(75))
        stills = (cv2.warpAffine(frame.image, shift, frame.image.shape[1::-1]) for shift in shifts)
        _, raw, smooth = angles(
            [Frame(n / 30, with_noise(random, still, 3.0)) for n, still in enumerate(stills)]
        )
        spreads.append((raw[30:].std(axis=0), smooth[30:].std(axis=0)))
    raw, smooth = np.swapaxes(spreads, 0, 1)
    print(
        f"Jitter (standard deviation) on {len(spreads)} still hands: {smooth.mean():.2f}°, worst hand "
        f"{smooth.mean(axis=1).max():.2f}°, worst joint {smooth.mean(axis=0).max():.2f}°; "
        f"unfiltered {raw.mean():.2f}°"
    )


if __name__ == "__main__":
    cv2.setNumThreads(1)
    default = Path(__file__).resolve().parents[2] / "shared/data/camera/dexretarget_video/hand.mp4"
    path = Path(sys.argv[1]) if sys.argv[1:] else default
    all_frames = list(frames_of(open_video(str(path))))
    cost(path, all_frames)
    delay(all_frames)
    jitter(all_frames)
