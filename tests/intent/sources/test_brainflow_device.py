from contextlib import closing
from unittest.mock import Mock

import numpy as np
import pytest

from intent.errors import UserError
from intent.sources import brainflow_device, serial_ports
from intent.sources.emg import open_emg
from tests.intent.sources.reading_emg import joined, read_until


def test_the_playback_board_gives_a_cyton_s_emg_rows_in_order(tmp_path):
    n = np.arange(256 * 40)
    rows = np.zeros((len(n), 24))
    rows[:, 0], rows[:, 1:9], rows[:, 9:12] = n % 256, n[:, None] + np.arange(8) / 10, 0.98
    rows[:, 22] = 1.7e9 + n // 5 / 50
    np.savetxt(tmp_path / "my arm.csv", rows, "%.6f", "\t")
    with closing(open_emg(f"brainflow/Cyton/{tmp_path}/my arm.csv", None, ("2-4",))) as source:
        runs = read_until(source, lambda runs: sum(len(run.time_s) for run in runs if not run.advice) > 300)
    time_s, values = joined(runs)
    assert (source.channels, source.rate_hz) == (("ch2", "ch3", "ch4"), pytest.approx(250, rel=0.15))
    np.testing.assert_allclose(values % 1, np.broadcast_to([0.1, 0.2, 0.3], values.shape), atol=1e-6)
    assert (np.diff(time_s) > 0).all() and np.median(np.diff(values[:, 0])) == pytest.approx(1)


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("myo", "no EMG board called 'myo'. It has .*cyton, ganglion"),
        ("cyton/{}/gone.csv", "no file called"),
        ("cyton/{}/no_port", r"cannot connect to the cyton board \(unable to open port\)"),
    ],
)
def test_a_wrong_board_or_port_gets_a_sentence(tmp_path, capfd, where, cause):
    with pytest.raises(UserError, match=cause):
        open_emg("brainflow/" + where.format(tmp_path))
    assert not capfd.readouterr().err


@pytest.mark.parametrize(
    ("where", "port", "address"),
    [
        ("ganglion/e6:73:73:18:09:b1", "/dev/ttyACM0", "e6:73:73:18:09:b1"),
        ("ganglion_native/e6:73:73:18:09:b1", "", "e6:73:73:18:09:b1"),
        ("cyton//dev/tty.usbserial-DM01", "/dev/cu.usbserial-DM01", ""),
    ],
)
def test_a_board_is_given_the_port_and_address_that_brainflow_requires(monkeypatch, where, port, address):
    monkeypatch.setattr(serial_ports, "usb_ports", lambda: [Mock(device="/dev/ttyACM0")])
    monkeypatch.setattr(brainflow_device, "BoardShim", shim := Mock())
    brainflow_device.BrainFlowDevice(where).connect()
    _, settings = shim.call_args.args
    assert (settings.serial_port, settings.mac_address) == (port, address)
