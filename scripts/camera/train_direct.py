"""Train `--method direct`: MobileNetV2 from one picture to 12 finger angles, by the paper's curriculum.

    uv run --group train torchrun --standalone --nproc-per-node 2 -m scripts.camera.train_direct build/direct

Give it one process for each core; each renders its own pictures and keeps 4 GB of them. It saves every two
minutes, and goes on from there when it is run again. Copy the folder's direct.onnx to assets/.
"""

import argparse
import os
import time
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, distributed, nn

from intent.camera.silhouette import SIZE_PX
from intent.output_files import replacing
from scripts.camera.device import DEVICE
from scripts.camera.direct_loss import loss
from scripts.camera.direct_network import BINS_DEG, Direct
from scripts.camera.direct_pictures import MIXED_UNTIL, Lessons
from scripts.camera.export import export
from scripts.camera.shards import Examples

PHASES = ((0.42, (160, 128), 1), (0.54, SIZE_PX, 3), (1.0, SIZE_PX, 5))
"""Until which share of the training, the pictures' size, and how many of the first blocks are frozen."""
NORMS_FIXED_FROM = 0.95
MATRIX_RATE, OTHER_RATE = 3.5e-3, 2e-3
DECAY = 0.05
WARM_STEPS = 50
SAVE_EVERY_S = 120


class _Shipped(nn.Module):
    """Gives the angles, their expected errors, 17 landmarks, and the chance that each bone is covered."""

    def __init__(self, network: Direct) -> None:
        super().__init__()
        self.network = network

    def forward(self, picture: Tensor) -> tuple[Tensor, ...]:
        reading = self.network(picture)
        wrist, joints = reading.places[:, :, 0].mean(1, True), reading.places[:, :, 2::2].flatten(1, 2)
        # The bins give a second opinion at no cost, which takes about 1% off the error.
        angles = (reading.angles + reading.bins.softmax(3) @ BINS_DEG) / 2
        no_hand = nn.functional.avg_pool2d(reading.pixels.softmax(3)[:, None, ..., 0], 2).flatten(1)
        covered = (reading.heat[:, :, 3::2].exp() * no_hand[:, None, None]).sum(3)
        return angles, reading.errors, torch.cat([wrist, joints], 1), covered


def _save(network: Direct, done: float, folder: Path) -> None:
    weights = {name: value.cpu().numpy() for name, value in network.state_dict().items()}
    with replacing(folder / "direct.npz") as scratch:
        np.savez(scratch, done=done, **weights)
    export(_Shipped(network), {"picture": torch.zeros(1, 3, *SIZE_PX)}, folder / "direct.onnx")


def _resume(network: Direct, path: Path) -> float:
    if not path.exists():
        network.start_from_imagenet()
        return 0.0
    with np.load(path) as saved:
        network.load_state_dict({name: torch.from_numpy(saved[name]) for name in network.state_dict()})
        return float(saved["done"])


def _optimisers(network: Direct) -> list[torch.optim.Optimizer]:
    matrices = network.matrices()
    others = [each for each in network.parameters() if each.requires_grad and each not in set(matrices)]
    return [
        torch.optim.Muon(matrices, MATRIX_RATE, DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, OTHER_RATE, (0.9, 0.99), weight_decay=0, fused=True),
    ]


def _share_gradients(network: Direct) -> None:
    """Add up the processes' gradients, and give the sum unit length, so that no one batch throws it off."""
    gradients = [each.grad for each in network.parameters() if each.grad is not None]
    flat = torch.cat([each.flatten() for each in gradients])
    if distributed.is_initialized():
        distributed.all_reduce(flat)
    flat /= flat.norm()
    for gradient, part in zip(gradients, flat.split([each.numel() for each in gradients]), strict=True):
        gradient.copy_(part.view_as(gradient))


def _learn(network: Direct, optimisers: list[torch.optim.Optimizer], lesson: Examples, pace: float) -> float:
    """Take one step, at this share of the full rates, and return the error in degrees before it."""
    truth = {name: torch.from_numpy(column).to(DEVICE) for name, column in lesson.items()}
    with torch.autocast(DEVICE, torch.bfloat16):
        reading = network(truth["picture"].flip(3).permute(0, 3, 1, 2).float())
    network.zero_grad()
    loss(reading, truth).backward()
    _share_gradients(network)
    for optimiser in optimisers:
        optimiser.param_groups[0]["lr"] = pace * optimiser.defaults["lr"]
        optimiser.step()
    return (reading.angles - truth["angles"]).abs().mean().item()


def train(folder: Path, looks: int, batch: int) -> None:
    cv2.setNumThreads(1)
    folder.mkdir(parents=True, exist_ok=True)
    rank, processes = int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))
    if processes > 1:
        distributed.init_process_group("gloo")
    torch.manual_seed(0)
    network = Direct().to(DEVICE)
    done = _resume(network, folder / "direct.npz")
    lessons = None
    optimisers = _optimisers(network)
    steps, saved_s, errors = 0, time.monotonic(), []
    while done < 1:
        steps += 1
        size_px, frozen = next(phase[1:] for phase in PHASES if done < phase[0])
        if lessons is None or lessons.size_px != size_px:
            lessons = Lessons(size_px, seed=int(done * 1e6) * 1000 + rank)
        network.settle(frozen, wide=done > MIXED_UNTIL)
        if done > NORMS_FIXED_FROM:
            network.eval()
        pace = min(steps / WARM_STEPS, 1, (1 - done) / 0.9)
        errors.append(_learn(network, optimisers, lessons.batch(done, batch // processes), pace))
        done += batch / looks
        if rank == 0 and (done >= 1 or time.monotonic() - saved_s > SAVE_EVERY_S):
            print(f"{done:5.1%}, step {steps}: training error {np.mean(errors):.2f}°", flush=True)
            _save(network, done, folder)
            saved_s, errors = time.monotonic(), []


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--looks", type=int, default=1_700_000, help="pictures shown, over all runs")
    parser.add_argument("--batch", type=int, default=80, help="over all processes")
    train(**vars(parser.parse_args()))
