import signal
import socket
import stat

import psutil

from tests.game.console.running import console_on


def test_it_listens_on_loopback_only(console):
    sockets = psutil.Process(console.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}


def test_no_other_user_can_read_the_secret(console):
    assert stat.S_IMODE((console.folder / "console.json").stat().st_mode) == 0o600


def test_starting_it_again_opens_the_one_that_runs(console, mirrorhand, tmp_path):
    browser = tmp_path / "browser"
    browser.write_text('#!/bin/sh\necho "$1" > opened\n')
    browser.chmod(0o700)
    again = mirrorhand(env={"MIRRORHAND_HOME": str(console.folder), "BROWSER": str(browser)})
    assert console.address in again.stdout
    opened = (tmp_path / "opened").read_text().strip()
    assert opened != console.address
    assert console.client.get(opened).status_code == 200


def test_a_port_in_use_is_named(mirrorhand):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert (
            f"Port {port} is in use"
            in mirrorhand("console", "--port", port, "--no-browser", fails=True).stderr
        )


def test_it_starts_again_after_being_killed_and_ctrl_c_ends_it_cleanly(tmp_path):
    with console_on(tmp_path) as first:
        first.process.kill()
    with console_on(tmp_path) as second:
        assert second.address != first.address
        second.process.send_signal(signal.SIGINT)
        assert second.process.wait() == 0
        assert not (second.folder / "console.json").exists()
