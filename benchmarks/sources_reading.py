"""CPU time and memory to read a long EMG recording, beside numpy, and the cost of polling a live device.

python benchmarks/sources_reading.py [--minutes 100]
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

RATE_HZ, CHANNELS = 1000, 8


def write_recording(path, minutes):
    from intent.tables.writing import table_writer

    rows = 60 * RATE_HZ
    emg = np.random.default_rng(0).normal(0, 40, (CHANNELS, rows)).round(3)
    with table_writer(path) as write:
        for minute in range(minutes):
            time_s = (minute * rows + np.arange(rows)) / RATE_HZ
            write({"time_s": time_s} | {f"ch{number + 1}": values for number, values in enumerate(emg)})


def with_mirrorhand(path):
    from intent.sources.emg import open_emg

    source, rows = open_emg(str(path)), 0
    while not source.finished:
        rows += sum(len(run.time_s) for run in source.read(np.inf))
    return rows


def with_numpy(path):
    return len(np.loadtxt(path, delimiter=",", skiprows=1))


def measured(read, path):
    start_s = time.process_time()
    rows = read(path)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return rows, time.process_time() - start_s, peak / (1e6 if sys.platform == "darwin" else 1e3)


def in_own_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def polling():
    from intent.sources.emg import open_emg

    source = open_emg("brainflow/synthetic")
    costs_us = {False: [], True: []}
    for _ in range(5000):
        start_s = time.thread_time()
        runs = source.read(time.perf_counter())
        costs_us[bool(runs)].append(1e6 * (time.thread_time() - start_s))
        time.sleep(0.0005)
    source.close()
    idle_us, busy_us = np.median(costs_us[False]), np.median(costs_us[True])
    print(f"Polling BrainFlow's synthetic board: {idle_us:.0f} µs idle, {busy_us:.0f} µs with samples")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=100)
    minutes = parser.parse_args().minutes
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "arm.csv"
        in_own_process(write_recording, path, minutes)
        size_mb = path.stat().st_size / 1e6
        print(f"{minutes} minutes, {CHANNELS} channels, {RATE_HZ} Hz: {size_mb:.0f} MB of CSV")
        for name, read in (("mirrorhand", with_mirrorhand), ("numpy.loadtxt", with_numpy)):
            rows, cpu_s, peak_mb = in_own_process(measured, read, path)
            print(f"{name:14} {rows} rows in {cpu_s:.1f} s of CPU, {peak_mb:.0f} MB at most")
    polling()


if __name__ == "__main__":
    main()
