"""A programme whose sensors use the network is opened at home with no terminal."""

import pytest

from game.records import transfer
from game.records.store import Store
from game.session.programme import programme_from_fields
from tests.game.console.running import axe_findings, console_on, words_in


@pytest.fixture
def programme_file(tmp_path):
    def write(*inputs):
        fields = {"profile": {"pseudonym": "Wren", "side": "left"}, "levels": ["egg"], "inputs": inputs}
        path = tmp_path / "from my therapist.mirrorhand"
        with Store(tmp_path / "clinic") as clinic:
            wren = clinic.patients.add_with(programme_from_fields(fields, "a test"), 1)
            transfer.write_programme(clinic, wren.id, path)
            clinic.delete_patient(wren.id)
        return path

    return write


def test_a_network_input_is_taken_only_once_the_patient_allows_that_very_one(page, tmp_path, programme_file):
    with console_on(tmp_path / "home") as home, Store(home.folder) as store:

        def offer(*inputs):
            return home.post(
                "/home/open", files={"file": ("a.mirrorhand", programme_file(*inputs).read_bytes())}
            )

        def press(name):
            with page.expect_navigation():
                page.get_by_role("button", name=name).click()
            return [patient.programme.inputs for patient in store.patients.at_home()]

        for unsafe in ("emg:arm.csv", "osc:9002@203.0.113.9", "emg:lsl/../arm.csv"):
            assert "cannot make this computer read a file" in words_in(offer(unsafe))

        offer("emg:lsl")
        page.goto(home.address)
        page.goto(home.root + "/home")
        assert not axe_findings(page)
        assert press("Do not open it") == []

        offer("emg:lsl")
        page.reload()
        offer("emg:osc/9002", "camera:0")
        assert press("Allow") == []
        assert "emg:osc/9002, camera:0" in page.inner_text("main")
        assert press("Allow") == [("emg:osc/9002", "camera:0")]
        assert "Start my session" in page.inner_text("main")
