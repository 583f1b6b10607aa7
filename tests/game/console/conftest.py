import pytest

from game.records.store import Store
from tests.game.console.running import CHROMIUM_FLAGS, PATIENCE_S, console_on


@pytest.fixture(scope="package")
def console(tmp_path_factory):
    """One console for the tests that need no empty data folder. Each adds a patient of its own."""
    with console_on(tmp_path_factory.mktemp("clinic")) as running:
        yield running


@pytest.fixture
def store(console):
    with Store(console.folder) as opened:
        yield opened


@pytest.fixture
def patient(console, request):
    """The path of a new patient's pages."""
    return console.add_patient(request.node.name[-70:])


@pytest.fixture(scope="module")
def browser(program):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=1000 * PATIENCE_S)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program("chromium"), args=CHROMIUM_FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A tab in which no script may fail, and nothing may be refused by the content security policy."""
    tab = browser.new_page(viewport={"width": 1280, "height": 800})
    tab.set_default_timeout(1000 * PATIENCE_S)
    faults = []
    tab.on("pageerror", faults.append)
    tab.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    yield tab
    tab.close()
    assert not faults
