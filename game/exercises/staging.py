"""The colours, turns and glides that scenes are laid out with."""

import math

from game.scene import Colour, Quaternion, Vector

# Colour never carries meaning alone: a shape, a place or words always say the same thing.
BLUE: Colour = (0.27, 0.56, 0.78)
TEAL: Colour = (0.20, 0.66, 0.60)
GOLD: Colour = (0.96, 0.76, 0.28)
CORAL: Colour = (0.91, 0.47, 0.36)
PLUM: Colour = (0.62, 0.47, 0.76)
LEAF: Colour = (0.38, 0.60, 0.33)
CREAM: Colour = (0.97, 0.94, 0.86)
SLATE: Colour = (0.22, 0.29, 0.35)
WATER: Colour = (0.45, 0.72, 0.86)
BRIGHT = (CORAL, GOLD, TEAL, BLUE, PLUM)

X: Vector = (1.0, 0.0, 0.0)
Y: Vector = (0.0, 1.0, 0.0)
Z: Vector = (0.0, 0.0, 1.0)
ORIGIN: Vector = (0.0, 0.0, 0.0)


def turned(axis: Vector, angle_deg: float) -> Quaternion:
    half_rad = math.radians(angle_deg) / 2
    sine = math.sin(half_rad)
    return (axis[0] * sine, axis[1] * sine, axis[2] * sine, math.cos(half_rad))


def then(first: Quaternion, second: Quaternion) -> Quaternion:
    """Return one turn followed by another."""
    (a, b, c, d), (x, y, z, w) = second, first
    return (
        d * x + a * w + b * z - c * y,
        d * y - a * z + b * w + c * x,
        d * z + a * y - b * x + c * w,
        d * w - a * x - b * y - c * z,
    )


def rotated(vector: Vector, turn: Quaternion) -> Vector:
    undone = (-turn[0], -turn[1], -turn[2], turn[3])
    return then(then(undone, (*vector, 0.0)), turn)[:3]


def times(vector: Vector, factor: float) -> Vector:
    return (vector[0] * factor, vector[1] * factor, vector[2] * factor)


def cube(size_m: float) -> Vector:
    return (size_m, size_m, size_m)


def plus(first: Vector, second: Vector) -> Vector:
    return (first[0] + second[0], first[1] + second[1], first[2] + second[2])


def between(start: Vector, end: Vector, share: float) -> Vector:
    x, y, z = (near + (far - near) * share for near, far in zip(start, end, strict=True))
    return (x, y, z)


def unit(value: float) -> float:
    """Clip to 0 to 1."""
    return min(max(value, 0.0), 1.0)


def glide(share: float) -> float:
    """Return the minimum-jerk curve from 0 to 1, which is how a healthy arm reaches."""
    share = unit(share)
    return share**3 * (10 - 15 * share + 6 * share**2)


def there_and_back(share: float) -> float:
    """Glide out, stay for a tenth of the time, and glide back."""
    return glide(min(share, 1 - share) / 0.45)
