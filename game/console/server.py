"""Runs the console on loopback, once for each data folder."""

import json
import socket
import sqlite3
import threading
import time
import webbrowser
from contextlib import closing, suppress
from dataclasses import asdict
from pathlib import Path

from game.console.secret import HOST, Address
from game.places import data_folder
from intent.errors import UserError
from intent.output_files import replacing

_STARTING_S = 5.0
"""How long to wait for a console that was started a moment ago to say where it is."""
_CLOSING_S = 3


def serve(port: int, open_browser: bool) -> None:
    """Run until the console is quit. If one is running already, show that one instead."""
    address_file = data_folder() / "console.json"
    # SQLite's lock is the same on every system, and goes when its process does, however that ends.
    with closing(sqlite3.connect(data_folder() / "console.lock", timeout=0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            _show(_running_address(address_file), open_browser).join(_STARTING_S)
            return
        address_file.unlink(missing_ok=True)
        with _listening(port) as listener:
            address = Address(listener.getsockname()[1])
            with replacing(address_file) as scratch:
                scratch.touch(0o600)
                scratch.write_text(json.dumps(asdict(address)), encoding="utf-8")
            try:
                _run(listener, address, open_browser)
            finally:
                address_file.unlink(missing_ok=True)


def _listening(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise UserError(
            f"Port {port} is in use or not allowed. Choose another, or leave out --port."
        ) from error
    # Connections inherit this. Without it, each page waits 40 ms between its headers and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _running_address(address_file: Path) -> Address:
    deadline_s = time.monotonic() + _STARTING_S
    while time.monotonic() < deadline_s:
        with suppress(FileNotFoundError):
            return Address(**json.loads(address_file.read_text(encoding="utf-8")))
        time.sleep(0.1)
    raise UserError(
        f"The console cannot take {address_file.parent}. Quit any that is running, and try again."
    )


def _show(address: Address, open_browser: bool) -> threading.Thread:
    print(f"The console is at {address.with_key(address.secret)}", flush=True)
    # With some browsers, opening one does not return until it is closed.
    opener = threading.Thread(
        target=lambda: open_browser and webbrowser.open(address.with_key(address.ticket())), daemon=True
    )
    opener.start()
    return opener


def _run(listener: socket.socket, address: Address, open_browser: bool) -> None:
    import uvicorn

    from game.console.app import build_app
    from game.console.desk import Desk
    from game.console.warm_up import warm_up

    def quit_soon() -> None:
        server.should_exit = True

    with closing(Desk(address.root, quit_soon)) as desk, suppress(KeyboardInterrupt):
        config = uvicorn.Config(
            build_app(desk, address),
            log_level="warning",
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=_CLOSING_S,
        )
        server = uvicorn.Server(config)
        _show(address, open_browser)
        if not desk.store.patients.at_home():  # A patient's computer needs its cores for the game.
            threading.Thread(target=warm_up, args=[desk], daemon=True).start()
        server.run([listener])
