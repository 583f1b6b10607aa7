"""How wrong a reading is. Twelve angles say little of a picture, so all that a render knows is taught."""

import torch
from torch import Tensor

from scripts.camera.direct_network import BINS_DEG, PARTS, Reading, cell_places

_BIN_SPREAD_DEG = 4
_CELL_SPREAD = 0.6


def _surprise(log_chances: Tensor, squared_gaps: Tensor) -> Tensor:
    """Return the cross-entropy against a bell curve around the truth."""
    return -((-squared_gaps / 2).softmax(-1) * log_chances).sum(-1).mean()


def _pixel_loss(pixels: Tensor, parts: Tensor, directions: Tensor) -> Tensor:
    logits, pointing = pixels.flatten(1, 2).split([PARTS, 3], 2)
    parts = parts.flatten(1)[..., None]
    palm = directions[:, 1, :1]
    of_part = torch.cat([palm.expand(-1, 4, -1), directions[:, :, 1:].flatten(1, 2)], 1)
    off = (pointing / 2 - of_part.gather(1, parts.expand(-1, -1, 3))).abs()
    weights = (parts > 3) + 0.3 * (parts == 2)
    return 5 * (off * weights).mean() / weights.mean() - logits.log_softmax(2).gather(2, parts).mean()


def loss(reading: Reading, truth: dict[str, Tensor]) -> Tensor:
    angles, places, directions = truth["angles"], truth["places"], truth["directions"]
    rows, columns = (side // 2 for side in reading.pixels.shape[1:3])
    off = reading.angles - angles
    to_cells = rows * (places[..., None, :] - cell_places(rows, columns, places.device)) / _CELL_SPREAD
    to_bins = (angles[..., None] - BINS_DEG.to(angles.device)) / _BIN_SPREAD_DEG
    return (
        off.abs().mean() / 10
        + off.cumsum(2)[..., 1:].abs().mean() / 40
        + (reading.errors - off.detach().abs()).square().mean() / 1000
        + _surprise(reading.bins.log_softmax(3), to_bins.square())
        + 0.5 * _surprise(reading.heat, to_cells.square().sum(-1))
        + rows * (reading.places - places).abs().mean()
        + 5 * (reading.directions - directions).abs().mean()
        + _pixel_loss(reading.pixels, truth["parts"], directions)
    )
