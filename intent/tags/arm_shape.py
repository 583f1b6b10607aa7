"""The stickers' places on the forearm in three dimensions, and how far the skin has moved from them.

Fitting this rigid shape to each frame takes out the arm's own motion, parallax included, so that what is left
is the same wherever the arm is held.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from intent.arrays import Bools, Floats

VIEW_TERMS = 6
_FOREARM_RADIUS_M = 0.04
_SPANS = np.array([(0, 1), (1, 2), (2, 3), (3, 0), (0, 2), (1, 3)])
_SPAN_SIDES = np.array([1, 1, 1, 1, np.sqrt(2), np.sqrt(2)])
_SHAPE_STEPS = 30
_SHAPE_PRIOR = 0.01
_AVERAGING_ROUNDS = 3
_FRAMES_AVERAGED = 300
_POSE_STEPS = 12
_POSE_SETTLED = 2e-3


def mean_view(rays: Floats) -> Floats:
    """Average (frames, tags, 4, 2) rays, NaN where hidden, after laying the frames on one another."""
    seen = ~np.isnan(rays[:, :, 0, 0])
    some = np.union1d(np.linspace(0, len(rays) - 1, _FRAMES_AVERAGED).astype(int), seen.argmax(axis=0))
    mean: Floats = np.nanmean(rays[some], axis=0)
    for _ in range(_AVERAGING_ROUNDS):
        steadied = rays[some].copy()
        for frame, shown in zip(steadied, seen[some], strict=True):
            points = np.column_stack([frame[shown].reshape(-1, 2), np.ones(4 * shown.sum())])
            affine = np.linalg.lstsq(points, mean[shown].reshape(-1, 2))[0]
            frame[shown] = (points @ affine).reshape(-1, 4, 2)
        mean = np.nanmean(steadied, axis=0)
    return mean


def _on_surface(rays: Floats, tag_size_m: float) -> Floats:
    """Return the points along (tags, 4, 2) rays, on a smooth curved surface, that make each tag square."""
    spans = np.linalg.norm(rays[:, _SPANS[:, 0]] - rays[:, _SPANS[:, 1]], axis=-1) / _SPAN_SIDES
    distance_m = tag_size_m / spans.max(axis=1).mean()
    flat_m = (rays - rays.mean(axis=(0, 1))) * distance_m
    axes = np.linalg.svd(flat_m.reshape(-1, 2), full_matrices=False)[2]
    along, across = np.moveaxis(flat_m @ axes.T, -1, 0) / _FOREARM_RADIUS_M
    heights = _FOREARM_RADIUS_M * np.stack([along**0, along, across, across**2, along * across, along**2], -1)
    directions = np.concatenate([rays, np.ones((len(rays), 4, 1))], axis=-1)

    def points(surface: Floats) -> Floats:
        return np.asarray(directions * (distance_m + heights @ surface)[..., None])

    def strain(surface: Floats) -> Floats:
        placed = points(surface)
        lengths_m = np.linalg.norm(placed[:, _SPANS[:, 0]] - placed[:, _SPANS[:, 1]], axis=-1)
        return np.append(lengths_m / (tag_size_m * _SPAN_SIDES) - 1, _SHAPE_PRIOR * surface)

    from scipy.optimize import least_squares

    # A hollow looks much the same, so start from a bulge: both ways, as four stickers have no long axis.
    starts = ([0, 0, 0, 0.5, 0, 0], [0, 0, 0, 0, 0, 0.5])
    least = np.array([-np.inf, -np.inf, -np.inf, -0.05, -np.inf, -0.05])
    fits = [least_squares(strain, start, bounds=(least, np.inf), max_nfev=_SHAPE_STEPS) for start in starts]
    return points(min(fits, key=lambda fit: fit.cost).x)


@dataclass(frozen=True, slots=True)
class ArmPose:
    """Takes the shape's points, about their own centre, into the camera's frame (x right, y down)."""

    rotation: Floats
    position_m: Floats


def _pose_slopes(turned_m: Floats, position_m: Floats) -> tuple[Floats, Floats, Floats]:
    """Return points' rays and depths, and the (2 × points, 6) metres across the view per turn and shift."""
    placed = turned_m + position_m
    depth_m = placed[:, 2:]
    rays = placed[:, :2] / depth_m
    (x, y, z), (u, v) = turned_m.T, rays.T
    one, zero = np.ones_like(x), np.zeros_like(x)
    slopes = np.array([[-u * y, z + u * x, -y, one, zero, -u], [-z - v * y, v * x, x, zero, one, -v]])
    return rays, depth_m, slopes.transpose(2, 0, 1).reshape(-1, 6)


@dataclass(frozen=True)
class ArmShape:
    points_m: Floats
    """(tags, 4, 3) corners in the camera's frame, as the arm was held on average in the calibration."""

    @classmethod
    def from_view(cls, rays: Floats, tag_size_m: float) -> "ArmShape":
        return cls(_on_surface(rays, tag_size_m))

    @cached_property
    def home(self) -> ArmPose:
        return ArmPose(np.eye(3), self.points_m.mean(axis=(0, 1)))

    @cached_property
    def _centred_m(self) -> Floats:
        return self.points_m - self.home.position_m

    @cached_property
    def rigid_motions(self) -> Floats:
        """(8 × tags, 6) orthonormal shifts of the corners that moving the whole arm would explain."""
        return np.linalg.qr(_pose_slopes(self._centred_m.reshape(-1, 3), self.home.position_m)[2])[0]

    @cached_property
    def turning_shifts(self) -> Floats:
        """(kinds, 8 × tags) shifts of about 1 that a turn leaves: twist, and a misjudged shape's parallax."""
        flat = self._centred_m[..., :2].reshape(-1, 2) / _FOREARM_RADIUS_M
        axes = np.linalg.svd(flat, full_matrices=False)[2]
        along, across = axes @ flat.T
        parallax = np.kron([along * across, across**2, along * across**2, across**3], np.eye(2))
        return np.vstack([np.kron(along, axes[1]), parallax])

    def locate(self, rays: Floats, seen: Bools, last: ArmPose | None) -> tuple[ArmPose, Floats] | None:
        """Fit the arm to the (seen, 4, 2) rays. Also return each corner's (seen, 4, 2) shift on it, in mm."""
        points_m, rays = self._centred_m[seen].reshape(-1, 3), rays.reshape(-1, 2)
        pose = last or self._first_guess(points_m, rays)
        rotation, position_m = pose.rotation, pose.position_m
        for _ in range(_POSE_STEPS):
            expected, depth_m, slopes = _pose_slopes(points_m @ rotation.T, position_m)
            off_m = ((rays - expected) * depth_m).ravel()
            step = np.linalg.solve(slopes.T @ slopes, slopes.T @ off_m)
            rotation, position_m = cv2.Rodrigues(step[:3])[0] @ rotation, position_m + step[3:]
            if np.abs(step).max() < _POSE_SETTLED and position_m[2] > 0:
                shift_mm = 1000 * (off_m - slopes @ step).reshape(-1, 2) @ rotation[:2, :2]
                return ArmPose(rotation, position_m), shift_mm.reshape(-1, 4, 2)
        return None

    def _first_guess(self, points_m: Floats, rays: Floats) -> ArmPose:
        """Keep the tilt of the calibration, which cannot be mistaken for its mirror image."""
        home = self.home.position_m
        before, after = ((points_m + home)[:, :2] / (points_m + home)[:, 2:]) @ [1, 1j], rays @ [1, 1j]
        turn = np.vdot(before - before.mean(), after - after.mean()) / np.var(before) / len(before)
        centre = after.mean() + turn * (complex(*home[:2]) / home[2] - before.mean())
        rotation = np.asarray(cv2.Rodrigues(np.array([0.0, 0.0, np.angle(turn)]))[0], np.float64)
        return ArmPose(rotation, np.array([centre.real, centre.imag, 1.0]) * home[2] / abs(turn))

    def view(self, pose: ArmPose) -> Floats:
        """Return how the view differs from the calibration's, as `VIEW_TERMS` numbers of about a radian."""
        home, (x, y, z) = self.home.position_m, pose.position_m
        sight = pose.position_m @ pose.rotation / np.linalg.norm(pose.position_m) - home / np.linalg.norm(
            home
        )
        roll = (pose.rotation[1, 0] - pose.rotation[0, 1]) / 2
        return np.array(
            [*sight[:2], roll, x / z - home[0] / home[2], y / z - home[1] / home[2], home[2] / z - 1]
        )
