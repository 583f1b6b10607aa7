"""Raw EMG over OSC: one message for each sample, with one number for each channel."""

import re

from intent.arrays import Floats
from intent.errors import UserError
from intent.osc.receiving import Listener
from intent.sources.channels import muscles_by_name
from intent.sources.live_emg import Columns
from intent.sources.live_rows import UsualRows, columns_by_values

_SURVEY_S = 0.3
_MOST_ADDRESSES = 100


class OscDevice:
    """`where` is `[HOST:]PORT[@SENDER][/ADDRESS]`. With no address, it is the only one that may be EMG."""

    declared_hz: float | None = None
    silence_advice = (
        "Start the program that sends it. For another computer or an unusual address, "
        "write emg:osc/PORT@COMPUTER/ADDRESS."
    )

    def __init__(self, where: str) -> None:
        self._place, slash, address = where.partition("/")
        if not self._place:
            raise UserError("Name the port that EMG is sent to, as in emg:osc/9002.")
        self.name = f"OSC port {where}"
        self._address = slash + address.lstrip("/") if address else ""
        self._listener: Listener | None = None
        self._rows = UsualRows()
        self._heard: set[str] = set()
        self._first_heard_s: float | None = None

    def connect(self) -> None:
        self._listener = Listener(self._place)

    def poll(self, now_s: float) -> Floats | None:
        messages = self._listener.messages(now_s) if self._listener else []
        if not messages:
            return None
        # Myo bridges put the armband's name before its numbers.
        rows = [
            (address, [value for value in values if not isinstance(value, str)])
            for address, values in messages
        ]
        if not self._address:
            self._survey({address for address, values in rows if values}, now_s)
        return self._rows.of([values for address, values in rows if address == self._address])

    def columns(self, opening: Floats) -> Columns:
        return columns_by_values(opening)

    def disconnect(self) -> None:
        listener, self._listener = self._listener, None
        if listener is not None:
            listener.close()

    def _survey(self, addresses: set[str], now_s: float) -> None:
        """Hear every address before choosing, since an armband sends its motion to the same port."""
        heard = sorted(self._heard | addresses)
        self._heard = {heard[place] for place in muscles_by_name(heard)[:_MOST_ADDRESSES]}
        if self._heard and self._first_heard_s is None:
            self._first_heard_s = now_s
        if self._first_heard_s is None or now_s - self._first_heard_s < _SURVEY_S:
            return
        if len(self._heard) > 1:
            shown = (re.sub(r"[^ -~]", "?", address)[:60] for address in sorted(self._heard)[:8])
            choices = ", ".join(f"emg:osc/{self._place}{address}" for address in shown)
            raise UserError(f"{self.name} gets several streams. Choose one: {choices}.")
        (self._address,) = self._heard
