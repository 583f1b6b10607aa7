import io
import json
import zipfile
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intent.calibration.signal_check import SignalCheck
from intent.errors import UserError
from intent.learning import model_file
from intent.learning.model import Model, Section
from intent.learning.model_file import load_model, model_from_bytes, model_to_bytes, save_model

CHECK = SignalCheck(("Faust",), (("Faust", "Öffnen"),), ("Öffnen",), {"ch2": "dead"}, 0.9)
SECTION = Section("m", ("Faust", "Öffnen"), {"rate_hz": 200.0}, {"weights": np.eye(3)}, CHECK, {"Faust": 0.1})
MODEL = Model({"emg": SECTION}, {"Faust": "close"})


def rewritten(name, change):
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(model_to_bytes(MODEL))) as old, zipfile.ZipFile(buffer, "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return buffer.getvalue()


def test_a_model_comes_back_as_it_was_saved(tmp_path):
    save_model(MODEL, tmp_path / "bras gauché.model")
    model = load_model(tmp_path / "bras gauché.model")
    section = model.sections["emg"]
    assert (section.labels, section.check, section.settings) == (SECTION.labels, CHECK, SECTION.settings)
    assert np.array_equal(section.arrays["weights"], np.eye(3))
    assert model.movement_of("Faust") == "close"


def test_a_model_from_a_newer_version_says_so():
    data = rewritten("model.json", lambda text: json.dumps(json.loads(text) | {"version": 99}))
    with pytest.raises(UserError, match="newer"):
        model_from_bytes(data, "arm.model")


def test_an_array_of_objects_is_never_unpickled():
    pickled = io.BytesIO()
    np.save(pickled, np.array([{}], dtype=object), allow_pickle=True)
    with pytest.raises(UserError, match="damaged"):
        model_from_bytes(rewritten("emg/weights.npy", lambda _: pickled.getvalue()), "arm.model")


def test_a_model_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(model_file, "MOST_BYTES", 100)
    with pytest.raises(UserError, match="more than"):
        model_from_bytes(model_to_bytes(MODEL), "arm.model")


@settings(max_examples=300)
@given(st.data())
def test_damage_is_refused_or_harmless_but_never_gives_other_numbers(data):
    whole = bytearray(model_to_bytes(MODEL))
    whole[data.draw(st.integers(0, len(whole) - 1))] ^= data.draw(st.integers(1, 255))
    with suppress(UserError):
        section = model_from_bytes(bytes(whole), "arm.model").sections["emg"]
        assert np.array_equal(section.arrays["weights"], np.eye(3))
        assert section.check == CHECK
