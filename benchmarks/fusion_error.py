"""Fusion against each input alone, on a SIMULATED arm seen by EMG and tags at once.

    python benchmarks/fusion_error.py [SEED...]

One calibration trains both inputs. The person then makes each movement at several strengths, and the error is
the RMS difference, over every movement and moment, between the decoded effort and their true one.
The same signals are replayed with each fault, which lasts from the first third of the run to its end.
"""

import sys
from dataclasses import replace

import numpy as np

from intent.calibration.schedule import USUAL_MOVEMENTS
from intent.engine.engine import Engine
from intent.engine.link import Setup
from intent.engine.offline import calibrate_simulated
from intent.messages import Prompt
from intent.simulation.person import SINGLE_MOVEMENTS

BOTH = ("emg:sim", "tags:sim")
STEP_S = 0.025
STRENGTHS = (0.3, 0.6, 0.9)
HOLD_S, REST_S = 3.0, 1.5
COLUMNS = [SINGLE_MOVEMENTS.index(movement) for movement in USUAL_MOVEMENTS]


def dead_channels(samples):
    return replace(samples, values=samples.values * [1, 0, 0, 1, 1, 0, 1, 1])


def loose_electrode(samples):
    hum = 2000 * np.sin(2 * np.pi * 50 * samples.time_s)[:, None] * [0, 0, 1, 0, 0, 0, 0, 0]
    noise = np.random.default_rng(round(samples.time_s[0] * 1000)).normal(0, 0.2, hum.shape)
    return replace(samples, values=samples.values + hum * (1 + noise))


def covered(frame, share=1.0):
    image = frame.image.copy()
    image[:, : round(share * image.shape[1])] = 20
    return replace(frame, image=image)


FAULTS = {
    "EMG unplugged": (0, lambda _: None),
    "three dead channels": (0, dead_channels),
    "a loose electrode": (0, loose_electrode),
    "lens covered": (1, covered),
    "half the tags hidden": (1, lambda frame: covered(frame, 0.5)),
}


def performance(seed):
    """Return, for each step, the items that each input gave and the true efforts."""
    random = np.random.default_rng(seed)
    targets = [{movement: strength} for movement in USUAL_MOVEMENTS for strength in STRENGTHS]
    steps = []
    with Engine(Setup(BOTH, will_calibrate=True, seed=seed)) as engine:
        for source in engine.inputs:
            source.source.read(5.0)  # Other noise and sway than the calibration's at the same moment.
        for index in random.permutation(len(targets)):
            for prompt, seconds in ((Prompt(), REST_S), (Prompt(targets[index]), HOLD_S)):
                engine.person.hear(prompt, 5.0 + len(steps) * STEP_S)
                for _ in range(round(seconds / STEP_S)):
                    now_s = 5.0 + (len(steps) + 1) * STEP_S
                    items = [source.source.read(now_s) for source in engine.inputs]
                    steps.append((now_s, items, engine.person.effort(np.array([now_s]))[0, COLUMNS]))
    return steps


def readings_of(steps, which, model, fault=None):
    with Engine(Setup((BOTH[which],), model)) as engine:
        decoder = engine.inputs[0].decoder
        for number, (_, items, _) in enumerate(steps):
            given = map(fault, items[which]) if fault and 3 * number > len(steps) else items[which]
            yield [reading for item in given if item for reading in decoder.push(item)]


def error(steps, readings, model):
    """`readings` maps each input's number to what it decoded at each step."""
    shown = []
    with Engine(Setup(tuple(BOTH[which] for which in readings), model)) as engine:
        for number, (now_s, _, _) in enumerate(steps):
            for index, decoded in enumerate(readings.values()):
                for reading in decoded[number]:
                    engine.fusion.hear(index, reading, reading.time_s)
            efforts = engine.fusion.intent_at(now_s).activations
            shown.append([efforts.get(movement, 0.0) for movement in USUAL_MOVEMENTS])
    return float(np.sqrt(np.mean((np.array(shown) - [truth for *_, truth in steps]) ** 2)))


def errors_for(seed):
    """Return, for each condition, the errors of EMG alone, tags alone and fusion."""
    model = calibrate_simulated(Setup(BOTH, seed=seed), USUAL_MOVEMENTS)
    steps = performance(seed)
    sound = {which: list(readings_of(steps, which, model)) for which in (0, 1)}
    conditions = {"both sound": sound} | {
        name: sound | {which: list(readings_of(steps, which, model, fault))}
        for name, (which, fault) in FAULTS.items()
    }
    return {
        name: [error(steps, chosen, model) for chosen in ({0: both[0]}, {1: both[1]}, both)]
        for name, both in conditions.items()
    }


if __name__ == "__main__":
    people = [errors_for(int(seed)) for seed in sys.argv[1:] or ("10", "11", "12", "13")]
    print(f"{'simulated':22} {'EMG':>7} {'tags':>7} {'fusion':>7}   against the better alone (worst person)")
    for name in people[0]:
        errors = np.array([person[name] for person in people])
        change = errors[:, 2] / errors[:, :2].min(axis=1) - 1
        print(
            f"{name:22}",
            *(f"{each:7.4f}" for each in errors.mean(axis=0)),
            f"  {change.mean():+.0%} ({change.max():+.0%})",
        )
