"""Range of motion from a video or a folder of photos, with no guidance."""

from game.range_of_motion.extremes import Extremes
from game.range_of_motion.result import RangeOfMotion
from intent.camera.methods import method_named
from intent.engine.link import Setup
from intent.engine.offline import Progress, decode_recording
from intent.hand.joints import other_side


def measure_recording(setup: Setup, progress: Progress) -> RangeOfMotion:
    extremes, photos = Extremes(), False
    for batch in decode_recording(setup, progress):
        for reading, _ in batch:
            photos = reading.file is not None
            if reading.pose is None or reading.weights is None:
                continue
            if photos:
                extremes.add_photo(reading.pose, reading.weights)
            else:
                extremes.add_frame(reading.time_s, reading.pose, reading.weights)
    return extremes.result(
        None if photos else other_side(setup.options.side), method_named(setup.options.method)
    )
