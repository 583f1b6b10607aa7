"""docs/unity.md and docs/python.md, held to the code."""

import re
from pathlib import Path
from typing import get_args

import numpy as np

from intent.hand.joints import JOINTS
from intent.messages import Event, EventKind, Placement
from intent.osc import control, hand_input
from intent.osc.packets import parse
from intent.osc.protocol import ACTIVATIONS, VERSION, IntentProtocol
from intent.tables.writing import write_table
from tests.intent.osc.wire import intent_at

DOCS = Path(__file__).resolve().parents[3] / "docs"
MANUAL = (DOCS / "unity.md").read_text(encoding="utf-8")


def listed(title):
    return tuple(re.search(rf"^{title}: `(.*)`$", MANUAL, re.MULTILINE)[1].split())


def documented():
    rows = re.findall(r"^\| `(/\S+)` \| (?:`(\w+)`(?: × (\d+))? )?\|", MANUAL, re.MULTILINE)
    names = {"JOINT": listed("Joints"), "MOVEMENT": listed("Movements")}
    return {
        f"{folder}/{name}": tags * int(count or 1)
        for address, tags, count in rows
        for folder, last in [address.rsplit("/", 1)]
        for name in names.get(last, [last])
    }


def test_the_address_tables_are_exactly_what_is_sent_and_taken():
    protocol = IntentProtocol("right")
    packets = protocol.frame(intent_at(placement=Placement((0.0, 0.0, 0.0))), True)
    packets += protocol.heartbeat("ok", False)
    packets += [protocol.event(Event(kind, 0.0), True)[0] for kind in get_args(EventKind)]
    sent = {
        address: "".join(type(value).__name__[0] for value in arguments)
        for packet in packets
        for address, arguments in parse(packet)
    }
    commands = (
        dict.fromkeys(control.BUTTONS, "") | dict.fromkeys(control.NAMED, "s") | {control.END_TRIAL: "i"}
    )
    tracked = {address: "fff" * count for address, count in hand_input.TRACKED_JOINTS.items()}
    assert documented() == sent | commands | tracked | {hand_input.SIDE: "i"}


def test_joints_and_movements_are_in_the_order_that_this_version_promises():
    assert f"## The stream, version {VERSION}" in MANUAL
    assert (listed("Joints"), listed("Movements")) == (JOINTS, ACTIVATIONS)


def test_the_python_examples_run(tmp_path, monkeypatch, capsys):
    labels = np.repeat(["rest", "open", "rest", "close"] * 4, 1500)
    gains = np.where(labels[:, None] == ["open", "open", "close", "close"], 10.0, 1.0)
    emg = gains * np.random.default_rng(0).standard_normal(gains.shape)
    channels = {f"emg{number}": values for number, values in enumerate(emg.T)}
    write_table(tmp_path / "arm.csv", {"time_s": np.arange(len(labels)) / 500, **channels, "label": labels})
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", (DOCS / "python.md").read_text(encoding="utf-8"), re.DOTALL)
    assert len(examples) == 4
    exec("\n".join(examples), {})
    assert "rest ok" in capsys.readouterr().out
