"""Renders a training set on every core, into numbered files, so that a stopped run can go on."""

import multiprocessing
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from intent.output_files import replacing

Examples = dict[str, np.ndarray]
Maker = Callable[[np.random.Generator], Examples]

BATCH = 24
"""How many examples a maker returns."""
_BATCHES_PER_SHARD = 10
SHARD = BATCH * _BATCHES_PER_SHARD


def stacked(examples: list[Examples]) -> Examples:
    """Return single examples as one batch."""
    return {name: np.array([example[name] for example in examples]) for name in examples[0]}


def _shard(make: Maker, path: Path) -> Path:
    if not path.exists():
        cv2.setNumThreads(1)
        random = np.random.default_rng(zlib.crc32(path.name.encode()))
        batches = [make(random) for _ in range(_BATCHES_PER_SHARD)]
        kinds = [(name, column.dtype, column.shape[1:]) for name, column in batches[0].items()]
        records = np.empty(SHARD, kinds)
        for name, _, _ in kinds:
            records[name] = np.concatenate([batch[name] for batch in batches])
        with replacing(path) as scratch:
            np.save(scratch, records)
    return path


def rendered(make: Maker, folder: Path, name: str, shards: int) -> Iterator[np.ndarray]:
    """Yield each shard's records, rendering those that are not yet in the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{name}-{number:05}.npy" for number in range(shards)]
    with multiprocessing.get_context("spawn").Pool() as pool:
        for path in pool.imap(partial(_shard, make), paths):
            yield np.load(path, mmap_mode="c")
