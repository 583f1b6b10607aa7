"""Gets the pretrained networks from their makers' release, and converts them.

MediaPipe 0.10.21 is the last release whose wheel holds them.
"""

import contextlib
import hashlib
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from intent.camera.networks import LANDMARKS, NETWORKS, Network
from intent.errors import UserError
from intent.output_files import replacing

WHEEL_NAME = "mediapipe-0.10.21-cp311-cp311-manylinux_2_28_x86_64.whl"
WHEEL_URL = (
    "https://files.pythonhosted.org/packages/ad/83/"
    f"56f760fecdc60de84c529d6c05c9dfc7d972617c6632bd254d5e021e5b16/{WHEEL_NAME}"
)
_WHEEL_BYTES = 35_622_638
_MOST_NETWORK_BYTES = 8_000_000
_PATIENCE_S = 20
_CHUNK_BYTES = 1 << 18


def install(
    cache: Path,
    assets: Path,
    folder: Path | None = None,
    progress: Callable[[float], None] = lambda _share: None,
) -> None:
    """Fill `cache` from `folder`, or else from copies left in `cache`, or else by download."""
    from intent.camera.conversion import to_onnx
    from intent.camera.quantising import quantise

    if folder and not folder.exists():
        raise UserError(f"There is no folder called {folder}.")
    cache.mkdir(parents=True, exist_ok=True)
    found = _genuine(_copies_in(folder or cache))
    if len(found) < len(NETWORKS) and not folder:
        found = _genuine(_copies_in_wheel(_download(cache, progress)))
    if lacking := [network.original for network in NETWORKS if network not in found]:
        raise UserError(
            f"{folder or 'The download'} has no undamaged {' or '.join(lacking)} from MediaPipe 0.10.21. "
            + _what_to_copy(folder or cache)
        )
    for network, flatbuffer in found.items():
        with replacing(network.path_in(cache)) as scratch:
            scratch.write_bytes(to_onnx(flatbuffer, network.outputs))
            if network == LANDMARKS:
                quantise(scratch, assets / "sample_hands.jpg")


def _what_to_copy(folder: Path) -> str:
    return f"On any computer, download {WHEEL_URL} and copy that file into {folder}, then try again."


def _download(cache: Path, progress: Callable[[float], None]) -> io.BytesIO:
    import http.client
    import ssl
    import urllib.request

    import certifi

    # The system's authorities serve clinics that inspect traffic; certifi's serve Pythons that find none.
    trust = ssl.create_default_context()
    trust.load_verify_locations(certifi.where())
    wheel = io.BytesIO()
    try:
        with urllib.request.urlopen(WHEEL_URL, timeout=_PATIENCE_S, context=trust) as reply:
            while wheel.tell() < _WHEEL_BYTES and (chunk := reply.read(_CHUNK_BYTES)):
                wheel.write(chunk)
                progress(wheel.tell() / _WHEEL_BYTES)
    except (OSError, http.client.HTTPException) as error:
        raise UserError(
            "The camera needs the pretrained hand networks, and they could not be downloaded. "
            + _what_to_copy(cache)
        ) from error
    return wheel


def _genuine(copies: Iterator[bytes]) -> dict[Network, bytes]:
    by_checksum = {hashlib.sha256(copy).hexdigest(): copy for copy in copies}
    return {network: by_checksum[network.sha256] for network in NETWORKS if network.sha256 in by_checksum}


def _copies_in(folder: Path) -> Iterator[bytes]:
    if folder.is_file():
        yield from _copies_in_wheel(folder)
        return
    for wheel in folder.glob("mediapipe*.whl"):
        yield from _copies_in_wheel(wheel)
    for network in NETWORKS:
        for path in folder.rglob(network.original):
            with path.open("rb") as file:
                yield file.read(_MOST_NETWORK_BYTES)


def _copies_in_wheel(wheel: Path | io.BytesIO) -> Iterator[bytes]:
    endings = tuple(network.original for network in NETWORKS)
    with contextlib.suppress(zipfile.BadZipFile, zlib.error, EOFError), zipfile.ZipFile(wheel) as archive:
        for name in archive.namelist():
            if name.endswith(endings):
                with archive.open(name) as file:
                    yield file.read(_MOST_NETWORK_BYTES)
