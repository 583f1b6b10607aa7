#!/usr/bin/env python3
"""Set up everything that is missing, then run a command in the project's environment.

    python3 start.py mirrorhand demo
    python3 start.py pytest

It needs only Python, and installs nothing outside this folder.
"""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TOOLS = ROOT / ".tools"
UV = "uv>=0.9,<1"


def uv_program() -> Path:
    scripts = sysconfig.get_path("scripts", "venv", {"base": str(TOOLS)})
    program = Path(scripts) / ("uv.exe" if os.name == "nt" else "uv")
    if not program.exists():
        print("Setting up. The first time takes a minute or two…", file=sys.stderr)
        if subprocess.call([sys.executable, "-m", "venv", str(TOOLS)]):
            sys.exit("Python could not make an environment. On Debian or Ubuntu, install python3-venv.")
        if subprocess.call([str(program.with_name("python")), "-m", "pip", "install", "--quiet", UV]):
            sys.exit("The installer uv could not be fetched. Check the connection to the internet.")
    return program


def main() -> int:
    words = sys.argv[1:] or ["mirrorhand"]
    groups = ["--no-dev"] if words[0] == "mirrorhand" else []
    command = [str(uv_program()), "run", "--project", str(ROOT), "--frozen", *groups, *words]
    if os.name != "nt":
        os.execv(command[0], command)
    try:
        return subprocess.call(command)
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
