"""Each form and file, used over HTTP as a browser uses it."""

import csv
import io

import pytest
from PIL import Image

from tests.game.console.running import words_in


def stored(store, patient):
    return store.patients.get(patient.rpartition("/")[2])


def level_names(store, patient):
    return [level.name for level in stored(store, patient).programme.levels]


def test_a_profile_is_saved_as_typed_with_decimal_commas(console, store):
    patient = console.add_patient(
        "Whole profile",
        above_elbow="true",
        stage="2",
        size="0,9",
        allowed=["open", "close"],
        **{"ranges": ["close", ""], "ranges.with": ["0,5", ""]},
    )
    profile = stored(store, patient).profile
    assert (profile.above_elbow, profile.size, profile.allowed) == (True, 0.9, ("open", "close"))
    assert profile.ranges == {"close": 0.5}
    assert "elbow-hand" in level_names(store, patient)


def test_every_fault_is_shown_at_once_and_nothing_typed_is_lost(console, store):
    reply = console.post("/patients/new", {"pseudonym": 'Half "done"', "ease_minutes": "soon"})
    assert reply.status_code == 422
    assert "Choose one." in words_in(reply)
    assert "Easing Enter a number from 0 to 240." in words_in(reply)
    assert 'value="soon"' in reply.text
    assert 'value="Half &#34;done&#34;"' in reply.text
    assert store.patients.called('Half "done"') is None


def test_a_pseudonym_cannot_be_used_twice(console):
    console.add_patient("Twin")
    assert "already a patient called" in words_in(
        console.post("/patients/new", {"pseudonym": "twin", "side": "left"})
    )


def test_a_long_list_of_patients_is_paged_and_searched(console):
    for number in range(21):
        console.add_patient(f"Ward {number:02}")
    first, second = (words_in(console.post("/patients", {"search": "ward", "page": page})) for page in (1, 2))
    assert "21 patients found" in first
    assert "Ward 19" in first and "Ward 20" not in first
    assert "Ward 20" in second


def test_several_inputs_can_be_chosen_but_not_two_of_a_kind(console, store, patient):
    console.post(f"{patient}/input", {"input": ["sim", "tags:sim"], "other": " keys "})
    assert stored(store, patient).programme.inputs == ("sim", "tags:sim", "keys")
    for wrong, words in (("emg:serial", "only one input of a kind"), ("armband", "no kind of input")):
        reply = console.post(f"{patient}/input", {"input": ["sim"], "other": wrong})
        assert words in words_in(reply)
        assert f'value="{wrong}"' in reply.text
    assert stored(store, patient).programme.inputs == ("sim", "tags:sim", "keys")


def test_a_session_with_no_input_leads_to_choosing_one(console, patient):
    reply = console.post(f"{patient}/start")
    assert reply.url.path.endswith("/input")
    assert "First choose what moves the hand" in words_in(reply)


def test_a_contraction_that_works_can_drive_another_movement(console, store):
    patient = console.add_patient("Mapped", above_elbow="true")
    console.post(f"{patient}/input", {"input": "sim"})
    console.post(f"{patient}/calibrate", {"movements": ["close", "open"]})
    assert console.game_to_its_end()["state"] == "finished"
    assert "Close Works" in words_in(console.get(f"{patient}/input"))
    console.post(f"{patient}/mapping", {"label": ["close", "open"], "movement": ["elbow_flexion", "open"]})
    assert stored(store, patient).mapping == {"close": "elbow_flexion"}


def test_a_game_that_cannot_start_says_why(console, patient):
    console.post(f"{patient}/input", {"other": "replay:nowhere.csv"})
    console.post(f"{patient}/start", {"only": "egg"})
    ended = console.game_to_its_end()
    assert ended["state"] == "failed"
    assert "nowhere.csv" in ended["error"]
    assert not ended["session"]


def test_levels_are_added_moved_and_removed(console, store, patient):
    def press(levels, **button):
        console.post(f"{patient}/programme", {"level": levels, **button})
        return level_names(store, patient)

    assert press(["egg", "match"], new="tac") == ["egg", "match", "tac"]
    assert press(["egg", "match", "tac"], up="2") == ["egg", "tac", "match"]
    assert press(["egg", "tac", "match"], down="0") == ["tac", "egg", "match"]
    assert press(["tac", "egg", "match"], remove="1") == ["tac", "match"]
    assert press(["tac"], remove="0") == ["tac", "match"]


def test_a_changed_level_reaches_the_programmes_that_have_it(console, store, patient):
    level = {
        "name": "../For P/9",
        "movements": ["close", "open"],
        "movements.with": ["pronation", ""],
        "amounts": "0.5",
    }
    gallery = console.post("/levels/match", level)
    key = gallery.text.partition('/picture.jpg"')[0].rpartition("/")[2]
    console.post(f"{patient}/programme", {"level": [key]})
    console.post(f"/levels/{key}", level | {"repetitions": "7"})
    (prescribed,) = stored(store, patient).programme.levels
    assert (prescribed.movements, prescribed.repetitions) == (("close+pronation", "open"), 7)

    assert "Another of your levels has this name" in words_in(
        console.post("/levels/egg", {"name": "../for p/9", "movements": "close"})
    )
    console.post(f"/levels/{key}/delete")
    assert "../For P/9" in words_in(console.get(f"{patient}/programme"))
    assert console.get(f"{patient}/programme/{key}.jpg").status_code == 200


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ({"repetitions": "2.5"}, "Repetitions Enter a whole number from 1 to 50."),
        ({"amounts": ["0.5", "9"]}, "Enter a number from 0.2 to 1."),
        ({"movements": ""}, "Movements Give at least one."),
        ({"movements.with": "open"}, "cannot be made at the same time"),
        (
            {"difficulty_lowest": "9", "difficulty_highest": "2"},
            "“Lowest difficulty” is above “Highest difficulty”",
        ),
        ({"name": "Egg"}, "name of a built-in level"),
    ],
)
def test_a_fault_in_a_level_is_told_in_the_forms_own_words(console, typed, words):
    reply = console.post("/levels/match", {"name": "Faulty", "movements": "close", "amounts": "0.5"} | typed)
    assert reply.status_code == 422
    assert words in words_in(reply)


def test_the_limb_is_drawn_in_the_chosen_skin_tone(console):
    def brightness(tone):
        picture = Image.open(io.BytesIO(console.get(f"/patients/limb.jpg?skin_tone={tone}").content))
        return sum(picture.convert("L").tobytes())

    assert brightness(0) > 1.02 * brightness(1)


def test_a_suggested_stage_changes_nothing_until_it_is_confirmed(console, store):
    sample = console.post("/patients/sample")
    patient = str(sample.url).removeprefix(console.root)
    assert "This patient is simulated" in words_in(sample)
    assert "Suggested: Stage 3" in words_in(sample)
    assert stored(store, patient).stage == 2
    console.post(f"{patient}/stage", {"stage": "3", "starters": "true"})
    assert stored(store, patient).stage == 3
    assert "fingers" in level_names(store, patient)
    assert "Suggested" not in words_in(console.get(patient))


def test_notes_stay_text_in_pages_and_in_csv(console, patient):
    note = {"kind": "medication", "day": "2026-03-04", "text": "=SUM(A1) <img src=x>"}
    assert "<img src=x>" not in console.post(f"{patient}/notes", note).text
    assert "4 Mar 2026 Medication change. =SUM(A1) <img src=x>" in words_in(console.get(f"{patient}/report"))
    (row,) = csv.DictReader(io.StringIO(console.get(f"{patient}/tables/notes.csv").text))
    assert row["text"] == "'=SUM(A1) <img src=x>"


def test_a_follow_up_needs_a_rating_and_zero_is_one(console, store, patient):
    note = {"kind": "follow_up", "text": "By telephone", "phantom_pain": ""}
    refused = words_in(console.post(f"{patient}/notes", note))
    assert "needs a rating" in refused and "By telephone" in refused
    assert "Phantom pain 0." in words_in(console.post(f"{patient}/notes", note | {"phantom_pain": "0"}))
    (kept,) = store.notes.of(stored(store, patient).id)
    assert "No notes yet" in words_in(console.post(f"{patient}/notes/delete", {"note": kept.id}))


@pytest.mark.parametrize("source", ["/files/backup", "{patient}/files/export"])
def test_a_deleted_patient_leaves_no_trace_and_comes_back_from_a_file(console, source):
    patient = console.add_patient("Zebra crossing")
    console.post(f"{patient}/notes", {"text": "A quite unusual remark"})
    file = console.post(source.format(patient=patient)).content
    assert "Nothing was deleted" in words_in(console.post(f"{patient}/delete", {"pseudonym": "Zebra"}))

    console.post(f"{patient}/delete", {"pseudonym": "Zebra crossing"})
    assert console.get(patient).status_code == 404
    for path in filter(lambda path: path.is_file(), console.folder.rglob("*")):
        assert b"Zebra crossing" not in path.read_bytes()

    assert "Imported 1 new patient" in words_in(console.post("/files/import", files={"file": ("f", file)}))
    assert "A quite unusual remark" in words_in(console.get(f"{patient}/notes"))
    console.post(f"{patient}/delete", {"pseudonym": "Zebra crossing"})


@pytest.mark.parametrize("name", ["holiday.jpg", "../../holiday.jpg", "..\\..\\holiday.jpg"])
def test_the_wrong_file_is_refused_by_its_name_on_the_same_page_and_is_not_kept(console, name):
    reply = console.post(
        "/files/import", files={"file": (name, b"x" * 999)}, headers={"Referer": f"{console.root}/files"}
    )
    assert reply.url.path.endswith("/files")
    assert "holiday.jpg is" in words_in(reply)
    assert not list(console.folder.parent.rglob("holiday*"))


def test_a_reference_group_can_be_given_and_removed(console, patient):
    rows = "".join(f"A,close,{trial},{step / 50},{step}\n" for trial in (1, 2) for step in range(60))
    address = f"/files/reference?patient={patient.rpartition('/')[2]}"
    file = ("group.csv", f"person,task,trial,time_s,index_mcp\n{rows}")
    assert "It has 2 trials" in words_in(console.post(address, files={"file": file}))
    assert "It has" not in words_in(console.post(address, {"remove": "true"}))


def test_the_stickers_can_be_printed(console):
    assert console.get("/files/stickers?paper=letter").content.startswith(b"%PDF")


@pytest.mark.parametrize(
    "path", ["/nothing", "/patients/0", "/levels/none", "/patients/0/sessions/0/frames/1"]
)
def test_an_old_address_gets_a_page_that_leads_back(console, path):
    reply = console.get(path)
    assert reply.status_code == 404
    assert "Back to the start" in words_in(reply)
