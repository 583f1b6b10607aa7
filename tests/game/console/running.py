"""A real console in a process of its own, and the ways in which tests use it."""

import html
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
from axe_playwright_python.sync_playwright import Axe

ROOT = Path(__file__).resolve().parents[3]
PATIENCE_S = 180

# The browser can reach this computer's loopback address, and nothing else.
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
]
# The server may close an idle connection just as it is used again. A browser then retries; httpx does not.
_NO_REUSE = httpx.Limits(max_keepalive_connections=0)


@dataclass
class Console:
    process: subprocess.Popen
    address: str
    folder: Path
    client: httpx.Client

    @property
    def root(self):
        return self.address.partition("/?")[0]

    def get(self, path, **options):
        return self.client.get(self.root + path, **options)

    def post(self, path, data=None, **options):
        return self.client.post(self.root + path, data=data, **options)

    def add_patient(self, pseudonym, **fields):
        """Return the path of the new patient's pages."""
        reply = self.post("/patients/new", {"pseudonym": pseudonym, "side": "left", **fields})
        assert reply.status_code == 200, words_in(reply)
        return str(reply.url).removeprefix(self.root).removesuffix("/input")

    def game_to_its_end(self):
        while (state := self.get("/live/state").json())["state"] in ("starting", "running"):
            time.sleep(0.2)
        return state


def words_in(reply):
    """Return what a reader sees."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", reply.text)).split())


def axe_findings(page):
    """Return all that axe-core finds, however slight."""
    violations = Axe().run(page).response["violations"]
    return [(each["impact"], each["id"], each["nodes"][0]["html"]) for each in violations]


def environment(computer, display=None):
    """Return the variables of a computer whose user's home, with a desktop, is the folder `computer`."""
    (computer / "Desktop").mkdir(parents=True, exist_ok=True)
    kept = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY") and not name.startswith("XDG_")
    }
    own = {"HOME": str(computer), "MIRRORHAND_HOME": str(computer / "data")}
    return kept | own | ({"DISPLAY": display} if display else {})


@contextmanager
def console_on(computer, display=None):
    command = [sys.executable, "-m", "game", "console", "--no-browser"]
    errors = computer / "errors.txt"
    env = environment(computer, display)
    with (
        errors.open("w") as log,
        subprocess.Popen(
            command, cwd=ROOT, env=env, stdout=subprocess.PIPE, stderr=log, text=True
        ) as process,
        httpx.Client(follow_redirects=True, trust_env=False, timeout=PATIENCE_S, limits=_NO_REUSE) as client,
    ):
        try:
            address = process.stdout.readline().rpartition(" ")[2].strip()
            assert address, errors.read_text()
            client.get(address, follow_redirects=False)
            yield Console(process, address, computer / "data", client)
        finally:
            process.terminate()
    assert "Traceback" not in errors.read_text(), errors.read_text()
