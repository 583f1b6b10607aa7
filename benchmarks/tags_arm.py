"""The default tag decoder on the project's own simulated arm, drawn as video: all figures are simulated.

Short stumps at a laptop's distance, a 30 s hold, ten minutes of rest, and stickers put on again the next day.
"""

import argparse
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import cv2
import numpy as np

from game.exercises.level import load_level
from game.play.single_level import play_level
from intent.calibration.schedule import USUAL_MOVEMENTS, Step, full_schedule, labels_of, refresh_schedule
from intent.engine.link import Setup
from intent.errors import UserError
from intent.learning.model import Model
from intent.simulation.person import SimulatedPerson
from intent.simulation.tags import RATE_HZ, Setting, SimulatedCamera
from intent.tags.decoder import TagDecoder
from intent.tags.learner import TagLearner

LAPTOP = Setting(distance_m=0.55, size_px=(1280, 720))
GRIP = ("open", "close")
REACHED, STILL = 0.6, 0.15


def perform(seed, setting, steps, consumer):
    """Return the cues, and what the consumer gave for each frame of each step. It hears no prompts."""
    person = SimulatedPerson(seed)
    camera, now_s, done, results = SimulatedCamera(person, setting), 0.0, [], []
    for step in steps:
        done.append((now_s, step))
        person.hear(step.prompt, now_s)
        seconds = np.linspace(now_s, now_s + step.duration_s, int(step.duration_s) + 2)[1:]
        results.append([consumer.push(frame) for until_s in seconds for frame in camera.read(until_s)])
        now_s += step.duration_s
    return labels_of(done), results


def calibrate(seed, setting, steps, earlier=None):
    learner = TagLearner("the arm", None, None, earlier)
    return learner.fit(perform(seed, setting, steps, learner)[0])


def play(seed, setting, section, steps):
    """Return each step's (frames, movements) activations, and the advice at the end."""
    decoder = TagDecoder(section, "the arm", live=False)
    results = perform(seed, replace(setting, take=setting.take + 1), steps, decoder)[1]
    rows = [
        [[each[0].activations.get(name, 0.0) for name in section.labels[1:]] for each in step]
        for step in results
    ]
    return list(map(np.array, rows)), decoder.status().advice


def share_right(seed, setting, section):
    """The share of moves and rests whose last second shows the movement asked for, and no other."""
    steps = full_schedule(section.labels[1:], 2)
    right = []
    for step, activations in zip(steps, play(seed, setting, section, steps)[0], strict=True):
        level, asked = activations[-int(RATE_HZ) :].mean(axis=0), np.array(section.labels[1:]) == step.label
        right.append((step.label == "rest", (level[asked] > REACHED).all() and (level[~asked] < STILL).all()))
    return [np.mean([good for resting, good in right if resting == which]) for which in (False, True)]


def short_stumps(seeds):
    """Calibrate, then let the simulated person play a level through the whole engine."""
    for tags in (4, 6):
        setting, results, errors = replace(LAPTOP, tags=tags), [], []
        for seed in seeds:
            section = calibrate(seed, setting, full_schedule(GRIP))
            errors += section.errors.values()
            camera = partial(SimulatedCamera, setting=replace(setting, take=1))
            with patch("intent.engine.kinds.tags.SimulatedCamera", camera):
                setup = Setup(("tags:sim",), Model({"tags": section}), seed=seed)
                results.append(play_level(load_level("open-close"), setup, headless=True).as_json())
        completed, trials = (sum(result[count] for result in results) for count in ("completed", "trials"))
        print(
            f"{tags} tags at 55 cm, arm free: held-out error {np.mean(errors):.3f}; "
            f"{completed} of {trials} trials of the level open-close completed",
            flush=True,
        )


def hold_and_rest(seeds, sections, rest_s):
    steps = [Step("rest", 3, 0), Step("close", 32, 0), Step("rest", rest_s, 0)]
    figures = []
    for seed, section in zip(seeds, sections, strict=True):
        _, hold, rest = play(seed, Setting(), section, steps)[0]
        fist = hold[:, section.labels[1:].index("close")]
        figures.append([fist[15:45].mean(), fist[-30:].mean(), rest[30:].mean(), rest[30:].max()])
    first, last, mean, _ = np.mean(figures, axis=0)
    print(f"A held fist reads {first:.2f} at first and {last:.2f} after 30 s")
    print(
        f"Over {rest_s} s of rest the output averages {mean:.4f}, and is at most {np.max(figures, 0)[3]:.2f}",
        flush=True,
    )


def next_day(seeds, sections):
    setting, noticed, moved, right = Setting(day=1), 0, 0.0, []
    for seed, section in zip(seeds, sections, strict=True):
        activations, advice = play(seed, setting, section, full_schedule(GRIP, 1))
        noticed, moved = noticed + (advice == "refresh"), max(moved, np.vstack(activations).max())
        try:
            right.append(
                share_right(
                    seed, setting, calibrate(seed, setting, refresh_schedule(USUAL_MOVEMENTS), section)
                )
            )
        except UserError:
            right.append([0.0, 0.0])
    moves, rests = np.mean(right, axis=0)
    print(f"Stuck on again: noticed for {noticed} of {len(seeds)}, and the hand moved by at most {moved:.2f}")
    print(
        f"After a 10 s refresh on four of six movements: {moves:.0%} of moves and {rests:.0%} of rests right"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="*", type=int, default=[11, 12], help="the simulated people")
    parser.add_argument("--soak", action="store_true", help="rest for ten minutes instead of one")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    seeds = arguments.seeds
    short_stumps(seeds)
    sections = [calibrate(seed, Setting(), full_schedule(USUAL_MOVEMENTS)) for seed in seeds]
    moves, rests = np.mean(
        [share_right(seed, Setting(), section) for seed, section in zip(seeds, sections, strict=True)], axis=0
    )
    print(f"Ten tags, six movements, the same day: {moves:.0%} of moves and {rests:.0%} of rests right")
    hold_and_rest(seeds, sections, 600 if arguments.soak else 60)
    next_day(seeds, sections)


if __name__ == "__main__":
    main()
