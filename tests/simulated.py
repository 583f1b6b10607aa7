"""Calibrations and recordings of the simulated arm, shared by tests."""

from functools import cache

import numpy as np

from intent.calibration.schedule import full_schedule, labels_of
from intent.engine.link import Setup
from intent.engine.offline import calibrate_simulated
from intent.simulation.emg import SimulatedEmg
from intent.simulation.person import SimulatedPerson
from intent.tables.writing import write_table

MOVEMENTS = ("open", "close", "wrist_flexion", "wrist_extension")


@cache
def simulated_model(inputs=("sim",), movements=MOVEMENTS):
    return calibrate_simulated(Setup(inputs), movements)


def write_recording(path, movements=MOVEMENTS, repetitions=2, spelt=None, labelled=True, start_s=0.0):
    """Write the simulated arm's EMG as CSV. `spelt` respells or swaps the labels."""
    person = SimulatedPerson()
    source = SimulatedEmg(person)
    runs, done, now_s = [], [], 0.0
    for step in full_schedule(movements, repetitions):
        done.append((now_s, step))
        person.hear(step.prompt, now_s)
        now_s += step.duration_s
        runs += source.read(now_s - 0.001)
    time_s = np.concatenate([run.time_s for run in runs])
    values = np.vstack([run.values for run in runs]).round(2)
    columns = {"time_s": (time_s + start_s).round(3), **dict(zip(source.channels, values.T, strict=True))}
    if labelled:
        columns["label"] = [(spelt or {}).get(label, label) for label in labels_of(done).at(time_s).tolist()]
    write_table(path, columns)
    return path
