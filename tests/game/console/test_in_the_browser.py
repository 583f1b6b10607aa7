"""What only a browser shows: access for all, scripts, and printing."""

import subprocess

import pytest
from playwright.sync_api import expect

from game.records.database import new_id
from game.records.json_columns import now
from game.records.ranges import RangeRecord
from game.records.store import Store
from game.session.programme import Programme
from intent.hand.joints import JOINTS
from tests.game.console.running import axe_findings, console_on

TABS = [
    "",
    "/input",
    "/programme",
    "/progress",
    "/quality",
    "/sessions",
    "/notes",
    "/files",
    "/profile",
    "/report",
]


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    with console_on(tmp_path_factory.mktemp("sample")) as running:
        yield running


@pytest.fixture
def sample(clinic, page):
    page.goto(clinic.address)
    return str(clinic.post("/patients/sample").url)


def test_every_page_has_its_pictures_and_no_finding_from_axe(clinic, sample, page):
    empty = clinic.root + clinic.add_patient("Nothing yet")
    others = ["/patients", "/patients/new", "/levels", "/levels/fitts", "/files", "/home", "/nothing"]
    addresses = [sample + tab for tab in TABS] + [f"{empty}/progress", f"{empty}/quality"]
    for address in addresses + [clinic.root + path for path in others]:
        page.goto(address)
        page.evaluate("document.querySelectorAll('details').forEach((part) => (part.open = true))")
        assert not page.evaluate(
            "[...document.images].filter((i) => i.complete && !i.naturalWidth).length"
        ), address
        assert not axe_findings(page), address


def test_a_patient_is_added_with_the_keyboard_alone_and_a_fault_takes_the_focus(clinic, page):
    page.goto(clinic.address)
    page.goto(f"{clinic.root}/patients/new")
    for key in ("Tab", "Enter", "Tab"):  # Past the navigation.
        page.keyboard.press(key)
    page.keyboard.type("Keys only\n")
    expect(page.get_by_label("Left", exact=True)).to_be_focused()
    assert not axe_findings(page)
    for key in ("Space", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("heading", name="Keys only")).to_be_visible()


def test_a_session_does_not_start_unawares_with_an_input_that_was_never_saved(sample, page):
    page.goto(f"{sample}/input")
    page.get_by_label("Keyboard").check()
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    page.get_by_role("button", name="Start a session").click(no_wait_after=True)
    expect(page.get_by_label("Keyboard")).to_be_checked()
    assert asked == ["beforeunload"]


def test_a_camera_that_is_found_can_be_chosen(clinic, page):
    page.goto(clinic.address)
    found = {"found": [["tags:1", "Stickers on the stump: <i>Cam</i>", ""]], "words": ""}
    page.route("**/inputs/find", lambda route: route.fulfill(json=found))
    page.goto(f"{clinic.root}{clinic.add_patient('With camera')}/input")
    page.get_by_label("<i>Cam</i>").check()
    page.get_by_role("button", name="Save the input").click()
    expect(page.get_by_text("The input is saved")).to_be_visible()
    expect(page.get_by_label("<i>Cam</i>")).to_be_checked()
    assert "Stickers on the stump (camera 1)" in clinic.get(page.url.removeprefix(clinic.root)[:-6]).text


def test_a_movement_is_added_to_a_level_in_a_new_row(clinic, page):
    page.goto(clinic.address)
    page.goto(f"{clinic.root}/levels/open-close")
    page.get_by_role("button", name="Add another to Movements").click()
    page.get_by_label("Movement", exact=True).last.select_option(label="Pinch")
    page.get_by_role("button", name="Save my copy").click()
    expect(page.get_by_text("is saved")).to_be_visible()
    with Store(clinic.folder) as store:
        assert set(store.levels.get("Open and close, copy 1").movements) == {"open", "close", "pinch"}


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_fullest_report_prints_on_two_pages(clinic, sample, page, program, tmp_path, paper):
    with Store(clinic.folder) as store:
        patient = store.patients.get(sample.rpartition("/")[2])
        profile = patient.profile.model_copy(update={"pseudonym": "A long name " * 6})
        levels = [
            {"based_on": "match", "name": f"A level with a long name, {number}"} for number in range(40)
        ]
        store.patients.set_programme(patient.id, Programme(profile=profile, inputs=["sim"], levels=levels))
        for _ in range(20):
            store.notes.add(
                patient.id, "medication", "Many words,\nin many lines. " * 170, phantom_pain=1, stump_pain=2
            )
        every_joint = dict.fromkeys(JOINTS, 0.0), dict.fromkeys(JOINTS, 100.0)
        store.ranges.put(
            RangeRecord(
                new_id(), patient.id, now(), "right", store.ranges.of(patient.id)[0].method, *every_joint
            )
        )
    page.goto(f"{sample}/report")
    page.pdf(path=tmp_path / "report.pdf", format=paper)
    printed = subprocess.check_output([program("pdftotext"), tmp_path / "report.pdf", "-"], encoding="utf-8")
    assert printed.count("\f") == 2
    assert "Files and backup" not in printed
