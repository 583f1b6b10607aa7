import os
import sqlite3
import stat
from contextlib import closing
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from game.records import samples, schema
from game.records.database import NotFound
from game.records.sample import add_sample_patient
from game.records.store import Store
from game.session.records import Answer
from intent.errors import UserError
from tests.game.records import made_up


def test_a_session_is_read_back_as_it_was_played(store):
    wren = made_up.patient(store)
    session_id = made_up.session(store, wren)
    (session,) = store.sessions.of(wren.id)
    assert (session.started, session.ending, session.missing_side_s) == (made_up.FIRST_DAY, "finished", 6)
    assert (session.before, session.after) == ({"phantom_pain": 6}, {"phantom_pain": 4})
    assert store.sessions.results(session_id) == [made_up.result()]
    second, played = store.sessions.repetitions(session_id)[1], made_up.repetition(2)
    assert (second.outcome, second.quality) == (played.outcome, played.quality)
    replay = store.sessions.replay(session_id, second.position)
    np.testing.assert_allclose(replay.angles_deg, played.replay.angles_deg, atol=0.0051)
    np.testing.assert_allclose(replay.time_s, np.arange(60) / 40, atol=1e-5)


def test_a_session_that_was_cut_short_shows_what_was_done(store):
    wren = made_up.patient(store)
    done = [
        made_up.repetition(1),
        made_up.repetition(2, completed=False),
        made_up.repetition(3, effort="intact"),
    ]
    session = store.sessions.get(made_up.session(store, wren, contents=done))
    assert (session.ending, session.repetitions, session.completed) == (None, 3, 2)
    assert (session.active_s, session.missing_side_s) == (6, 4)


@given(arrays(float, (7, 3), elements=st.floats(-1e6, 1e6) | st.just(np.nan)), st.floats(1e-9, 100))
def test_poses_keep_a_hundredth_of_a_degree_and_their_times_keep_rising(angles_deg, step_s):
    time_s, unpacked = samples.unpack(samples.pack(1e6 + step_s * np.arange(7), angles_deg), 3)
    np.testing.assert_allclose(unpacked, angles_deg, rtol=0, atol=0.0051)
    assert (np.diff(time_s) > 0).all()


def test_only_the_scored_stretch_of_a_repetition_becomes_a_reference(store):
    wren, played = made_up.patient(store), made_up.repetition()
    part = replace(
        played.replay, time_s=played.replay.time_s[10:30], angles_deg=played.replay.angles_deg[10:30]
    )
    made_up.session(store, wren, contents=[replace(played, trial=part)])
    (trial,) = store.references.trials(wren.id)["baseline"]
    np.testing.assert_allclose(trial.angles_deg, part.angles_deg, atol=0.0051)


def test_the_baseline_is_the_first_twenty_completed_repetitions_of_the_missing_side(store):
    wren = made_up.patient(store)
    made_up.session(store, wren, day=1, contents=[made_up.repetition(n) for n in range(20, 40)])
    first = [
        made_up.repetition(1, completed=False),
        made_up.repetition(2, effort="intact"),
        made_up.repetition(3),
    ]
    made_up.session(store, wren, day=0, contents=first)
    found = store.references.trials(wren.id)
    assert [int(trial.trial) for trial in found["baseline"]] == [3, *range(20, 39)]
    assert [trial.trial for trial in found["intact"]] == ["2"]


def test_trying_the_simulated_arm_leaves_a_real_limbs_calibration_baseline_and_difficulty_alone(store):
    wren = made_up.patient(store)
    store.patients.set_model(wren.id, made_up.model([1]))
    store.patients.set_model(wren.id, made_up.model([2]), ["sim"])
    for day in (0, 1):
        made_up.session(store, wren, day, made_up.records(difficulty=10), inputs=("sim",))
    assert (made_up.weights_of(store, wren), made_up.weights_of(store, wren, ["sim"])) == ([1], [2])
    assert store.references.trials(wren.id)["baseline"] == []
    assert store.progress.continued(wren.id, wren.programme) == wren.programme
    assert store.progress.suggestion(wren.id) is None


def test_two_sessions_at_the_top_difficulty_suggest_the_next_stage(store):
    wren = made_up.patient(store)
    made_up.session(store, wren, 0, made_up.records(difficulty=10))
    assert store.progress.suggestion(wren.id) is None
    made_up.session(store, wren, 1, made_up.records(difficulty=10))
    assert store.progress.suggestion(wren.id).stage == 2
    assert [(point.mean, point.count) for point in store.progress.quality(wren.id)] == [(20, 3), (20, 3)]
    assert len(store.progress.trials(wren.id, "match: close", limit=4)) == 4


def test_a_pseudonym_is_taken_in_any_letter_case_and_is_searched_as_plain_text(store):
    odd = made_up.patient(store, "Élan'); DROP TABLE patients; --")
    made_up.patient(store, "100%")
    with pytest.raises(UserError, match="already a patient"):
        made_up.patient(store, "éLAN'); drop table patients; --")
    assert [each.id for each in store.patients.overview("élan'")] == [odd.id]
    assert (store.patients.count("%"), store.patients.count()) == (1, 2)


def test_editing_a_level_reaches_the_programmes_that_hold_it(store):
    wren = made_up.patient(store)
    own = store.levels.get("egg").model_copy(update={"name": "soft egg", "repetitions": 2})
    store.levels.save(own)
    store.patients.set_programme(wren.id, wren.programme.model_copy(update={"levels": (own,)}))
    store.levels.save(own.model_copy(update={"repetitions": 4}))
    store.levels.delete("soft egg")
    assert [level.repetitions for level in store.patients.get(wren.id).programme.levels] == [4]
    with pytest.raises(UserError, match="built-in"):
        store.levels.save(own.model_copy(update={"name": "Egg"}))


def test_notes_are_listed_by_day_and_one_that_says_nothing_is_refused(store):
    wren = made_up.patient(store)
    store.notes.add(wren.id, "follow_up", day=date(2030, 5, 2), phantom_pain=3)
    store.notes.add(wren.id, "missed", day=date(2030, 5, 1))
    assert [(note.kind, note.phantom_pain) for note in store.notes.of(wren.id)] == [
        ("missed", None),
        ("follow_up", 3),
    ]
    for kind, values in [("follow_up", {}), ("note", {"text": " "}), ("follow_up", {"stump_pain": 11})]:
        with pytest.raises(UserError):
            store.notes.add(wren.id, kind, **values)


def test_a_deleted_patient_leaves_no_byte_in_any_file_even_with_the_records_open_elsewhere(store, data_home):
    kept, gone = made_up.patient(store, "Kept"), made_up.patient(store, "Qzxv-old-name")
    profile = gone.profile.model_copy(update={"pseudonym": "Qzxv-new-name"})
    store.patients.set_programme(gone.id, gone.programme.model_copy(update={"profile": profile}))
    store.patients.set_model(gone.id, made_up.model([0x5152535455565758]))
    traces = [b"Qzxv", b"qzxv", gone.id.encode(), b"XWVUTSRQ"]
    for day in range(30):
        made_up.session(store, kept, day)
        traces.append(made_up.session(store, gone, day, [made_up.repetition(99, level="Qzxv")]).encode())
        store.notes.add(gone.id, "note", "Qzxv " * 20 * (day + 1))
    poses = made_up.trial(99)
    traces.append(samples.pack(poses.time_s, poses.angles_deg)[200:232])
    (store.private_folder / "scratch-crashed").mkdir()
    (store.private_folder / "scratch-crashed" / "upload").write_text("Qzxv")

    def found():
        files = [path.read_bytes() for path in data_home.rglob("*") if path.is_file()]
        return [trace for trace in traces if any(trace in content for content in files)]

    with Store(data_home) as elsewhere:
        assert found() == traces
        store.delete_patient(gone.id)
        assert found() == []
        assert len(elsewhere.sessions.of(kept.id)) == 30
    with pytest.raises(NotFound):
        store.notes.add(gone.id, "missed")


def test_records_are_private_even_in_a_folder_that_is_open_to_all(tmp_path):
    tmp_path.chmod(0o755)
    with Store(tmp_path) as store:
        made_up.patient(store)
        modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in tmp_path.rglob("*")}
    assert "records.sqlite-wal" in modes
    assert os.name == "nt" or set(modes.values()) == {0o600, 0o700}


def test_a_later_version_migrates_the_records_and_a_failed_step_changes_nothing(data_home, monkeypatch):
    with Store(data_home) as store:
        wren = made_up.patient(store)
        made_up.session(store, wren, contents=[Answer(1, "before", 0, "stump_pain", 2)])
        before = made_up.everything(store)
    steps, step = schema.STEPS, ["ALTER TABLE notes ADD COLUMN author TEXT"]
    monkeypatch.setattr(schema, "STEPS", [*steps, [*step, "UPDATE nowhere SET nothing = 1"]])
    with pytest.raises(sqlite3.OperationalError):
        Store(data_home)
    assert made_up.everything(store) == before
    monkeypatch.setattr(schema, "STEPS", [*steps, step])
    with Store(data_home) as later:
        assert later.database.rows("SELECT author FROM notes") == []
        assert later.sessions.of(wren.id)[0].before == {"stump_pain": 2}
    monkeypatch.setattr(schema, "STEPS", steps)
    with pytest.raises(UserError, match="newer mirrorhand"):
        Store(data_home)


@pytest.mark.parametrize("foreign", [False, True])
def test_a_file_that_is_not_our_records_is_refused_and_left_as_it_is(tmp_path, foreign):
    path = tmp_path / "records" / "records.sqlite"
    path.parent.mkdir()
    if foreign:
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("CREATE TABLE recipes (name)")
    else:
        path.write_bytes(b"shopping list" * 100)
    before = path.read_bytes()
    with pytest.raises(UserError, match="damaged, or is not"):
        Store(tmp_path)
    assert path.read_bytes() == before


def test_the_sample_patient_is_marked_as_simulated_and_shows_no_effect_on_pain(store):
    sample = add_sample_patient(store)
    assert add_sample_patient(store).id == sample.id and sample.simulated
    sessions = store.sessions.of(sample.id)
    assert all(session.simulated for session in sessions)
    assert (sessions[-1].started - sessions[0].started).days >= 28
    before, after = np.array(
        [[each.before["phantom_pain"], each.after["phantom_pain"]] for each in sessions]
    ).T
    assert abs(np.mean(after - before)) < 0.5
    assert abs(before[:5].mean() - before[5:].mean()) < 0.7
    assert (
        store.progress.results(sample.id, ["tac"])
        and store.ranges.of(sample.id)[0].result.total_active_motion_deg
    )
