"""The pretrained hand networks, and loading any network.

They are Google's MediaPipe networks (Apache-2.0), which are not shipped: `installing` gets them.
"""

from pathlib import Path
from typing import Any, NamedTuple

from intent.errors import UserError


class Network(NamedTuple):
    name: str
    sha256: str
    """Of the TensorFlow Lite file, so that any of the release's wheels will do."""
    outputs: tuple[str, ...]

    @property
    def original(self) -> str:
        return f"{self.name}.tflite"

    def path_in(self, cache: Path) -> Path:
        return cache / f"{self.name}.onnx"


PALM = Network(
    "palm_detection_full",
    "1b14e9422c6ad006cde6581a46c8b90dd573c07ab7f3934b5589e7cea3f89a54",
    ("boxes", "scores"),
)
LANDMARKS = Network(
    "hand_landmark_lite",
    "048edd3645c9bf7397d19a9f6e3a42957d6e414c9bea6598030a2e9b624156e6",
    ("screen", "presence", "right", "world", "features"),
)
NETWORKS = (PALM, LANDMARKS)


def installed(cache: Path) -> bool:
    """Return whether every network is in the cache, and loads."""
    try:
        for network in NETWORKS:
            load(network.path_in(cache))
    except UserError:
        return False
    return True


def load(path: Path) -> Any:
    """Return an onnxruntime session on one thread, which leaves the other cores to drawing."""
    import onnxruntime
    from onnxruntime.capi import onnxruntime_pybind11_state as faults

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
    except (faults.NoSuchFile, faults.InvalidProtobuf, faults.InvalidArgument, faults.Fail) as error:
        raise UserError(f"{path} is missing or damaged. Install mirrorhand again.") from error
