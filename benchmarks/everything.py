"""Run every benchmark in turn: each command, page, input and view, and each comparison with a peer.

    python benchmarks/everything.py [WORD...]      # only the scripts whose names hold one of the words

Use a quiet machine, and with no desktop put `xvfb-run -s "-screen 0 1280x720x24"` first. A script that lacks
its public recordings is listed at the end as unfinished.
"""

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve()


def main() -> int:
    failed = []
    for script in sorted(HERE.parent.glob("*.py")):
        runnable = script != HERE and '__name__ == "__main__"' in script.read_text(encoding="utf-8")
        if runnable and any(word in script.stem for word in sys.argv[1:] or [""]):
            print(f"\n== {script.stem}", flush=True)
            if subprocess.run([sys.executable, script], cwd=HERE.parents[1]).returncode:
                failed.append(script.stem)
    if failed:
        print(f"\nThese did not finish: {', '.join(failed)}")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
