import json

import pytest
import tomli_w

from game.cli.options import input_options
from game.exercises.level import load_level
from game.play import patient_range
from game.play.patient_calibration import calibrate_patient, contractions_for
from game.play.patient_level import play_patient_level
from game.play.patient_session import play_session
from game.play.visit import Visit
from game.range_of_motion.result import RangeOfMotion
from game.records import transfer
from game.records.prescriptions import prescription
from game.records.store import Store
from game.session.programme import programme_from_fields
from intent.engine.link import Setup
from intent.errors import UserError
from intent.learning.model import Model

SHORT = {"based_on": "open-close", "name": "short", "repetitions": 3, "rest_s": 1}


def programme(side="left", **fields):
    usual = {"profile": {"pseudonym": "Zoë", "side": side}, "inputs": ["sim"], "levels": [SHORT]}
    return programme_from_fields(usual | fields, "")


@pytest.fixture
def store(data_home, monkeypatch):
    monkeypatch.setenv("MIRRORHAND_LANGUAGE", "en")
    with Store(data_home) as opened:
        yield opened


class Prompts(list):
    def commands(self):
        return ()

    def watch(self, tick, effects, activity):
        self.extend(event.name for event in effects.events if event.kind == "prompt" and event.name != "rest")


def visit(store, patient, *attendants):
    patient = store.patients.get(patient.id)
    return Visit(
        store, patient, patient.programme, Setup((), options=input_options()), True, False, attendants
    )


def test_the_second_session_only_refreshes_and_goes_on_from_the_first(store):
    zoe = store.patients.add_with(programme(levels=[SHORT | {"repetitions": 6, "amounts": [0.7]}]), 1)
    full, refresh = Prompts(), Prompts()
    (first,) = play_session(visit(store, zoe, full)).results
    calibrated = store.patients.get(zoe.id).calibrated
    (second,) = play_session(visit(store, zoe, refresh)).results
    assert (sorted(full), sorted(refresh)) == (["close"] * 3 + ["open"] * 3, ["close", "open"])
    assert store.patients.get(zoe.id).calibrated > calibrated
    assert second.difficulty.start == first.difficulty.end > first.difficulty.start
    assert (list(first.quality), list(second.quality)) == (["model"], ["baseline"])


def test_a_mapped_contraction_is_calibrated_in_the_place_of_its_movement(store):
    zoe = store.patients.add_with(programme(levels=[SHORT | {"movements": ["elbow_flexion", "open"]}]), 1)
    store.patients.set_mapping(zoe.id, {"close": "elbow_flexion"})
    calibrate_patient(visit(store, zoe, asked := Prompts()))
    assert set(asked) == {"close", "open"}
    assert store.patients.model(zoe.id).movement_of("close") == "elbow_flexion"
    swapped = Model(mapping={"close": "open", "open": "close", "pronation": "pinch"})
    assert contractions_for(["close", "pronation", "pinch", "point"], swapped) == [
        "open",
        "pronation",
        "point",
    ]


def test_with_no_window_nobodys_pain_is_made_up(store):
    zoe = store.patients.add_with(programme(inputs=["emg:serial/COM3"], levels=["imagine"]), 0)
    assert play_session(visit(store, zoe)).end.ending == "finished"
    (session,) = store.sessions.of(zoe.id)
    assert session.repetitions and store.sessions.answers(session.id) == []


def test_a_level_keeps_to_the_patients_allowed_movements(store):
    profile = {"pseudonym": "Zoë", "side": "left", "allowed": ["open", "close"]}
    zoe = store.patients.add_with(programme(profile=profile, inputs=["keys"]), 1)
    level = load_level("match").model_copy(update={"repetitions": 1})
    assert play_patient_level(visit(store, zoe), level).left_out == ("wrist_flexion", "wrist_extension")


def test_a_level_of_movements_at_once_has_them_calibrated_together(store):
    zoe = store.patients.add_with(programme(levels=[SHORT | {"movements": ["close", "pronation"]}]), 4)
    calibrate_patient(visit(store, zoe))
    together = programme(levels=[SHORT | {"movements": ["close+pronation"], "repetitions": 1}])
    store.patients.set_programme(zoe.id, together)
    assert play_session(visit(store, zoe, asked := Prompts())).results[0].completed == 1
    assert asked.count("close+pronation") == 3


def test_a_session_that_needs_an_input_and_has_none_says_so(store):
    with pytest.raises(UserError, match="No input is chosen for Zoë"):
        play_session(visit(store, store.patients.add_with(programme(inputs=[]), 1)))


def test_a_toml_programme_for_the_other_side_is_not_mixed_into_a_patients_records(store, tmp_path):
    store.patients.add_with(programme(), 1)
    (tmp_path / "p.toml").write_text(tomli_w.dumps(programme("right").model_dump()), encoding="utf-8")
    with pytest.raises(UserError, match="missing right limb"):
        prescription(store, str(tmp_path / "p.toml"))


def test_a_toml_programme_and_then_a_level_are_stored_under_one_patient(store, mirrorhand, tmp_path):
    (tmp_path / "p.toml").write_text(tomli_w.dumps(programme(inputs=[]).model_dump()), encoding="utf-8")
    printed = json.loads(mirrorhand("session", "p.toml", "--input", "sim", "--headless", "--json").stdout)
    assert (printed["ending"], printed["levels"][0]["completed"], printed["results_file"]) == (
        "finished",
        6,
        None,
    )
    mirrorhand("play", "short", "--patient", "zoë", "--input", "sim", "--headless")
    sessions = store.sessions.of(store.patients.find("Zoë").id)
    assert [(each.kind, each.ending, each.completed) for each in sessions] == [
        ("session", "finished", 6),
        ("level", "finished", 6),
    ]
    assert (
        "no patient called 'Zed'" in mirrorhand("play", "--patient", "Zed", "--headless", fails=True).stderr
    )


def test_a_programme_goes_home_and_its_results_come_back(store, mirrorhand, tmp_path):
    zoe, stick = store.patients.add_with(programme(), 1), tmp_path / "clé USB"
    calibrate_patient(visit(store, zoe))
    stick.mkdir()
    transfer.write_programme(store, zoe.id, stick / "programme.mirrorhand")
    at_home = {"MIRRORHAND_HOME": str(tmp_path / "empty")}
    assert "No programme has been opened" in mirrorhand("session", env=at_home, fails=True).stderr
    first = mirrorhand("session", stick / "programme.mirrorhand", "--headless", env=at_home)
    assert "results-Zoë.mirrorhand" in first.stderr
    mirrorhand("session", "--headless", env=at_home)
    new = [transfer.import_file(store, stick / "results-Zoë.mirrorhand").new_sessions for _ in range(2)]
    assert new == [2, 0]
    assert [(each.place, each.completed) for each in store.sessions.of(zoe.id)] == [("home", 6)] * 2


def test_range_of_motion_is_measured_on_the_programmes_camera_and_stored_for_the_intact_hand(
    store, monkeypatch
):
    setups, seen = [], RangeOfMotion(None, "landmarks", {"index_pip": 5.0}, {"index_pip": 90.0})
    monkeypatch.setattr(patient_range, "measure_recording", lambda setup, _: setups.append(setup) or seen)
    zoe = store.patients.add_with(programme(inputs=["sim", "camera:clip.mp4"]), 1)
    patient_range.measure_patient_range(visit(store, zoe))
    assert (setups[0].inputs, setups[0].options.side) == (("camera:clip.mp4",), "left")
    assert [(each.hand, each.greatest_deg) for each in store.ranges.of(zoe.id)] == [
        ("right", {"index_pip": 90})
    ]


def test_a_session_on_a_recording_is_not_calibrated_and_ends_with_the_recording(store, tmp_path):
    rows = "".join(f"{step / 50},{step % 100 / 100}\n" for step in range(1500))
    (tmp_path / "hand.csv").write_text(f"time_s,close\n{rows}")
    zoe = store.patients.add_with(programme(inputs=[f"replay:{tmp_path / 'hand.csv'}"]), 1)
    (result,) = play_session(visit(store, zoe, asked := Prompts())).results
    assert (asked, result.ending) == ([], "out_of_time")
    assert store.sessions.of(zoe.id)[0].repetitions == result.trials > 0
