"""The monitor's live table."""

import math
import select
import time
from collections import Counter
from contextlib import closing, suppress
from typing import Any

from rich.console import Console, Group
from rich.live import Live
from rich.table import Table
from rich.text import Text

from game.cli.printing import print_json, say
from intent.osc.packets import Value, ascii_name
from intent.osc.protocol import EFFORT_PREFIX, JOINT_PREFIX
from intent.osc.receiving import Listener
from intent.osc.watching import Tally

_REDRAW_S = 0.2


def watch(where: str, seconds: float | None, every: bool, as_json: bool) -> None:
    tally = Tally()
    with closing(Listener(where)) as listener:
        say(f"Listening on {listener.endpoint}. Press Ctrl-C to end.")
        end_s = time.monotonic() + (math.inf if seconds is None else seconds)
        console = Console(stderr=True)
        drawn_s = -math.inf
        with Live(console=console, auto_refresh=False, transient=True) as live, suppress(KeyboardInterrupt):
            while (now_s := time.monotonic()) < end_s:
                for packet in listener.packets(now_s):
                    tally.add(packet, now_s)
                if console.is_terminal and now_s - drawn_s >= _REDRAW_S:
                    drawn_s = now_s
                    live.update(_view(tally, listener.dropped, now_s, every), refresh=True)
                select.select([listener], [], [], _REDRAW_S)
    if as_json:
        print_json(_figures(tally, listener.dropped, time.monotonic()))
    else:
        Console().print(_view(tally, listener.dropped, time.monotonic(), every))


def _figures(tally: Tally, dropped: Counter[str], now_s: float) -> dict[str, Any]:
    return {
        "packets": tally.packets,
        "lost": tally.lost if tally.numbered else None,
        "late": tally.late if tally.numbered else None,
        "dropped": dict(dropped),
        "addresses": {
            address: {"count": seen.count, "rate_hz": round(seen.rate_hz(now_s), 1), "last": seen.arguments}
            for address, seen in tally.addresses.items()
        },
    }


def _summary(tally: Tally, dropped: Counter[str]) -> str:
    if not tally.packets and not dropped:
        return "Nothing has arrived. Try `mirrorhand stream sim` in another terminal."
    parts = [f"{tally.packets} packets"]
    if tally.numbered:
        parts += [
            f"{tally.lost} lost ({tally.lost / (tally.lost + tally.packets):.1%})",
            f"{tally.late} late",
        ]
    return ", ".join([*parts, *(f"{count} dropped ({reason})" for reason, count in dropped.items())])


def _shown(value: Value) -> str:
    # Text from the network could hold a terminal's escape codes.
    return f"{round(value, 2):g}" if isinstance(value, float) else ascii_name(str(value))


def _view(tally: Tally, dropped: Counter[str], now_s: float, every: bool) -> Group:
    table = Table(box=None, pad_edge=False, expand=True)
    table.add_column("Address", no_wrap=True)
    table.add_column("Count", justify="right")
    table.add_column("Hz", justify="right")
    table.add_column("Last values", no_wrap=True, ratio=1)
    for address, seen in sorted(tally.addresses.items()):
        # From a glove the single values are all there is; in a whole stream they only repeat the rest.
        if every or not tally.numbered or not address.startswith((JOINT_PREFIX, EFFORT_PREFIX)):
            values = Text(" ".join(map(_shown, seen.arguments)))
            table.add_row(Text(ascii_name(address)), str(seen.count), f"{seen.rate_hz(now_s):.0f}", values)
    return Group(Text(_summary(tally, dropped)), *([table] if table.rows else []))
