"""The process that `GameProcess` starts: it does one job, with the window on its main thread."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from intent.errors import UserError

if TYPE_CHECKING:
    from game.play.console_pipe import ConsolePipe


def _do(console: "ConsolePipe", folder: Path) -> None:
    from game.cli.options import input_options
    from game.play.patient_calibration import calibrate_patient
    from game.play.patient_level import play_patient_level
    from game.play.patient_session import play_session
    from game.play.visit import Visit
    from game.records.store import Store
    from game.render.screen import has_display
    from intent.engine.link import Setup

    job = console.job
    with Store(folder) as store:
        patient = store.patients.get(job.patient_id)
        extras = Setup((), options=input_options(method=job.method))
        visit = Visit(store, patient, patient.programme, extras, not has_display(), job.real_time, [console])
        visit = replace(visit, warn=lambda warning: console.tell(warning=warning))
        console.tell(windowed=not visit.headless)
        if job.kind == "calibration":
            calibrate_patient(visit, job.manner, job.movements)
        elif job.kind == "range":
            from game.play.patient_range import measure_patient_range

            measure_patient_range(visit)
        else:
            console.tell(session=visit.session_id)
            if job.level:
                play_patient_level(visit, job.level)
            else:
                play_session(visit)


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The engine's process loads this module again, and should not pay for the game's imports.
    from game.play.console_pipe import ConsolePipe

    console = ConsolePipe()
    try:
        _do(console, Path(sys.argv[1]))
    except (UserError, OSError) as error:
        console.end(str(error))
    except KeyboardInterrupt:
        console.end("The window was closed before the start.")
    else:
        console.end()


if __name__ == "__main__":
    main()
