"""Makes an `EmgSource` of any live device, and keeps it going through stalls and disconnections."""

import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack
from typing import NamedTuple, Protocol

import numpy as np

from intent.arrays import Floats
from intent.errors import UserError
from intent.sources.channels import chosen_channels
from intent.sources.emg_limits import check_rate
from intent.sources.live_clock import RATE_TOLERANCE, LiveClock, SampleOrder
from intent.sources.source import Samples

FIRST_SAMPLE_WAIT_S = 8.0
"""Opening its port restarts an Arduino, which then takes about two seconds."""
SILENCE_S = 2.0
"""Many devices report no error when their link drops, so after this long they are connected again."""

_SETTLING_S = 0.25
_MEASURING_S = 1.25
_LISTENING_POLL_S = 0.002
_RETRY_S = 0.5
_CLOSING_S = 3.0


class Columns(NamedTuple):
    """What each column of a device's rows holds."""

    names: Sequence[str]
    muscles: Sequence[int]
    order: int | None
    """A counter or a timestamp."""


class Device(Protocol):
    """The little that differs from one kind of device to the next."""

    name: str
    declared_hz: float | None

    @property
    def silence_advice(self) -> str:
        """What to check if nothing arrives."""

    def connect(self) -> None:
        """May block, and may be called again after `disconnect`, from another thread. Raises `UserError`."""

    def poll(self, now_s: float) -> Floats | None:
        """Return all the (samples, columns) that have arrived, at once. Raises `OSError` if it has gone."""

    def columns(self, opening: Floats) -> Columns: ...

    def disconnect(self) -> None: ...


class LiveEmg:
    """Opening listens for a second and a half, to learn the channels and the real rate."""

    live = True
    finished = False
    progress = 0.0

    def __init__(self, device: Device, rate_hz: float | None, wanted: Sequence[str]) -> None:
        self._device = device
        with ExitStack() as on_failure:
            on_failure.callback(device.disconnect)
            device.connect()
            self.name = device.name
            opening, measured_hz, self.start_s = _listen(device)
            self._columns = device.columns(opening)
            self._places = chosen_channels(self.name, self._columns.names, self._columns.muscles, wanted)
            self.rate_hz = _settled_rate(measured_hz, rate_hz or device.declared_hz)
            check_rate(self.name, self.rate_hz)
            on_failure.pop_all()
        self.channels = tuple(self._columns.names[place] for place in self._places)
        self._width = opening.shape[1]
        order = self._columns.order
        self._order = None if order is None else SampleOrder(opening[:, order])
        self._clock = LiveClock(self.rate_hz, self.start_s)
        self._give_up_s = self.start_s + SILENCE_S
        self._closing = threading.Event()
        self._reconnecting: threading.Thread | None = None

    def read(self, until_s: float) -> Sequence[Samples]:
        now_s = until_s if until_s < np.inf else time.perf_counter()
        if self._reconnecting is not None:
            if self._reconnecting.is_alive() or self._closing.is_set():
                return ()
            self._reconnecting = None
            if self._order is not None:
                self._order.start_afresh()
            self._give_up_s = now_s + FIRST_SAMPLE_WAIT_S
        try:
            rows = self._device.poll(now_s)
        except OSError:
            rows, self._give_up_s = None, -np.inf
        if rows is not None and rows.shape[1] == self._width:
            self._give_up_s = now_s + SILENCE_S
            return self._samples(rows, now_s)
        if now_s > self._give_up_s:
            self._reconnecting = threading.Thread(target=self._reconnect, daemon=True)
            self._reconnecting.start()
        return ()

    def cues(self) -> None:
        return None

    def close(self) -> None:
        self._closing.set()
        if self._reconnecting is not None:
            self._reconnecting.join(_CLOSING_S)
            if self._reconnecting.is_alive():
                return  # It disconnects as it ends.
        self._device.disconnect()

    def _samples(self, rows: Floats, now_s: float) -> Sequence[Samples]:
        values = rows[:, self._places]
        usable = np.isfinite(values).all(axis=1)
        if self._order is not None:
            fresh = self._order.fresh(rows[:, self._columns.order], now_s)
            if not fresh.all():
                self._clock.doubt(now_s)
                usable &= fresh
        values = values[usable]
        time_s = self._clock.stamps(len(values), now_s) if len(values) else np.empty(0)
        if not len(time_s):
            return ()
        advice = "" if self._clock.is_steady(now_s) else "unsteady_rate"
        return (Samples(time_s, values[-len(time_s) :], advice),)

    def _reconnect(self) -> None:
        while True:
            self._device.disconnect()
            if self._closing.wait(_RETRY_S):
                return
            try:
                self._device.connect()
            except UserError:
                continue
            if not self._closing.is_set():
                return


def _listen(device: Device) -> tuple[Floats, float, float]:
    """Return a device's first rows, their rate, and when the last came. Any backlog is left out."""
    arrivals: list[tuple[float, Floats]] = []
    end_s = time.perf_counter() + FIRST_SAMPLE_WAIT_S
    while (now_s := time.perf_counter()) < end_s:
        try:
            rows = device.poll(now_s)
        except OSError:
            raise UserError(f"{device.name} was disconnected. Check its cable, and try again.") from None
        if rows is not None:
            end_s = end_s if arrivals else now_s + _SETTLING_S + _MEASURING_S
            arrivals.append((time.perf_counter(), rows))
        time.sleep(_LISTENING_POLL_S)
    if not arrivals:
        raise UserError(f"No EMG is coming from {device.name}. {device.silence_advice}")
    width = arrivals[-1][1].shape[1]
    settled = [
        (at_s, rows) for at_s, rows in arrivals if at_s > end_s - _MEASURING_S and rows.shape[1] == width
    ]
    if len(settled) < 3:
        raise UserError(f"{device.name} sends too seldom. It must send at least four times a second.")
    at_s, counts = np.array([at_s for at_s, _ in settled]), np.cumsum([len(rows) for _, rows in settled])
    rate_hz = float(np.polyfit(at_s - at_s[0], counts, 1)[0])
    return np.concatenate([rows for _, rows in settled]), rate_hz, float(at_s[-1])


def _settled_rate(measured_hz: float, declared_hz: float | None) -> float:
    """Believe the declared rate if it is nearly true. Else round, so that each day gives the same answer."""
    if declared_hz and abs(measured_hz / declared_hz - 1) < RATE_TOLERANCE * 2 / 3:
        return declared_hz
    roundest = float(f"{measured_hz:.1g}")
    return roundest if abs(measured_hz - roundest) < 0.04 * roundest else float(f"{measured_hz:.2g}")
