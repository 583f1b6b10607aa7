"""Train the default method's step from landmarks to angles, on renders of our arm alone.

    mirrorhand models
    uv run --group train python -m scripts.camera.train_angles build/angles

Renders are kept in the folder, so a stopped run goes on. Copy the folder's angles.onnx to assets/.
"""

import argparse
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from game.places import networks_folder
from intent.camera.angles import TURN
from scripts.camera.device import DEVICE, training_set
from scripts.camera.export import export
from scripts.camera.sightings import sighting_batch

WIDTH = 192
BATCH = 2048
MOST_MISS = 0.05
"""Landmarks further off than this share of the crop teach only whether joints are in view.

The landmark network fails more often on renders than on people. Angles learnt from its failures would
distrust it everywhere.
"""
_HAND_JOINTS = 20
_PARENTS = [0, 1, 2, 3, 0, 5, 6, 7, 0, 9, 10, 11, 0, 13, 14, 15, 0, 17, 18, 19]
_PALM = [0, 1, 5, 9, 13, 17]
_FEATURES = 672


class _Block(nn.Sequential):
    def __init__(self) -> None:
        super().__init__(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, WIDTH), nn.SiLU(), nn.Linear(WIDTH, WIDTH))

    def forward(self, state: Tensor) -> Tensor:
        return state + super().forward(state)


def _wrist_reader() -> nn.Module:
    layers: list[nn.Module] = []
    for inputs, outputs, stride in (
        (3, 16, 2),
        (16, 32, 2),
        (32, 32, 1),
        (32, 64, 2),
        (64, 64, 1),
        (64, 64, 2),
    ):
        layers += [nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU()]
    return nn.Sequential(*layers, nn.Flatten(), nn.Dropout(0.1), nn.Linear(64 * 4 * 4, WIDTH))


class Angles(nn.Module):
    """The fingers never see our own pixels, which are all rendered; only the wrist and forearm must."""

    def __init__(self) -> None:
        super().__init__()
        self.from_landmarks = nn.Linear(2 * (21 + 20) * 3 + 1, WIDTH)
        self.from_features = nn.Sequential(
            nn.BatchNorm1d(_FEATURES, 1e-3, affine=False), nn.Dropout(0.3), nn.Linear(_FEATURES, WIDTH)
        )
        self.hand = nn.Sequential(_Block(), _Block(), _Block())
        self.digits = nn.Linear(WIDTH, _HAND_JOINTS)
        self.digits_in_view = nn.Sequential(_Block(), nn.Linear(WIDTH, 15))
        self.from_wrist = _wrist_reader()
        self.arm = nn.Sequential(_Block(), _Block(), nn.Linear(WIDTH, 2 + 6 + 1))

    def _shapes(self, landmarks: Tensor) -> Tensor:
        """Describe (n, 2, 21, 3) screen and world landmarks whatever their place and size."""
        points = landmarks - landmarks.mean(2, keepdim=True)
        palm = points[:, :, _PALM]
        points = (
            points
            / (palm - palm.mean(2, keepdim=True)).square().sum(3, keepdim=True).mean(2, keepdim=True).sqrt()
        )
        if self.training:
            # Landmarks of real hands are off in other ways than those of renders, most of all in depth.
            points = points + 0.06 * torch.rand_like(points[:, :, :1, :1]) * torch.randn_like(points)
            stretch = 0.05 * torch.randn_like(points[:, :, :1])
            stretch[..., 2] *= 3
            points = points * stretch.exp()
        bones = points[:, :, 1:] - points[:, :, _PARENTS]
        directions = 1.5 * bones / (bones.square().sum(3, keepdim=True).sqrt() + 0.05)
        return torch.cat([points, directions], 2).flatten(1)

    def forward(
        self, landmarks: Tensor, mirror: Tensor, features: Tensor, wrist: Tensor
    ) -> tuple[Tensor, ...]:
        shapes = torch.cat([self._shapes(landmarks * mirror[:, None, None]), mirror[:, :1]], 1)
        hand = self.hand(self.from_landmarks(shapes) + 0.2 * self.from_features(features.sqrt()))
        arm = self.arm(hand + self.from_wrist(wrist))
        angles_deg = torch.cat([20 + 30 * self.digits(hand), 30 * arm[:, :2]], 1)
        in_view = torch.cat([self.digits_in_view(hand), arm[:, 8:]], 1).sigmoid()
        return angles_deg, arm[:, 2:8].reshape(-1, 2, 3), in_view


def _inputs(batch: dict[str, Tensor]) -> dict[str, Tensor]:
    inputs = {name: batch[name].float() for name in ("landmarks", "mirror", "features")}
    return inputs | {"wrist": batch["wrist"].permute(0, 3, 1, 2).flip(1) / 255}


def _errors(network: Angles, batch: dict[str, Tensor]) -> dict[str, Tensor]:
    """Return each part of the loss, roughly in degrees."""
    inputs = _inputs(batch)
    if network.training:
        tint = 1 + 0.1 * torch.randn_like(inputs["wrist"][:, :, :1, :1])
        inputs["wrist"] = (inputs["wrist"] * tint).clamp(0, 1)
    angles_deg, forearm, in_view = network(**inputs)
    trusted = (batch["miss"] < MOST_MISS).float()
    same_side = trusted * batch["side_right"]
    off_deg = functional.smooth_l1_loss(angles_deg, batch["pose"][:, :TURN].float(), reduction="none", beta=2)
    return {
        "digits": off_deg[:, :_HAND_JOINTS].mean(1) @ trusted / trusted.sum(),
        "wrist": off_deg[:, _HAND_JOINTS:].mean(1) @ same_side / same_side.sum() / 4,
        "forearm": 15 * (forearm - batch["forearm"]).abs().mean((1, 2)) @ same_side / same_side.sum(),
        "in view": 10 * functional.binary_cross_entropy(in_view, batch["seen"].float()),
    }


def train(folder: Path, renders: int, steps: int, networks: Path | None) -> None:
    networks = networks or networks_folder()
    examples = training_set(partial(sighting_batch, networks), folder, "sightings", renders)
    usable = ((examples["presence"] > 0.5) & (examples["miss"] < 2 * MOST_MISS)).nonzero()[:, 0]
    held_out, usable = usable[: len(usable) // 50], usable[len(usable) // 50 :]
    torch.manual_seed(0)
    torch.set_float32_matmul_precision("high")
    network = Angles().to(DEVICE)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, steps, pct_start=0.1)
    for _ in range(steps):
        rows = usable[torch.randint(len(usable), (min(BATCH, len(usable)),), device=DEVICE)]
        optimiser.zero_grad()
        sum(_errors(network, {name: column[rows] for name, column in examples.items()}).values()).backward()
        optimiser.step()
        schedule.step()
    test = {name: column[held_out] for name, column in examples.items()}
    with torch.no_grad():
        print(
            "Held-out loss:",
            {name: round(error.item(), 2) for name, error in _errors(network.eval(), test).items()},
        )
    export(network, {name: column[:1] for name, column in _inputs(test).items()}, folder / "angles.onnx")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--renders", type=int, default=240_000)
    parser.add_argument("--steps", type=int, default=7000)
    parser.add_argument(
        "--networks", type=Path, help="where `mirrorhand models` put them, if not the usual place"
    )
    train(**vars(parser.parse_args()))
