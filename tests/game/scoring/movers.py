"""Made-up people who reach out and back, each in their own way."""

import numpy as np

from game.scoring.trial import Measurement, Trial
from intent.hand.joints import JOINTS, REST_POSE
from intent.hand.movements import CHANGE_DEG

ARM = ("trunk_flexion", "shoulder_flexion", "elbow_flexion", "wrist_flexion")
EMG = Measurement("emg", 20.0, "default")


def ramp(progress):
    done = np.clip(progress, 0, 1)
    return 10 * done**3 - 15 * done**4 + 6 * done**5


def reach(
    person=0, trial=0, *, task="reach", size=1.0, slowness=1.0, lean_deg=3.0, tremor_deg=0.0,
    noise_deg=0.02, rate_hz=60.0, wait_s=0.3, elbow=1.0,
):  # fmt: skip
    habit, today = np.random.default_rng(person), np.random.default_rng([person, trial, 1])
    sizes = np.exp(habit.normal(0, 0.1, 5) + today.normal(0, 0.05, 5))
    leg_s = slowness * sizes[4]
    time_s = np.arange(0, 2 * leg_s + 2 * wait_s, 1 / rate_hz)
    course = ramp((time_s - wait_s) / leg_s) - ramp((time_s - wait_s) / leg_s - 1)
    changes = np.array([lean_deg, 70 * size, -50 * size * elbow, 15 * size]) * sizes[:4]
    angles = np.array([2.0, 10.0, 90.0, 5.0]) + course[:, None] * changes
    angles[:, 1:] += tremor_deg * np.sin(2 * np.pi * 5 * time_s)[:, None]
    angles += today.normal(0, noise_deg, angles.shape)
    return Trial(f"P{person}", task, str(trial), time_s, ARM, angles)


def group(people, trials=3, **ways):
    return [reach(person, trial, **ways) for person in people for trial in range(trials)]


def grip(trial=0, *, amount=1.0, steps=1, measured=EMG):
    """The virtual hand closing, in one go or in several steps with pauses between."""
    size, duration_s = np.exp(np.random.default_rng(trial).normal(0, 0.08, 2))
    time_s = np.arange(0, duration_s * steps + 0.6, 1 / measured.rate_hz)
    progress = (time_s - 0.3) / duration_s
    course = sum(ramp((progress - step) * min(steps, 2)) for step in range(steps)) / steps
    angles = REST_POSE + 0.8 * amount * size * course[:, None] * CHANGE_DEG["close"]
    return Trial("ann", "close", str(trial), 100 + time_s, JOINTS, angles, measured)
