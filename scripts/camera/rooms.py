"""What surrounds a rendered hand, and what a cheap camera does to the picture. All of it is made up here."""

from functools import cache

import cv2
import numpy as np

from intent.arrays import Floats, Image

Random = np.random.Generator

_NOISE_LEVEL = 32
_NOISE_STARTS = 1_000_000


def _colours(random: Random, count: int) -> Floats:
    """Return BGR: as in rooms, mostly greyish or warm, and so sometimes much like skin."""
    level, warm, warmth, vivid = random.random((4, count, 1))
    tint = (warm < 0.5) * warmth * (-0.3, -0.1, 0.2) + random.normal(0, 1, (count, 3)) * (
        0.04 + 0.3 * vivid**3
    )
    return np.clip((10 + 240 * level) * (1 + tint), 0, 255)


def room(random: Random, width: int, height: int) -> Image:
    """Return a wall with anything from nothing to a heap of shapes of every size in front of it."""
    count = (0, 6, 25, 70)[random.integers(4)]
    wall, *colours = _colours(random, count + 1).tolist()
    shading = (wall * random.uniform(0.7, 1.2, (3, 3, 1))).clip(0, 255).astype(np.uint8)
    image = cv2.resize(shading, (width, height))
    sizes = np.sort(width * 0.7 * 0.04 ** random.random(count))[::-1].tolist()
    for size, colour, (x, y, thin, turn, kind) in zip(
        sizes, colours, random.random((count, 5)).tolist(), strict=True
    ):
        box = ((x * width, y * height), (size, size * thin), 360 * turn if turn < 0.5 else 90 * (turn < 0.75))
        if kind < 0.4:
            cv2.ellipse(image, box, colour, -1)
        else:
            cv2.fillConvexPoly(image, cv2.boxPoints(box).astype(np.int32), colour)
    return cv2.GaussianBlur(image, (5, 5), random.uniform(0.5, 2))


def cover(random: Random, image: Image, parts: Image, at_px: Floats, size_px: float) -> None:
    """Hold something in front of the hand, and wipe what it hides from the map of parts."""
    box = (tuple(at_px), tuple(size_px * random.uniform(0.5, 1.5, 2)), random.uniform(0, 180))
    corners = cv2.boxPoints(box).astype(np.int32)
    cv2.fillConvexPoly(image, corners, _colours(random, 1)[0].tolist(), cv2.LINE_AA)
    cv2.fillConvexPoly(parts, corners, 0)


@cache
def _noise(bits: int) -> Image:
    """Drawing new noise for each picture would take longer than rendering it."""
    levels = np.random.default_rng(0).normal(128, _NOISE_LEVEL, 2**bits + _NOISE_STARTS)
    return levels.round().clip(0, 255).astype(np.uint8)


def with_noise(random: Random, image: Image, level: float) -> Image:
    """Add sensor noise with this standard deviation, of 255."""
    start = random.integers(_NOISE_STARTS)
    noise = _noise(image.size.bit_length())[start : start + image.size].reshape(image.shape)
    return cv2.addWeighted(image, 1, noise, level / _NOISE_LEVEL, -128 * level / _NOISE_LEVEL)


def exposed(random: Random, image: Image, most_noise: float = 4) -> Image:
    """Return the picture as a sensor takes it: too dark or too bright, tinted and noisy."""
    exposure = random.uniform(0.15, 0.6) if random.random() < 0.1 else random.uniform(0.75, 1.2)
    levels = np.linspace(0, 1, 256)[:, None, None] ** random.uniform(0.75, 1.3)
    curve = random.uniform(0, 15) * exposure + 255 * levels * exposure * random.normal(1, 0.04, 3)
    image = cv2.LUT(image, curve.clip(0, 255).astype(np.uint8))
    return with_noise(random, image, random.uniform(0, most_noise))


def encoded(random: Random, image: Image, least_quality: int = 50) -> Image:
    """Return the picture as a camera sends it: often compressed, and now and then grey."""
    if random.random() < 0.04:
        image = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    if random.random() < 0.5:
        quality = int(random.integers(least_quality, 95))
        packed = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
        image = cv2.imdecode(packed, cv2.IMREAD_COLOR)
    return image


def through_webcam(random: Random, image: Image) -> Image:
    """Return the picture blurred, badly exposed, noisy and compressed, each by chance."""
    height, width = image.shape[:2]
    if random.random() < 0.1:
        streak = np.zeros((9, 9), np.float32)
        cv2.line(streak, (4, 4), random.integers(0, 9, 2).tolist(), 1)
        image = cv2.filter2D(image, -1, streak / streak.sum())
    shrink = random.uniform(0.3, 1) if random.random() < 0.4 else 1
    image = cv2.resize(image, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_LINEAR)
    image = exposed(random, image)
    return cv2.resize(encoded(random, image), (width, height))
