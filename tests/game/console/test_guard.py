import httpx
import pytest

from game.console.secret import Address
from tests.game.console.running import words_in


@pytest.fixture
def stranger():
    with httpx.Client(trust_env=False, timeout=60) as client:
        yield client


@pytest.mark.parametrize(
    "path", ["/", "/patients", "/static/console.css", "/?key=wrong", "/?key=é.é", "/?key="]
)
def test_nothing_is_shown_without_the_secret(console, stranger, path):
    assert stranger.get(console.root + path).status_code == 403


def test_nothing_is_changed_without_the_secret(console, stranger, store):
    reply = stranger.post(f"{console.root}/patients/new", data={"pseudonym": "Unasked", "side": "left"})
    assert reply.status_code == 403
    assert store.patients.called("Unasked") is None


def test_the_secret_leaves_the_address_bar_for_a_cookie_that_other_ports_never_get(console, stranger):
    welcome = stranger.get(console.address)
    assert "key" not in welcome.headers["location"]
    assert "HttpOnly" in welcome.headers["set-cookie"]
    assert console.address.partition("key=")[2] not in welcome.headers["set-cookie"]
    assert stranger.get(f"{console.root}/levels").status_code == 200
    assert "cookie" not in stranger.build_request("GET", "http://127.0.0.1:1/").headers  # Built, never sent.


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "clinic.example"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "https://clinic.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_host_or_origin_is_refused_even_with_the_cookie(console, store, headers):
    assert console.get("/patients", headers=headers).status_code == 403
    assert (
        console.post("/patients/new", {"pseudonym": "Far", "side": "left"}, headers=headers).status_code
        == 403
    )
    assert store.patients.called("Far") is None


def test_the_key_given_to_a_browser_on_its_command_line_works_once(console, stranger):
    address = Address(0, secret=console.address.partition("key=")[2])
    link = f"{console.root}/?key={address.ticket()}"
    assert stranger.get(link).status_code == 303
    stranger.cookies.clear()
    assert stranger.get(link).status_code == 403


def test_pages_load_nothing_from_elsewhere_and_are_not_kept_by_the_browser(console):
    headers = console.get("/patients").headers
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]
    assert headers["cache-control"] == "no-store"


def test_a_form_past_the_limit_is_refused(console, patient):
    reply = console.post(f"{patient}/notes", {"text": "x" * 200_001})
    assert (reply.status_code, words_in(reply)) == (413, "That is too large. The limit here is 0.2 MB.")


def test_an_upload_of_unknown_size_is_refused(console):
    assert console.post("/files/import", content=iter([b"x"])).status_code == 411
