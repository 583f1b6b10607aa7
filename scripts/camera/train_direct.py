"""Train `--method direct`: MobileNetV2 from one picture to 12 finger angles, by the paper's curriculum.

    uv run --group train python -m scripts.camera.train_direct build/direct

It saves every minute, and goes on from there when it is run again. Copy the folder's direct.onnx to
assets/. A graphics card is used if there is one; on one core, give `--small` and fewer `--renders`.
"""

import argparse
import math
import time
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from intent.camera.silhouette import SIDE_PX
from intent.output_files import replacing
from scripts.camera.device import DEVICE, training_set
from scripts.camera.direct_pictures import plain_batch, varied_batch
from scripts.camera.export import export

MARKED_UNTIL, PLAIN_UNTIL, MIXED_UNTIL = 0.02, 0.03, 0.1
"""Shares of the training time. After the last, the background is removed."""
MIXING_STAGES = 10
PEAK_RATE = 2e-3
SAVE_EVERY_S = 60
_BLOCKS = (
    (1, 16, 1, 1),
    (6, 24, 2, 2),
    (6, 32, 3, 2),
    (6, 64, 4, 2),
    (6, 96, 3, 1),
    (6, 160, 3, 2),
    (6, 320, 1, 1),
)
"""Expansion, channels, repeats and stride (Sandler et al. 2018, table 2)."""


def _layer(inputs: int, outputs: int, size: int, stride: int = 1, groups: int = 1) -> list[nn.Module]:
    convolution = nn.Conv2d(inputs, outputs, size, stride, size // 2, groups=groups, bias=False)
    return [convolution, nn.BatchNorm2d(outputs), nn.ReLU6(inplace=True)]


class _Block(nn.Module):
    def __init__(self, inputs: int, outputs: int, expansion: int, stride: int) -> None:
        super().__init__()
        wide = inputs * expansion
        widen = _layer(inputs, wide, 1) if expansion > 1 else []
        self.layers = nn.Sequential(
            *widen, *_layer(wide, wide, 3, stride, wide), *_layer(wide, outputs, 1)[:2]
        )
        self.residual = stride == 1 and inputs == outputs

    def forward(self, maps: Tensor) -> Tensor:
        return maps + self.layers(maps) if self.residual else self.layers(maps)


class Direct(nn.Module):
    """As in the paper, the last block's projection is flattened straight into 12 outputs."""

    def __init__(self, small: bool = False) -> None:
        """A small one has 0.35 of the width and half the resolution, to train without a graphics card."""
        super().__init__()
        width, shrink, inputs = (0.35, 2, 16) if small else (1.0, 1, 32)
        layers = [*[nn.AvgPool2d(shrink)] * small, *_layer(3, inputs, 3, 2)]
        for expansion, channels, repeats, stride in _BLOCKS:
            outputs = 8 * math.ceil(width * channels / 8)
            for repeat in range(repeats):
                layers.append(_Block(inputs, outputs, expansion, 1 if repeat else stride))
                inputs = outputs
        cells = math.ceil(SIDE_PX / shrink / 32) ** 2
        self.layers = nn.Sequential(*layers, nn.Flatten(), nn.Linear(inputs * cells, 12))

    def forward(self, picture: Tensor) -> Tensor:
        return 45 + 4 * self.layers(picture).float()


def _draw(examples: dict[str, Tensor], count: int) -> tuple[Tensor, Tensor]:
    rows = torch.randint(len(examples["angles"]), (count,), device=DEVICE)
    return examples["pictures"][rows].permute(0, 3, 1, 2) / 255, examples["angles"][rows]


def _disturbed(pictures: Tensor) -> Tensor:
    """Return the pictures slightly moved and tinted, so that none is met twice."""
    moves = torch.eye(2, 3, device=DEVICE) + 0.03 * torch.randn(len(pictures), 2, 3, device=DEVICE)
    grid = functional.affine_grid(moves, list(pictures.shape), align_corners=False)
    pictures = functional.grid_sample(pictures, grid, align_corners=False)
    colours = pictures[:, :3]
    gains = (
        1 + 0.15 * torch.randn_like(colours[:, :1, :1, :1]) + 0.06 * torch.randn_like(colours[..., :1, :1])
    )
    colours.mul_(gains).clamp_(0, 1)
    return pictures


def lesson(
    done: float, plain: dict[str, Tensor], varied: dict[str, Tensor], count: int
) -> tuple[Tensor, Tensor]:
    """Return a batch of RGB pictures and their angles for this point of the curriculum."""
    stage = math.ceil(MIXING_STAGES * (done - PLAIN_UNTIL) / (MIXED_UNTIL - PLAIN_UNTIL))
    varied_count = count * min(max(stage, 0), MIXING_STAGES) // MIXING_STAGES
    pictures, angles = _draw(varied, count)
    pictures = _disturbed(pictures)
    pictures = pictures[:, :3] * (pictures[:, 3:] if done > MIXED_UNTIL else 1)
    if varied_count < count:
        both, angles[varied_count:] = _draw(plain, count - varied_count)
        pictures[varied_count:] = both[:, 3:] if done < MARKED_UNTIL else both[:, :3]
    return pictures.flip(1).contiguous(memory_format=torch.channels_last), angles


def _save(network: Direct, done: float, folder: Path) -> None:
    with replacing(folder / "direct.npz") as scratch:
        np.savez(
            scratch, done=done, **{name: value.cpu().numpy() for name, value in network.state_dict().items()}
        )
    export(network, {"picture": torch.zeros(1, 3, SIDE_PX, SIDE_PX)}, folder / "direct.onnx")


def _resume(network: Direct, path: Path) -> float:
    if not path.exists():
        return 0.0
    with np.load(path) as saved:
        network.load_state_dict({name: torch.from_numpy(saved[name]) for name in network.state_dict()})
        return float(saved["done"])


def _error(network: nn.Module, pictures: Tensor, angles: Tensor) -> Tensor:
    with torch.autocast(DEVICE, torch.bfloat16):
        return (network(pictures) - angles).abs().mean()


def train(folder: Path, minutes: float, renders: int, batch: int, small: bool = False) -> None:
    torch.backends.cudnn.benchmark = True
    network = Direct(small).to(DEVICE, memory_format=torch.channels_last)
    done = _resume(network, folder / "direct.npz")
    plain = training_set(plain_batch, folder, "plain", renders // 25)
    varied = training_set(varied_batch, folder, "varied", renders)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    compiled = torch.compile(network, mode="reduce-overhead") if DEVICE == "cuda" else network
    steps, saved_s, errors = 0, time.monotonic(), []
    while done < 1:
        began_s = time.monotonic()
        steps += 1
        optimiser.param_groups[0]["lr"] = PEAK_RATE * min(steps / 100, 1, (1 - done) / 0.7)
        optimiser.zero_grad()
        error = _error(compiled, *lesson(done, plain, varied, batch))
        error.backward()
        optimiser.step()
        errors.append(error.detach())
        # The first steps wait for the compiler, which is not training time.
        done += (steps > 5) * (time.monotonic() - began_s) / (60 * minutes)
        if done >= 1 or time.monotonic() - saved_s > SAVE_EVERY_S:
            print(f"{done:4.0%}, step {steps}: training error {torch.stack(errors).mean():.2f}°", flush=True)
            _save(network, done, folder)
            saved_s, errors = time.monotonic(), []


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--minutes", type=float, default=13, help="training time, over all runs")
    parser.add_argument(
        "--renders", type=int, default=270_000, help="each takes 100 kB of disk and of memory"
    )
    parser.add_argument("--batch", type=int, default=256)
    parser.add_argument("--small", action="store_true", help="a network that one core can train")
    train(**vars(parser.parse_args()))
