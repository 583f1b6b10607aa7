import json
import os
import signal

import pytest

from tests.desktop import game_window

LEVEL = 'exercise = "match"\nstage = 1\nmovements = ["open", "close"]\nrepetitions = 1\namounts = [1.0]\n'


@pytest.fixture
def play(display, program, tmp_path):
    (tmp_path / "short.toml").write_text(LEVEL)
    return lambda *words: game_window(
        display, program("xdotool"), tmp_path, "play", "short.toml", "--json", *words
    )


def test_a_level_is_played_to_its_end_with_real_key_presses(play, tmp_path):
    with play("--screenshot", "hand.png") as game:
        game.hear(lambda address, _: address == "/intent/pose")
        game.xdotool("key", "Return")
        for _ in range(2):
            movement = game.hear(lambda address, _: address == "/game/target")[-1]
            key = {"open": "q", "close": "w"}[movement]
            game.xdotool("keydown", key)
            game.hear(lambda address, _: address == "/game/repetition")
            game.xdotool("keyup", key)
        game.hear(lambda address, values: address == "/game/score" and values[-1] == "level")
        game.xdotool("key", "Return")
        result = json.loads(game.output())
    assert (result["ending"], result["trials"], result["completed"]) == ("finished", 2, 2)
    assert (tmp_path / "hand.png").stat().st_size > 50_000


def test_the_mouse_steers_the_simulated_arm_and_escape_hides_the_limb(play):
    with play("--input", "sim") as game:
        game.hear(lambda address, _: address == "/intent/pose")
        game.xdotool("mousemove", 60, 300, "mousedown", 1, "sleep", 0.5, "mousemove", 60, 600)
        game.hear(lambda address, values: address == "/intent/movement" and values == ["close"])
        game.xdotool("mouseup", 1, "key", "Escape")
        game.hear(lambda address, values: address == "/intent/visible" and values == [0])
        game.xdotool("key", "Return")
        assert json.loads(game.output())["ending"] == "stopped"


def test_ctrl_c_ends_cleanly_with_the_result_so_far(play):
    with play() as game:
        game.hear(lambda address, _: address == "/game/level")
        os.killpg(game.process.pid, signal.SIGINT)
        assert json.loads(game.output())["ending"] == "stopped"


def test_with_no_screen_the_game_says_so_instead_of_waiting_unseen(mirrorhand):
    assert "--headless" in mirrorhand("play", fails=True, env={"DISPLAY": "", "WAYLAND_DISPLAY": ""}).stderr
