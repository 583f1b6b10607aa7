"""How long each page of the console takes, with 200 patients and 20,000 sessions and with a tenth of that.

A tenth is taken in two ways: a tenth of the patients, and a tenth of each patient's sessions. Every visit is
to another patient, so nothing about them is cached. A figure is the server's CPU time for the page, the
median of the visits; on a quiet machine that is also the wait. `first` is the first visit after start-up.
The records take 2 GB of the temporary folder.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import httpx
import psutil
from records_clinic import fill

from game.records.store import Store

CLINICS = ((200, 100), (20, 100), (200, 10))
"""Patients, and sessions each."""
VISITS = 15
TABS = ("input", "programme", "progress", "quality", "sessions", "notes", "files", "profile", "report")


def paths_for(store: Store, patient_id: str) -> dict[str, str]:
    patient = f"/patients/{patient_id}"
    session_id = store.sessions.of(patient_id, 1)[0].id
    session = f"{patient}/sessions/{session_id}"
    task = urlencode({"task": store.progress.tasks(patient_id)[0]})
    return {
        "patients": "/patients",
        "overview": patient,
        **{tab: f"{patient}/{tab}" for tab in TABS},
        "session": session,
        "replay frames": f"{session}/frames/{store.sessions.repetitions(session_id)[0].position}",
        "levels": "/levels",
        "level editor": "/levels/match",
        "backup": "/files",
        "home": "/home",
        "picture: level": "/levels/match/picture.jpg",
        "picture: limb": f"{patient}/limb.jpg",
        "picture: clusters": f"{patient}/quality/clusters.png?{task}",
    }


def cpu_s(pid: int) -> float:
    """psutil counts in steps of 10 ms, and Linux has a finer clock."""
    if sys.platform == "linux":
        return time.clock_gettime((~pid << 3) | 2)  # As clock_getcpuclockid makes it.
    return sum(psutil.Process(pid).cpu_times()[:2])


@contextmanager
def console_on(folder: Path) -> Iterator[tuple[int, httpx.Client]]:
    command = [sys.executable, "-m", "game", "console", "--no-browser"]
    env = os.environ | {"MIRRORHAND_HOME": str(folder)}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[-1]
            with httpx.Client(base_url=address.partition("?")[0], trust_env=False, timeout=60) as client:
                client.get(address)
                while psutil.Process(server.pid).cpu_percent(interval=2) > 2:
                    pass  # It is drawing the gallery.
                yield server.pid, client
        finally:
            server.terminate()


def main() -> None:
    times_ms: dict[str, dict[tuple[int, int], list[float]]] = {}
    sizes_mb = []
    for clinic in CLINICS:
        with tempfile.TemporaryDirectory() as folder:
            with Store(Path(folder)) as store:
                visits = [paths_for(store, patient) for patient in fill(store, *clinic)[: VISITS + 1]]
            with console_on(Path(folder)) as (pid, client):
                for paths in visits:
                    for name, path in paths.items():
                        began_s = cpu_s(pid)
                        client.get(path).raise_for_status()
                        times_ms.setdefault(name, {}).setdefault(clinic, []).append(
                            1000 * (cpu_s(pid) - began_s)
                        )
                sizes_mb.append(psutil.Process(pid).memory_info().rss / 1e6)
    sizes = [f"{patients}×{each}" for patients, each in CLINICS]
    print(
        f"{'ms':18} {'first':>7}",
        *(f"{size:>7}" for size in sizes),
        *(f"{'÷ ' + size:>9}" for size in sizes[1:]),
    )
    for name, by_clinic in times_ms.items():
        large, *tenths = (statistics.median(by_clinic[clinic][1:]) for clinic in CLINICS)
        figures = (f"{ms:7.1f}" for ms in (by_clinic[CLINICS[0]][0], large, *tenths))
        print(f"{name:18}", *figures, *(f"{large / tenth:9.2f}" for tenth in tenths))
    print(f"{'memory, MB':26}", *(f"{megabytes:7.0f}" for megabytes in sizes_mb))


if __name__ == "__main__":
    main()
