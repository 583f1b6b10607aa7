"""The main path, through the command: calibrate on a recording, decode another, play it, stream it."""

import csv
import json
import shutil

import pytest

from intent.hand.joints import JOINTS
from intent.learning.model_file import load_model, save_model
from tests.simulated import simulated_model, write_recording

SPELT = {"open": "Hand Open", "close": "Wiggle", "rest": "No Motion"}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    write_recording(folder / "arm.csv", repetitions=1)
    save_model(simulated_model(), folder / "arm.model")
    return folder


@pytest.fixture
def folder(made, tmp_path):
    return shutil.copytree(made, tmp_path, dirs_exist_ok=True)


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_labels_keep_their_spelling_and_a_mapped_one_moves_the_hand(mirrorhand, tmp_path):
    write_recording(tmp_path / "bras gauché.csv", ("open", "close"), spelt=SPELT)
    assert "--map" in mirrorhand("calibrate", "emg:bras gauché.csv", "-o", "plain.model").stderr
    mirrorhand("calibrate", "emg:bras gauché.csv", "--map", "wiggle=Palm down", "-o", "arm.model")
    mirrorhand("decode", "emg:bras gauché.csv", "--model", "arm.model", "-o", "decoded.csv")
    rows = rows_of(tmp_path / "decoded.csv")
    assert list(rows[0]) == [
        "time_s",
        "movement",
        "confidence",
        "signal",
        "No Motion",
        "Hand Open",
        "Wiggle",
        *JOINTS,
    ]
    wiggling = next(row for row in rows if float(row["time_s"]) > 11)
    assert wiggling["movement"] == "Wiggle"
    assert float(wiggling["forearm_rot"]) > 50


def test_cues_typed_from_zero_fit_a_recording_stamped_from_1970(mirrorhand, tmp_path):
    write_recording(tmp_path / "arm.csv", ("open", "close"), labelled=False, start_s=1.7e9)
    labels = ("rest", "open", "rest", "close") * 2 + ("rest",)
    rows = (f"{3 * number},{label}\n" for number, label in enumerate(labels))
    (tmp_path / "cues.csv").write_text("time_s,label\n" + "".join(rows))
    mirrorhand("calibrate", "emg:arm.csv", "--cues", "cues.csv", "-o", "arm.model")
    words = ("play", "follow", "--input", "emg:arm.csv", "--cues", "cues.csv", "--model", "arm.model")
    assert json.loads(mirrorhand(*words, "--headless", "--json").stdout)["completed"] == 4


def test_a_guided_calibration_maps_a_contraction_and_a_refresh_keeps_that(mirrorhand, tmp_path):
    mirrorhand(
        "calibrate", "sim", "--headless", "--movements", "fist,open", "--map", "Open=pinch", "-o", "a.model"
    )
    mirrorhand("calibrate", "sim", "--headless", "--refresh", "a.model", "-o", "a.model")
    model = load_model(tmp_path / "a.model")
    assert [model.movement_of(label) for label in model.labels] == ["rest", "close", "pinch"]


def test_several_recordings_make_one_model(mirrorhand, tmp_path):
    write_recording(tmp_path / "one.csv", ("open",))
    write_recording(tmp_path / "two.csv", ("close",))
    mirrorhand("calibrate", "emg:one.csv", "emg:two.csv", "-o", "arm.model")
    mirrorhand("decode", "emg:two.csv", "--model", "arm.model", "-o", "decoded.csv")
    rows = rows_of(tmp_path / "decoded.csv")
    assert "open" in rows[0]
    assert next(row for row in rows if float(row["time_s"]) > 5)["movement"] == "close"


def test_the_first_half_of_a_file_decodes_to_the_first_half_of_the_result(mirrorhand, folder):
    lines = (folder / "arm.csv").read_text().splitlines(keepends=True)
    (folder / "half.csv").write_text("".join(lines[: len(lines) // 2]))
    for name in ("arm", "half"):
        mirrorhand("decode", f"emg:{name}.csv", "--model", "arm.model", "-o", f"{name}.out.csv")
    whole, half = ((folder / f"{name}.out.csv").read_text() for name in ("arm", "half"))
    assert whole.startswith(half)
    assert 0.45 < len(half) / len(whole) < 0.55


def test_following_a_recording_scores_what_was_decoded_and_not_the_labels(mirrorhand, folder):
    swapped = {
        "open": "close",
        "close": "wrist_flexion",
        "wrist_flexion": "wrist_extension",
        "wrist_extension": "open",
    }
    write_recording(folder / "swapped.csv", repetitions=1, spelt=swapped, start_s=1000)
    for name, completed in (("arm", 4), ("swapped", 0)):
        done = mirrorhand(
            "play", "follow", "--input", f"emg:{name}.csv", "--model", "arm.model", "--headless", "--json"
        )
        result = json.loads(done.stdout)
        assert (result["level"], result["trials"], result["completed"]) == ("follow", 4, completed)


def test_a_sensor_that_dies_part_way_is_reported(mirrorhand, folder):
    lines = (folder / "arm.csv").read_text().splitlines()
    flat = [f"{line.partition(',')[0]},{'0,' * 8}rest" for line in lines[15_000:]]
    (folder / "dying.csv").write_text("\n".join(lines[:15_000] + flat))
    done = mirrorhand("decode", "emg:dying.csv", "--model", "arm.model", "-o", "out.csv")
    assert "poor or lost in 44% of them. No signal." in done.stderr


FAULTY = {
    "empty": lambda text: "",
    "header only": lambda text: text.partition("\n")[0] + "\n",
    "a few rows": lambda text: text[:900],
    "not numbers": lambda text: text.replace("\n1.5,", "\n1.5,oops", 1),
    "fewer channels": lambda text: "\n".join(",".join(line.split(",")[:7]) for line in text.splitlines()),
}


@pytest.mark.parametrize("fault", FAULTY)
def test_a_bad_recording_is_named_and_the_old_output_is_kept(mirrorhand, folder, fault):
    (folder / "bad.csv").write_text(FAULTY[fault]((folder / "arm.csv").read_text()))
    (folder / "out.csv").write_text("precious")
    done = mirrorhand("decode", "emg:bad.csv", "--model", "arm.model", "-o", "out.csv", fails=True)
    assert "bad.csv" in done.stderr
    assert len(done.stderr.splitlines()) <= 2
    assert (folder / "out.csv").read_text() == "precious"
    assert not list(folder.glob(".*"))


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("decode emg:arm.csv --model arm.csv -o out.csv", "arm.csv is damaged"),
        ("decode emg:arm.csv --model gone.model -o out.csv", "no model at gone.model"),
        ("decode emg:arm.csv -o out.csv", "there is no model"),
        ("decode emg:arm.csv --model arm.model -o arm.csv", "being read"),
        ("decode emg:arm.csv --model arm.model -o gone/out.csv", "does not exist"),
        ("decode sim --model arm.model -o out.csv", "needs a recording"),
        ("calibrate emg:arm.csv --map open=dance -o out.model", "LABEL=MOVEMENT"),
        ("calibrate emg:arm.csv --map dance=open -o out.model", "no label 'dance'"),
        ("calibrate sim --map dance=open --headless -o out.model", "no label 'dance'"),
        ("calibrate keys --headless -o out.model", "needs no calibration"),
        ("calibrate emg:arm.csv tags:sim --headless -o out.model", "cannot follow prompts"),
        ("play nonsense --headless", "nonsense"),
        ("play follow --input sim --headless", "label"),
        ("play --input sim --model arm.model --headless --osc 127.0.0.1:99999", "99999"),
    ],
)
def test_a_mistake_gets_a_clear_message(mirrorhand, folder, words, said):
    before = sorted(folder.iterdir())
    assert said in mirrorhand(*words.split(), fails=True).stderr
    assert sorted(folder.iterdir()) == before
