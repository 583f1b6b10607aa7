"""Where training runs: on a graphics card if there is one."""

from pathlib import Path

import numpy as np
import torch
from rich.progress import track

from scripts.camera.shards import SHARD, Maker, rendered

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def training_set(make: Maker, folder: Path, name: str, count: int) -> dict[str, torch.Tensor]:
    """Return about `count` examples on the device, rendering any that the folder lacks."""
    shards = max(count // SHARD, 1)
    columns: dict[str, torch.Tensor] = {}
    for number, records in enumerate(
        track(rendered(make, folder, name, shards), f"Rendering {name}", shards)
    ):
        for field in records.dtype.names:
            part = torch.from_numpy(np.ascontiguousarray(records[field]))
            if field not in columns:
                columns[field] = part.new_empty((shards * SHARD, *part.shape[1:]), device=DEVICE)
            columns[field][number * SHARD : (number + 1) * SHARD] = part
    return columns
