"""A therapist's and a patient's whole work, in Chromium. Pictures of the steps are left in `tmp_path`."""

import re
import subprocess
import zipfile

from playwright.sync_api import expect

from tests.game.console.running import axe_findings, console_on

PSEUDONYM = "Björk <b>7</b>"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def saved(page, button, folder):
    with page.expect_download() as download:
        page.get_by_text(button, exact=True).click()
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return path


def add_patient(page, pseudonym, input_name):
    follow(page, "Add a patient")
    page.get_by_label("Pseudonym").fill(pseudonym)
    page.get_by_label("Left", exact=True).check()
    press(page, "Add the patient")
    page.get_by_label(input_name).check()
    press(page, "Save the input")
    expect(page.get_by_text("The input is saved")).to_be_visible()
    return page.url.removesuffix("/input")


def prescribe_only(page, level):
    follow(page, "Programme")
    page.get_by_label("Level to add").select_option(label=level)
    press(page, "Add")
    levels = page.get_by_role("listitem")
    expect(levels.last).to_contain_text(level)
    for left in range(levels.count() - 1, 0, -1):
        page.get_by_role("button", name="Remove").first.click()
        expect(levels).to_have_count(left)


def test_from_an_empty_folder_to_the_report_and_home_and_back(page, tmp_path, program):
    def photograph(name):
        page.screenshot(path=tmp_path / f"{name}.png", full_page=True)
        assert not axe_findings(page)

    with console_on(tmp_path / "clinic") as clinic, console_on(tmp_path / "at home é") as home:
        page.goto(clinic.address)
        expect(page.get_by_role("heading", name="Welcome")).to_be_visible()
        patient = add_patient(page, PSEUDONYM, "Simulated arm, by muscle sensors")
        expect(page.get_by_role("heading", level=1)).to_have_text(PSEUDONYM)

        press(page, "Calibrate")
        follow(page, "Read the signal check")
        expect(page.get_by_text("Every movement works.")).to_be_visible()
        photograph("signal-check")

        follow(page, "Levels")
        follow(page, "Open and close")
        page.get_by_label("Name", exact=True).fill("Short and gentle")
        page.get_by_label("Repetitions").fill("3")
        page.get_by_label("Hold", exact=True).fill("0,5")
        with page.expect_response(re.compile(r"preview\.jpg\?.*Gently")) as preview:
            page.get_by_label("Title").fill("Gently")
        assert preview.value.ok
        photograph("level")
        press(page, "Save my copy")
        expect(page.get_by_role("link", name="Short and gentle")).to_be_visible()

        page.goto(patient)
        prescribe_only(page, "Short and gentle")
        press(page, "Start a session")
        follow(page, "Read the results")
        expect(page.get_by_role("row", name="Short and gentle")).to_contain_text("6 of 6")
        still = page.locator("canvas").screenshot()
        press(page, "Play")
        expect(page.get_by_label("Repetition", exact=True).locator(":checked")).to_contain_text("2.")
        assert page.locator("canvas").screenshot() != still
        page.get_by_label("A new note").fill("=1+1 <script>alert(1)</script>")
        press(page, "Save the note")
        photograph("session")

        follow(page, "Report")
        expect(page.get_by_role("article")).to_contain_text("6 of 6")
        page.pdf(path=tmp_path / "report.pdf", format="A4")
        printed = subprocess.check_output(
            [program("pdftotext"), tmp_path / "report.pdf", "-"], encoding="utf-8"
        )
        assert printed.count("\f") == 1
        for words in (
            PSEUDONYM,
            "simulated arm",
            "Short and gentle",
            "<script>alert(1)",
            "not a medical device",
        ):
            assert words in " ".join(printed.split())
        with zipfile.ZipFile(saved(page, "Save as CSV", tmp_path)) as tables:
            assert len(tables.read("repetitions.csv").splitlines()) == 1 + 6

        page.goto(f"{patient}/files")
        programme = saved(page, "Save the programme file", tmp_path)

        page.goto(home.address)
        follow(page, "Open my programme")
        page.get_by_label("Programme file").set_input_files(programme)
        press(page, "Open")
        expect(page.get_by_text("Your programme is ready")).to_be_visible()
        page.goto(home.address)
        expect(page.get_by_role("button", name="Start my session")).to_be_focused()
        page.keyboard.press("Enter")
        expect(page.get_by_text("Your last session was")).to_be_visible()
        (results,) = (tmp_path / "at home é" / "Desktop").iterdir()
        expect(page.get_by_text(str(results))).to_be_visible()
        photograph("home")

        for notice in ("Imported 1 new session", "nothing has changed"):
            page.goto(f"{patient}/files")
            page.get_by_label("Results file").set_input_files(results)
            press(page, "Import")
            expect(page.get_by_text(notice)).to_be_visible()
            expect(page.locator("tbody tr")).to_have_text(
                [re.compile("Home.*6 of 6", re.S), re.compile("Clinic")]
            )
        photograph("results")

        press(page, "Quit")
        expect(page.get_by_role("heading", name="mirrorhand has closed")).to_be_visible()
        assert clinic.process.wait() == 0


def test_a_session_in_its_window_is_followed_and_steered_from_the_page(page, tmp_path, display):
    def answer(title, option):
        expect(page.locator("#title")).to_contain_text(title)
        page.get_by_role("group", name="Answer for the patient").get_by_text(option, exact=True).click()

    def figure(name):
        return page.locator(f"#{name}")

    with console_on(tmp_path) as windowless:  # Where the simulated arm calibrates in a moment.
        page.goto(windowless.address)
        patient = add_patient(page, "P1", "Simulated arm, by muscle sensors").removeprefix(windowless.root)
        press(page, "Calibrate")
        follow(page, "Read the signal check")
        prescribe_only(page, "Open and close")
        page.get_by_label("Level to add").select_option(label="Lift the egg")
        page.get_by_label("Full questions").uncheck()
        page.get_by_label("Calibration").select_option(label="Never")
        press(page, "Save the programme")
        expect(page.get_by_role("listitem")).to_have_count(2)

    with console_on(tmp_path, display) as console:
        page.goto(console.address)
        page.goto(console.root + patient)
        press(page, "Start a session")
        try:
            answer("Welcome", "Begin")
            answer("phantom pain", "6")
            answer("stump", "2")
            answer("Is any of these true", "None of these")
            answer("Open and close", "Start")
            expect(page.get_by_text("Level 1 of 2: Open and close")).to_be_visible()
            expect(page.get_by_role("meter")).to_have_count(8)
            expect(page.get_by_text("Good", exact=True)).to_be_visible()
            expect(figure("completed")).to_have_text(re.compile("[1-9] of"))
            page.screenshot(path=tmp_path / "live.png", full_page=True)
            assert not axe_findings(page)

            page.locator("#pause").click()
            expect(page.get_by_role("status")).to_contain_text("Paused")
            difficulty = int(figure("difficulty").inner_text())
            press(page, "Harder")
            expect(figure("difficulty")).to_have_text(str(difficulty + 1))
            press(page, "Easier")
            expect(figure("difficulty")).to_have_text(str(difficulty))
            page.locator("#pause").click()
            expect(page.get_by_role("status")).not_to_contain_text("Paused")

            press(page, "Skip the level")
            answer("phantom pain", "5")
            answer("stump", "2")
            answer("Is any of these true", "None of these")
            expect(page.locator("#title")).to_have_text("Rest")
            page.locator("[data-action=stop]").click()
            expect(page.locator("#title")).to_contain_text("phantom pain")
        finally:
            console.post("/live/command", {"action": "quit"})
        follow(page, "Read the results")
        expect(page.get_by_role("heading", name="Stopped")).to_be_visible()
        expect(page.get_by_role("row", name="Open and close")).to_contain_text("Skipped")
        expect(page.get_by_role("row", name="Before")).to_contain_text(re.compile(r"6\s+2"))
