import math
import struct

import numpy as np
import pytest
from PIL import Image

from intent.errors import UserError
from intent.sources.video import frames_of, open_video
from tests.intent.tags.arms import write_video


def pictures(count):
    """Grainy, with a bright top left corner."""
    images = np.random.default_rng(0).integers(0, 60, (count, 48, 64, 3), np.uint8)
    images[:, :16, :16] = 255
    return images


def test_a_video_gives_each_frame_once_when_its_time_has_come(tmp_path):
    video = open_video(str(write_video(tmp_path / "my arm.avi", pictures(25), rate_hz=12.5)))
    assert [frame.time_s for frame in video.read(0.2)] == pytest.approx([0, 0.08, 0.16])
    assert video.read(0.2) == []
    assert 0 < len(video.read(math.inf)) < 10
    assert list(frames_of(video))[-1].time_s == pytest.approx(1.92)
    assert (video.finished, video.progress, video.live) == (True, 1.0, False)


def test_a_phone_video_is_turned_upright(tmp_path):
    path = write_video(tmp_path / "phone.mp4", pictures(3), codec="mp4v").rename(tmp_path / "téléphone.mp4")
    data = bytearray(path.read_bytes())
    matrix_at = data.rindex(b"tkhd") + 44
    data[matrix_at : matrix_at + 36] = struct.pack(">9i", 0, 1 << 16, 0, -1 << 16, 0, 0, 0, 0, 1 << 30)
    path.write_bytes(data)
    image = next(frames_of(open_video(str(path)))).image
    assert image.shape == (64, 48, 3)
    assert image[:10, -10:].min() > 200  # A quarter turn clockwise takes top left to top right.


def test_a_video_that_was_cut_short_says_so_and_ffmpeg_says_nothing(tmp_path, capfd):
    path = write_video(tmp_path / "arm.avi", pictures(90))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(UserError, match=r"arm\.avi is damaged: only \d\.\d s of its 6\.0 s"):
        list(frames_of(open_video(str(path))))
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("content", [b"", b"time_s,label\n0,rest\n", bytes(range(256)) * 40])
def test_a_file_that_is_no_video_is_refused(tmp_path, content):
    (tmp_path / "arm.mp4").write_bytes(content)
    with pytest.raises(UserError, match="damaged, or is not a video"):
        open_video(str(tmp_path / "arm.mp4"))


def test_a_missing_file_and_an_empty_folder_are_named(tmp_path):
    with pytest.raises(UserError, match=r"nowhere\.mp4 does not exist"):
        open_video(str(tmp_path / "nowhere.mp4"))
    with pytest.raises(UserError, match="has no JPEG"):
        open_video(str(tmp_path))


def test_a_folder_gives_its_photos_in_the_order_people_count(tmp_path):
    for name in ("été 10.JPG", "été 2.png"):
        Image.new("RGB", (4, 3)).save(tmp_path / name)
    for other in ("notes.txt", "._été 2.png", "Thumbs.db"):
        (tmp_path / other).write_text("no picture")
    assert [frame.file for frame in frames_of(open_video(str(tmp_path)))] == ["été 2.png", "été 10.JPG"]


@pytest.mark.parametrize(
    ("photo", "bgr"),
    [
        (Image.new("RGB", (4, 3), (200, 100, 50)), [50, 100, 200]),
        (Image.new("L", (4, 3), 77), [77] * 3),
        (Image.new("RGBA", (4, 3), (0, 0, 0, 0)), [255] * 3),
        (Image.fromarray(np.full((3, 4), 100 * 256, np.uint16)), [100] * 3),
    ],
    ids=["colour", "grey", "transparent", "16-bit"],
)
def test_every_kind_of_photo_becomes_eight_bit_bgr(tmp_path, photo, bgr):
    photo.save(tmp_path / "hand.png")
    (frame,) = frames_of(open_video(str(tmp_path / "hand.png")))
    assert frame.image.dtype == np.uint8
    assert frame.image.tolist() == [[bgr] * 4] * 3


def test_a_phone_photo_is_turned_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # Turn a quarter clockwise to view.
    Image.fromarray(pictures(1)[0]).save(tmp_path / "hand.jpg", exif=exif)
    (frame,) = frames_of(open_video(str(tmp_path)))
    assert frame.image.shape == (64, 48, 3)
    assert frame.image[:10, -10:].min() > 200


def test_a_damaged_photo_is_named(tmp_path):
    Image.fromarray(pictures(1)[0]).save(tmp_path / "hand.jpg")
    (tmp_path / "hand.jpg").write_bytes((tmp_path / "hand.jpg").read_bytes()[:900])
    with pytest.raises(UserError, match=r"hand\.jpg is damaged"):
        list(frames_of(open_video(str(tmp_path))))
