import csv
import itertools
import shutil
import sqlite3
import zipfile
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from game.records import files, home, schema, spreadsheets, transfer
from game.records.inputs import is_local
from game.records.replay import write_replay
from game.records.store import Store
from intent.errors import UserError
from tests.game.records import made_up


@pytest.fixture
def wren(store):
    patient = made_up.patient(store)
    store.patients.set_model(patient.id, made_up.model([1]))
    store.patients.set_mapping(patient.id, {"close": "elbow_flexion"})
    store.references.set_clinic(patient.id, [made_up.trial(5)])
    store.notes.add(patient.id, "note", "For the clinic's eyes only.")
    made_up.session(store, patient)
    return store.patients.get(patient.id)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a file é.mirrorhand"


def prescribe(store, patient, **changes):
    store.patients.set_programme(patient.id, patient.programme.model_copy(update=changes))


def edit(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


def test_a_backup_restores_everything_into_an_empty_folder(store, other, wren, path):
    store.levels.save(store.levels.get("egg").model_copy(update={"name": "soft egg"}))
    made_up.session(store, made_up.patient(store, "Lark"), contents=made_up.records()[:3])
    transfer.write_backup(store, path)
    imported = transfer.import_file(other, path)
    assert (imported.kind, imported.new_patients, imported.new_sessions) == ("backup", 2, 2)
    assert made_up.everything(other) == made_up.everything(store)


def test_restoring_an_old_backup_loses_nothing_that_is_newer(store, wren, path):
    transfer.write_backup(store, path)
    made_up.session(store, wren, day=1)
    store.patients.set_model(wren.id, made_up.model([2]))
    prescribe(store, wren, minutes=10)
    before = made_up.everything(store)
    assert transfer.import_file(store, path).new_sessions == 0
    assert made_up.everything(store) == before


def test_one_patients_file_holds_them_whole_and_nobody_else(store, other, wren, path):
    lark = made_up.patient(store, "Lark")
    made_up.session(store, lark)
    transfer.write_patient(store, wren.id, path)
    assert b"Lark" not in path.read_bytes() and lark.id.encode() not in path.read_bytes()
    transfer.import_file(other, path)
    store.delete_patient(lark.id)
    assert made_up.everything(other) == made_up.everything(store)


def test_two_people_with_one_pseudonym_stay_two_people(store, other, wren, path):
    namesake = made_up.patient(other)
    transfer.write_patient(store, wren.id, path)
    transfer.import_file(other, path)
    assert other.patients.called("Wren").id == namesake.id
    assert other.patients.get(wren.id).pseudonym.startswith("Wren (")


def test_a_programme_file_carries_what_play_needs_and_no_notes_or_pain(store, other, wren, path):
    transfer.write_programme(store, wren.id, path)
    assert b"eyes only" not in path.read_bytes() and b"phantom_pain" not in path.read_bytes()
    at_home = transfer.open_programme(other, path)
    assert (at_home.profile, at_home.mapping) == (wren.profile, {"close": "elbow_flexion"})
    assert {level.name: level for level in at_home.programme.levels}["open-close"].difficulty_start == 7
    assert made_up.weights_of(other, at_home) == [1]
    assert [len(trials) for trials in other.references.trials(wren.id).values()] == [3, 0, 1]
    assert home.results_path(at_home) == path.parent / "results-Wren.mirrorhand"
    assert other.patients.at_home() == [at_home]


def test_at_home_an_old_programme_file_undoes_neither_a_newer_one_nor_a_calibration(store, other, wren, path):
    newer = path.with_name("newer.mirrorhand")
    transfer.write_programme(store, wren.id, path)
    prescribe(store, wren, minutes=12)
    transfer.write_programme(store, wren.id, newer)
    transfer.open_programme(other, path)
    other.patients.set_model(wren.id, made_up.model([2]))
    assert transfer.open_programme(other, newer).programme.minutes == 12
    assert transfer.open_programme(other, path).programme.minutes == 12
    assert made_up.weights_of(other, wren) == [2]


def test_opening_a_programme_file_in_the_clinic_changes_nothing_there(store, wren, path):
    transfer.write_programme(store, wren.id, path)
    before = made_up.everything(store)
    transfer.open_programme(store, path)
    assert made_up.everything(store) == before


def test_results_files_give_the_same_records_in_any_order_and_however_often(
    store, other, wren, path, tmp_path
):
    transfer.write_programme(store, wren.id, path)
    transfer.write_backup(store, tmp_path / "backup")
    transfer.open_programme(other, path)
    first = made_up.session(other, wren, 1, made_up.records()[:3], place="home")
    transfer.write_results(other, wren.id, tmp_path / "midway")
    for position, record in enumerate(made_up.records()):
        other.sessions.add(first, position, record)
    made_up.session(other, wren, 2, place="home")
    transfer.write_results(other, wren.id, tmp_path / "latest")
    outcomes = []
    for number, order in enumerate(itertools.permutations(["midway", "latest", "latest"])):
        with Store(tmp_path / f"clinic {number}") as clinic:
            transfer.import_file(clinic, tmp_path / "backup")
            assert sum(transfer.import_file(clinic, tmp_path / name).new_sessions for name in order) == 2
            assert [(each.ending, each.repetitions) for each in clinic.sessions.of(wren.id)] == [
                ("finished", 3)
            ] * 3
            outcomes.append(made_up.everything(clinic))
    assert all(outcome == outcomes[0] for outcome in outcomes)


def test_results_never_bring_a_deleted_patient_back(store, wren, path):
    transfer.write_results(store, wren.id, path)
    store.delete_patient(wren.id)
    with pytest.raises(UserError, match="Wren, who is not in these records"):
        transfer.import_file(store, path)
    assert store.patients.count() == 0


def test_results_go_to_the_documents_when_the_memory_stick_is_gone(store, wren, tmp_path, monkeypatch):
    monkeypatch.setattr(home.platformdirs, "user_documents_path", lambda: tmp_path)
    written = home.leave_results(store, replace(wren, home_folder=str(tmp_path / "unplugged")))
    assert written == tmp_path / "results-Wren.mirrorhand" and written.is_file()


def test_a_file_opened_in_the_wrong_place_says_where_it_belongs(store, wren, path):
    transfer.write_programme(store, wren.id, path)
    with pytest.raises(UserError, match="is a home programme"):
        transfer.import_file(store, path)
    transfer.write_results(store, wren.id, path)
    with pytest.raises(UserError, match="The therapist imports it"):
        transfer.open_programme(store, path)


@pytest.mark.parametrize(
    "name",
    [
        *(
            "emg:arm.csv",
            "replay:a.csv",
            "camera:photos/",
            "tags:0/../a.mp4",
            "tags:0\n",
            "emg:serial/../a.txt",
        ),
        *("osc:9000", "emg:osc/9002", "emg:lsl", "emg:brainflow/cyton_wifi", "emg:brainflow/cyton/a.csv"),
    ],
)
def test_an_input_that_reads_a_file_or_the_network_is_not_local(name):
    assert not is_local(name)


def test_cameras_and_cabled_boards_are_local():
    names = [
        "sim",
        "keys",
        "camera:0",
        "tags:1",
        "emg:serial",
        "emg:serial/COM3@9600",
        "emg:serial//dev/ttyACM0",
    ]
    assert all(map(is_local, [*names, "emg:serial//dev/cu.usbmodem101", "emg:brainflow/cyton/COM4"]))


def test_a_file_cannot_choose_a_network_input_but_the_computers_user_can(store, other, wren, path):
    prescribe(store, wren, inputs=("emg:lsl",))
    transfer.write_programme(store, wren.id, path)
    with pytest.raises(UserError, match="asks for the input 'emg:lsl'"):
        transfer.open_programme(other, path)
    assert other.patients.count() == 0
    transfer.open_programme(other, path, inputs=["emg:lsl"])
    transfer.write_programme(store, wren.id, path)
    assert transfer.open_programme(other, path).programme.inputs == ("emg:lsl",)

    prescribe(store, wren, inputs=("emg:osc/9002",))
    transfer.write_programme(store, wren.id, path)
    with pytest.raises(UserError, match="asks for the input 'emg:osc/9002'"):
        transfer.open_programme(other, path)


def test_an_imported_patient_brings_no_file_to_read_and_no_folder_to_write_in(
    store, other, wren, path, tmp_path
):
    prescribe(store, wren, inputs=("emg:arm.csv",))
    store.patients.put(replace(store.patients.get(wren.id), home_folder=str(tmp_path)))
    transfer.write_backup(store, path)
    assert transfer.import_file(other, path).without_inputs == ("Wren",)
    imported = other.patients.get(wren.id)
    assert (imported.programme.inputs, imported.home_folder) == ((), None)


@pytest.mark.parametrize(
    "statement",
    [
        "CREATE TRIGGER extra AFTER INSERT ON notes BEGIN DELETE FROM sessions; END",
        "DROP TABLE ranges",
        "UPDATE purpose SET kind = 'other'",
        "UPDATE answers SET record = json_set(record, '$.value', 99)",
        "UPDATE results SET record = 'not json'",
        "UPDATE results SET record = 5",
        "UPDATE repetition_details SET samples = x'0102'",
        "UPDATE repetition_details SET record = json_set(record, '$.scored[1]', 9999)",
        "UPDATE sessions SET record = json_set(record, '$.id', '../up')",
        "UPDATE sessions SET record = json_set(record, '$.started', '0001-01-01T00:00:00+10:00')",
        "UPDATE notes SET record = json_set(record, '$.patient', '0123456789abcdef')",
        "UPDATE patients SET record = json_set(record, '$.programme.levels[0]', '../own.toml')",
        "UPDATE patients SET changed = 'never'",
        "UPDATE models SET file = x'00'",
        "UPDATE models SET calibrated = 1e300",
        "UPDATE reference_trials SET samples = 'text'",
    ],
)
def test_a_file_with_a_bad_record_is_refused_and_changes_nothing(store, other, wren, path, statement):
    transfer.write_backup(store, path)
    edit(path, statement)
    before = made_up.everything(other)
    with pytest.raises(UserError, match="mirrorhand is damaged"):
        transfer.import_file(other, path)
    assert made_up.everything(other) == before
    assert not list(other.private_folder.glob("scratch-*"))


def test_a_file_damaged_anywhere_is_refused_or_leaves_records_that_can_be_read(store, wren, path, tmp_path):
    transfer.write_backup(store, path)
    sound, random = path.read_bytes(), Random(0)
    used = [index for index, byte in enumerate(sound) if byte]
    for number in range(60):
        damaged = bytearray(sound[: random.randrange(len(sound))] if number < 10 else sound)
        for index in random.sample(used, 2 * (number >= 10)):
            damaged[index] = random.randrange(256)
        path.write_bytes(damaged)
        with Store(tmp_path / str(number)) as clinic:
            with suppress(UserError):
                transfer.import_file(clinic, path)
            transfer.write_backup(clinic, path)
            assert transfer.import_file(clinic, path).new_sessions == 0


def test_a_file_past_the_limit_is_refused_unread(store, path):
    with path.open("wb") as file:
        file.truncate(files.LARGEST_BYTES["programme"] + 1)
    with pytest.raises(UserError, match="larger than 100 MB"):
        transfer.open_programme(store, path)


def test_a_later_version_imports_this_versions_files_and_not_the_other_way(
    store, wren, path, tmp_path, monkeypatch
):
    transfer.write_patient(store, wren.id, path)
    with monkeypatch.context() as later:
        later.setattr(schema, "STEPS", [*schema.STEPS, ["CREATE TABLE clinics (name TEXT)"]])
        with Store(tmp_path / "later") as clinic:
            assert transfer.import_file(clinic, path).new_sessions == 1
            transfer.write_patient(clinic, wren.id, path)
    with pytest.raises(UserError, match="newer mirrorhand"):
        transfer.import_file(store, path)


def test_a_backup_cannot_be_saved_over_the_records(store, wren):
    with pytest.raises(UserError, match="holds the records themselves"):
        transfer.write_backup(store, store.database.path)


def test_a_pseudonym_stays_text_in_a_file_name():
    assert files.file_name("results", '../..\\Zoë: "x"\n') == "results-Zoë-x.mirrorhand"


def test_the_tables_hold_the_records_and_no_formula(store, tmp_path):
    patient = made_up.patient(store, "=1+1")
    made_up.session(store, patient)
    made_up.session(store, patient, 1, made_up.records()[:2])
    store.notes.add(patient.id, "note", '@SUM(A1), "twice"\nand more')
    spreadsheets.write_csv_zip(store, patient.id, tmp_path / "all.zip")
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        texts = {Path(name).stem: archive.read(name).decode() for name in archive.namelist()}
    tables = {name: list(csv.DictReader(text.splitlines(keepends=True))) for name, text in texts.items()}
    counts = {"sessions": 2, "answers": 3, "levels": 1, "repetitions": 4, "notes": 1, "ranges": 0}
    assert {name: len(rows) for name, rows in tables.items()} == counts
    pain = [
        (row["ending"], row["phantom_pain_before"], row["phantom_pain_after"]) for row in tables["sessions"]
    ]
    assert pain == [("finished", "6", "4"), ("cut_short", "6", "")]
    assert (tables["notes"][0]["patient"], tables["notes"][0]["text"]) == (
        "'=1+1",
        '\'@SUM(A1), "twice"\nand more',
    )


def test_a_session_is_exported_as_a_file_that_the_replay_input_plays(store, wren, tmp_path, mirrorhand):
    write_replay(store, store.sessions.of(wren.id)[0].id, tmp_path / "session.csv")
    assert "Wren" not in (tmp_path / "session.csv").read_text()
    mirrorhand("decode", "replay:session.csv", "-o", "played.csv")
    with (tmp_path / "played.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert float(rows[-1]["time_s"]) == pytest.approx(3 * 59 / 40 + 2)
    assert max(float(row["index_pip"]) for row in rows) == pytest.approx(60, abs=2)


def test_the_records_of_version_one_still_open_whole(other, tmp_path):
    shutil.copytree(Path(__file__).parent / "fixtures" / "version-1", tmp_path / "old")
    with Store(tmp_path / "old") as old:
        wren = old.patients.find("Wren")
        assert (wren.profile.side, wren.stage, wren.mapping) == ("left", 1, {"open": "open"})
        assert [level.name for level in (*wren.programme.levels, *old.levels.all())] == [
            "short",
            "left-right",
            "short",
        ]
        assert set(old.patients.model(wren.id).sections["emg"].check.working) == {"open", "close"}
        clinic, at_home = old.sessions.of(wren.id)
        assert (clinic.place, at_home.place, clinic.before["phantom_pain"]) == ("clinic", "home", 0)
        assert [len(old.sessions.repetitions(each.id)) for each in (clinic, at_home)] == [4, 4]
        assert [len(trials) for trials in old.references.trials(wren.id).values()] == [4, 0, 1]
        assert [note.kind for note in old.notes.of(wren.id)] == ["note", "missed", "medication", "follow_up"]
        assert old.ranges.of(wren.id)[0].greatest_deg == {"index_pip": 95}
        write_replay(old, clinic.id, tmp_path / "replay.csv")
        spreadsheets.write_csv_zip(old, wren.id, tmp_path / "tables.zip")
        # Copying reads and checks every record there is.
        transfer.write_backup(old, tmp_path / "backup")
        assert transfer.import_file(other, tmp_path / "backup").new_sessions == 2
