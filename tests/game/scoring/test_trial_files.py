import tracemalloc
import unicodedata

import ezc3d
import numpy as np
import pytest

from game.scoring.trial_files import read_trials
from intent.errors import UserError

TIME_S = np.arange(8) / 100
ELBOW_DEG = 10.5 + np.arange(8)


def read(tmp_path, text, name="trials.csv"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return read_trials(tmp_path / name)


def table(heading="elbow_flexion", angles=ELBOW_DEG):
    rows = [f"007,reach,1,{time_s},{angle}\n" for time_s, angle in zip(TIME_S, angles, strict=True)]
    return f"person,task,trial,time_s,{heading}\n" + "".join(rows)


def assert_is_the_elbow(trial, joint="elbow_flexion"):
    assert trial.time_s - trial.time_s[0] == pytest.approx(TIME_S)
    assert trial.angles_deg[:, trial.joints.index(joint)] == pytest.approx(ELBOW_DEG)


@pytest.mark.parametrize(
    "text",
    [
        table(),
        table().replace("reach,1,0.03", "\uff52each.,1.0,0.03"),
        "\ufeffOur study\n\n" + table("Elbow Flexion (deg)").replace(",", ";").replace(".", ",") + ";;;;\n",
        table("elbow_flexion_rad", np.radians(ELBOW_DEG)),
        "".join([table().splitlines(True)[0], *table().splitlines(True)[:0:-1]]),
        table().replace("\n", ",fine\n").replace("fine", "Notes", 1).replace("reach", "Reach", 1),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    (trial,) = read(tmp_path, text)
    assert (trial.person, trial.task.lower(), trial.joints) == ("007", "reach", ("elbow_flexion",))
    assert_is_the_elbow(trial)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (table(angles=np.radians(ELBOW_DEG)), "radians"),
        (table().replace("0.03,", "0.02,"), "line 5.*repeats the time"),
        (table().replace("12.5", "12.5.1"), "line 4.*not a number"),
        (table().replace("12.5", "1e300"), "line 4.*not an angle"),
        (table().replace("007", "", 1), "line 2.*needs a name"),
        (table().replace("time_s", "when"), "no time_s"),
        (table().replace(",0.0", ",10"), "in seconds"),
    ],
)
def test_a_table_that_could_be_misread_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(UserError, match=cause):
        read(tmp_path, text)


def opensim(in_degrees="yes", heading="elbow_flexion", angles=ELBOW_DEG):
    rows = [f"  {time_s:.8f}\t  0.93\t  {angle:.8f}\n" for time_s, angle in zip(TIME_S, angles, strict=True)]
    top = f"Coordinates\nversion=1\nnRows=8\nnColumns=3\ninDegrees={in_degrees}\nendheader\n"
    return top + f"time\tpelvis_ty\t{heading}\n" + "".join(rows)


@pytest.mark.parametrize(
    "text", [opensim(), opensim("no", "/jointset/elbow/elbow_flexion/value", np.radians(ELBOW_DEG))]
)
def test_opensim_gives_its_angles_in_degrees_without_its_translations(tmp_path, text):
    (trial,) = read(tmp_path, text, "ann.sto")
    assert trial.joints == ("elbow_flexion",)
    assert_is_the_elbow(trial)


def test_a_folder_names_people_tasks_and_trials(tmp_path):
    for name in ("Zoë/reach/first.mot", "Zoë/drink/2.MOT", "Zoë/drink/._2.MOT"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(opensim())
    names = [(trial.person, trial.task, trial.trial) for trial in read_trials(tmp_path)]
    assert names == [("Zoë", "drink", "2"), ("Zoë", "reach", "first")]


def test_vicon_angles_are_found_among_its_other_sections_and_outputs(tmp_path):
    markers = "Trajectories\n100\n,,Ann:RSHO,,\nFrame,Sub Frame,X,Y,Z\n,,mm,mm,mm\n1,0,5,6,7\n2,0,5,6,7\n\n"
    top = "Model Outputs\n100\n,,Ann:RElbowAngles,,,Ann:RElbowForce,,\nFrame,Sub Frame,X,Y,Z,X,Y,Z\n"
    rows = [f"{frame},0,{angle},0,0,1.5,2.5,3.5\n" for frame, angle in enumerate(ELBOW_DEG, 41)]
    (trial,) = read(tmp_path, markers + top + ",,deg,deg,deg,N,N,N\n" + "".join(rows))
    assert trial.joints == ("relbowangles_x", "relbowangles_y", "relbowangles_z")
    assert_is_the_elbow(trial, "relbowangles_x")
    with pytest.raises(UserError, match="only marker positions"):
        read(tmp_path, markers)


@pytest.mark.parametrize("separator", [",", "\t"])
def test_a_plug_in_gait_export_gives_its_angles_from_the_frame_where_the_model_begins(tmp_path, separator):
    events = "Events\n100\nSubject,Context,Name,Time (s),Description\nAnn,General,Go,1.2,\n\n"
    top = (
        "Model Outputs\n100\n,,Ann:RElbowAngles,,,,Ann:RElbowMoment,Ann:RElbowPower,Ann:RHU,,\n"
        "Frame,Sub Frame,X,Y,Z,X',X,Z,RX,TX\n,,deg,deg,deg,deg/s,N.mm/kg,W/kg,deg,mm\n"
    )
    rows = [f"{frame},0,,,,,,,,\n" for frame in range(1, 501)]
    rows += [f"{frame},0,{angle},0,0,100,5.5,0.1,80,900\n" for frame, angle in enumerate(ELBOW_DEG, 501)]
    (trial,) = read(tmp_path, (events + top + "".join(rows) + "509,0,,,,,,,,\n\n").replace(",", separator))
    assert trial.joints == ("relbowangles_x", "relbowangles_y", "relbowangles_z")
    assert_is_the_elbow(trial, "relbowangles_x")


def test_a_trial_saved_in_two_formats_counts_once_and_macos_accents_match(tmp_path):
    folder = tmp_path / unicodedata.normalize("NFD", "Zoë")
    folder.mkdir()
    (folder / "1.mot").write_text(opensim())
    write_c3d(folder / "1.c3d", ["Ann:RSHO", "Ann:RELB"])
    assert [trial.person for trial in read_trials(tmp_path)] == ["Zoë"]


def write_c3d(path, labels):
    recording = ezc3d.c3d()
    recording["parameters"]["POINT"]["RATE"]["value"] = [100]
    recording["parameters"]["POINT"]["LABELS"]["value"] = labels
    recording.add_parameter("POINT", "ANGLES", ["Ann:RElbow"])
    recording["data"]["points"] = np.ones((4, 2, 8))
    recording["data"]["points"][0, 1] = ELBOW_DEG
    recording.write(str(path))
    return path


def test_c3d_gives_its_angles_and_not_its_markers(tmp_path):
    (trial,) = read_trials(write_c3d(tmp_path / "ann.c3d", ["Ann:RSHO", "Ann:RElbow"]))
    assert trial.joints == ("relbow_x", "relbow_y", "relbow_z")
    assert_is_the_elbow(trial, "relbow_x")
    with pytest.raises(UserError, match="only marker positions"):
        read_trials(write_c3d(tmp_path / "markers.c3d", ["Ann:RSHO", "Ann:RELB"]))


@pytest.mark.parametrize("kept", [1, 100, 600, -700, -400])
def test_a_c3d_file_that_is_cut_short_is_refused(tmp_path, kept):
    path = write_c3d(tmp_path / "ann.c3d", ["Ann:RSHO", "Ann:RElbow"])
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(UserError, match="damaged"):
        read_trials(path)


def test_published_files_give_their_angles_or_say_what_they_hold(shared):
    folder = shared / "data/quality/import_formats"
    (trial,) = read_trials(folder / "inverse_kin.mot")
    assert trial.angles_deg.shape == (88, 19)
    assert trial.angles_deg[0, trial.joints.index("elbow_flexion")] == 42.06628447
    for name in ("markers.csv", "markers.trc", "markers_analogs.c3d", "ADL001FR1.csv"):
        with pytest.raises(UserError, match="only marker positions"):
            read_trials(folder / name)
    with pytest.raises(UserError, match="forces"):
        read_trials(folder / "inverse_dyn.sto")


def test_one_long_name_does_not_multiply_the_memory_that_a_table_takes(tmp_path):
    rows = "".join(f"{'x' * 490 if n < 9 else 'Ann'},reach,1,{n / 100},{n % 90}\n" for n in range(50_000))
    tracemalloc.start()
    try:
        assert len(read(tmp_path, "person,task,trial,time_s,elbow\n" + rows)) == 2
        assert tracemalloc.get_traced_memory()[1] < 30e6
    finally:
        tracemalloc.stop()
