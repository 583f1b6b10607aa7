"""The commands, run as a user would, against programs that share no code with them."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from tests.intent.osc.wire import (
    PATIENCE_S,
    Inbox,
    bundle,
    free_port,
    message,
    mirrorhand_running,
    post,
    running,
)


@pytest.fixture
def replay(tmp_path):
    rows = "".join(f"{row / 50},fist,77\n" for row in range(25))
    (tmp_path / "decoded.csv").write_text(f"time_s,movement,index_pip\n{rows}")
    return f"replay:{tmp_path / 'decoded.csv'}"


def test_oscdump_shows_the_simulated_arm_moving_and_oscsend_controls_the_game(program):
    port, control = free_port(), free_port()
    with (
        running(program("oscdump"), "-L", port, stdout=subprocess.PIPE) as dump,
        mirrorhand_running("stream", "sim", "--osc", port, "--control", control) as stream,
    ):

        def after(command, expected):
            if command:
                subprocess.run([program("oscsend"), "127.0.0.1", str(control), *command.split()], check=True)
            return next(line for line in dump.stdout if expected in line)

        after("", '/intent/movement s "open"')
        assert '"match"' in after("/control/level s match", "/game/level fis")
        after("", "/game/target fis")
        after("/control/pause", "/game/pause")
        after("/control/start", "/game/resume")
        after("/control/stop", "/intent/visible i 0")
        stream.send_signal(signal.SIGINT)
        assert stream.wait(PATIENCE_S) == 0


def test_a_headless_godot_script_reads_the_stream(program, replay, tmp_path):
    port = free_port()
    with mirrorhand_running("stream", replay, "--loop", "--osc", port, "--side", "left"):
        done = subprocess.run(
            [program("godot3-server"), "--script", Path(__file__).with_name("read_stream.gd")],
            env=os.environ | {"PORT": str(port), "HOME": str(tmp_path)},
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=PATIENCE_S,
        )
    frame = json.loads(next(line for line in done.stdout.splitlines() if line.startswith("{")))
    assert (frame["/intent/pose"][6], frame["/intent/movement"], frame["/intent/side"]) == (
        77,
        ["close"],
        [0],
    )


def test_a_replay_goes_out_whole_as_vmc_and_then_the_stream_ends(mirrorhand, replay):
    with Inbox() as inbox:
        mirrorhand("stream", replay, "--protocol", "vmc", "--osc", inbox.address)
        assert sum(b"RightIndexIntermediate" in packet for packet in inbox.waiting()) == 25


def test_the_monitor_counts_what_arrives_what_is_lost_and_what_is_dropped():
    port = free_port()
    numbered = [bundle(message("/intent/header", 1, 7, n, 0), message("/a", n)) for n in (1, 2, 5, 5, 6)]
    with mirrorhand_running(
        "monitor", port, "--json", "--seconds", 2, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as monitor:
        assert "Listening" in monitor.stderr.readline()
        post(port, *numbered, b"junk")
        seen = json.loads(monitor.stdout.read())
    assert (seen["packets"], seen["lost"], seen["late"], seen["dropped"]) == (5, 2, 1, {"malformed": 1})
    assert (seen["addresses"]["/a"]["count"], seen["addresses"]["/a"]["last"]) == (5, [6])


def test_the_monitor_prints_text_from_the_network_as_text():
    port = free_port()
    with mirrorhand_running(
        "monitor", port, "--seconds", 2, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as monitor:
        monitor.stderr.readline()
        post(port, message("/[bold]a", "\x1b[2J[/red]"))
        shown = monitor.stdout.read()
    assert "/[bold]a" in shown
    assert "?[2J[/red]" in shown


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("sim --osc 127.0.0.1:99999", "is not an OSC address"),
        ("osc:9000", "would listen to its own stream"),
        ("keys", "needs a window"),
        ("sim --control-from 127.0.0.2", "Add --control"),
    ],
)
def test_a_stream_that_cannot_work_says_why(mirrorhand, words, complaint):
    assert complaint in mirrorhand("stream", *words.split(), fails=True).stderr
