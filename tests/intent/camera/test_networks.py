"""Getting the pretrained networks. Only the download that all tests share leaves this computer."""

import hashlib
import re
import zipfile

import pytest

from intent.camera import conversion, installing, networks
from intent.errors import UserError
from tests.hand_camera import ASSETS, install_networks, kept_networks

ORIGINALS = {"palm.tflite": b"the palm network", "hand.tflite": b"the hand network"}


@pytest.fixture
def release(tmp_path, monkeypatch):
    """Stand a small wheel in for the makers', and return its path."""
    pinned = [
        networks.Network(name[:4], hashlib.sha256(data).hexdigest(), ()) for name, data in ORIGINALS.items()
    ]
    wheel = tmp_path / "clé usb" / "mediapipe-0.10.21-any.whl"
    wheel.parent.mkdir()
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, data in ORIGINALS.items():
            archive.writestr(f"mediapipe/modules/{name}", data)
    monkeypatch.setattr(installing, "NETWORKS", pinned)
    monkeypatch.setattr(installing, "WHEEL_URL", wheel.as_uri())
    monkeypatch.setattr(conversion, "to_onnx", lambda flatbuffer, _outputs: flatbuffer.upper())
    return wheel


def converted(cache):
    return {path.name: path.read_bytes() for path in cache.glob("*.onnx")}


EXPECTED = {"palm.onnx": b"THE PALM NETWORK", "hand.onnx": b"THE HAND NETWORK"}


def test_the_real_release_converts_and_loads():
    assert networks.installed(kept_networks())


def test_they_are_downloaded_when_there_is_no_copy(release, tmp_path):
    installing.install(tmp_path / "cache", ASSETS)
    assert converted(tmp_path / "cache") == EXPECTED


@pytest.mark.parametrize("form", ["folder", "wheel", "unpacked"])
def test_they_come_from_a_folder_that_the_user_chooses(release, tmp_path, form):
    if form == "unpacked":
        with zipfile.ZipFile(release) as archive:
            archive.extractall(release.parent)
        release.unlink()
    installing.install(tmp_path / "cache", ASSETS, release if form == "wheel" else release.parent)
    assert converted(tmp_path / "cache") == EXPECTED


def test_offline_the_message_says_what_to_copy_where_and_doing_so_works(release, tmp_path):
    cache, carried = tmp_path / "cache", release.rename(tmp_path / release.name)
    with pytest.raises(
        UserError, match=f"{re.escape(release.name)} and copy that file into {re.escape(str(cache))}"
    ):
        installing.install(cache, ASSETS)
    carried.rename(cache / release.name)
    installing.install(cache, ASSETS)
    assert converted(cache) == EXPECTED


def test_a_network_with_another_checksum_is_refused(release, tmp_path):
    with zipfile.ZipFile(release, "w") as archive:
        archive.writestr("palm.tflite", ORIGINALS["palm.tflite"])
        archive.writestr("hand.tflite", b"something else")
    with pytest.raises(UserError, match=r"no undamaged hand\.tflite"):
        installing.install(tmp_path / "cache", ASSETS)
    assert converted(tmp_path / "cache") == {}


def test_a_download_cut_short_is_refused(release, tmp_path):
    release.write_bytes(release.read_bytes()[:100])
    with pytest.raises(UserError, match="The download has no undamaged"):
        installing.install(tmp_path / "cache", ASSETS)


@pytest.mark.parametrize("damage", [b"", b"not a network"])
def test_a_damaged_cache_is_noticed(data_home, damage):
    install_networks()
    networks.PALM.path_in(data_home / "networks").write_bytes(damage)
    assert not networks.installed(data_home / "networks")


def test_the_command_says_where_they_are_and_names_a_folder_without_them(mirrorhand, data_home, tmp_path):
    install_networks()
    assert str(data_home / "networks") in mirrorhand("models").stderr
    assert "mediapipe-0.10.21" in mirrorhand("models", "--from", tmp_path, fails=True).stderr
    assert "no folder called" in mirrorhand("models", "--from", "nowhere", fails=True).stderr
