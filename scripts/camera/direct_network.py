"""The network of `--method direct`: MobileNetV2, and a head that reads each finger where it lies.

The paper flattens MobileNetV2's last maps into 12 outputs. That must learn each finger anew at every place in
the picture. Here the maps say where the joints and bones are, and one small network reads all four fingers
from the features at those places.
"""

from typing import NamedTuple

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

PRETRAINED = ("timm/mobilenetv2_100.ra_in1k", "model.safetensors")
PLACES = 9
"""Along each finger: the wrist, three joints, the tip, and halfway between each two."""
PARTS = 16
"""The background, the arm, the palm, the thumb, and the fingers' 12 bones."""
BINS_DEG = torch.linspace(-30, 125, 32)
_STAGES = ((1, 16, 1, 1), (6, 24, 2, 2), (6, 32, 3, 2), (6, 64, 4, 2), (6, 96, 3, 1), (6, 160, 3, 2))
"""Expansion, channels, repeats and stride (Sandler et al. 2018, table 2, without its last rows)."""
_MAPS, _HIDDEN = 96, 256


class _Layer(nn.Module):
    """A convolution and its batch norm. The weights are kept as a matrix, which is what Muon trains."""

    def __init__(self, inputs: int, outputs: int, size: int = 1, stride: int = 1, groups: int = 1) -> None:
        super().__init__()
        fan = size * size * inputs // groups
        self.weight = nn.Parameter(torch.randn(outputs, fan) * fan**-0.5)
        self.norm = nn.BatchNorm2d(outputs, momentum=0.03)
        self.size, self.stride, self.groups = size, stride, groups

    def forward(self, maps: Tensor) -> Tensor:
        norm = self.norm
        if norm.training:
            return norm(self._convolved(maps, self.weight, None))
        # A settled norm costs nothing once it is folded into the weights.
        gain = norm.weight * (norm.running_var + norm.eps).rsqrt()
        return self._convolved(maps, self.weight * gain[:, None], norm.bias - gain * norm.running_mean)

    def _convolved(self, maps: Tensor, matrix: Tensor, bias: Tensor | None) -> Tensor:
        weight = matrix.unflatten(1, (self.size, self.size, -1)).permute(0, 3, 1, 2)
        layout = (self.stride, self.size // 2, 1, self.groups)
        # On a CPU, the gradient of a strided depthwise convolution is 20 times slower in bfloat16.
        if self.groups > 1 and self.stride > 1 and maps.requires_grad:
            with torch.autocast(maps.device.type, enabled=False):
                return functional.conv2d(maps.float(), weight, bias, *layout).to(maps.dtype)
        return functional.conv2d(maps, weight, bias, *layout)


class _Bottleneck(nn.Module):
    def __init__(self, inputs: int, outputs: int, expansion: int, stride: int) -> None:
        super().__init__()
        wide = inputs * expansion
        widen = [_Layer(inputs, wide), nn.ReLU(True)] if expansion > 1 else []
        self.layers = nn.Sequential(
            *widen, _Layer(wide, wide, 3, stride, wide), nn.ReLU(True), _Layer(wide, outputs)
        )
        self.residual = stride == 1 and inputs == outputs

    def forward(self, maps: Tensor) -> Tensor:
        return maps + self.layers(maps) if self.residual else self.layers(maps)


class _Refiner(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.ReLU(), _Layer(_MAPS, _MAPS, 3), nn.ReLU(True), _Layer(_MAPS, _MAPS, 3)
        )
        nn.init.constant_(self.layers[-1].norm.weight, 0.3)

    def forward(self, maps: Tensor) -> Tensor:
        return maps + self.layers(maps)


class _Conferring(nn.Module):
    """Each finger is read again in the light of the others, which share its palm and its lamp."""

    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(_HIDDEN)
        self.own, self.all, self.out = (nn.Linear(_HIDDEN, _HIDDEN) for _ in range(3))

    def forward(self, fingers: Tensor) -> Tensor:
        normed = self.norm(fingers)
        return fingers + self.out(functional.silu(self.own(normed) + self.all(normed.mean(1, keepdim=True))))


class Reading(NamedTuple):
    """The directions are not used after training. They give it more to learn from each picture."""

    angles: Tensor
    """(batch, 4, 3) degrees."""
    errors: Tensor
    """(batch, 4, 3) how many degrees off it expects each to be."""
    places: Tensor
    """(batch, 4, PLACES, 2) from the picture's middle, as shares of its height."""
    heat: Tensor
    """(batch, 4, PLACES, cells) log chances of where they are."""
    bins: Tensor
    """(batch, 4, 3, bins) logits of the angles."""
    directions: Tensor
    """(2, batch, 4, 4, 3) of each finger's bones from the wrist on: read at each bone, and from the whole."""
    pixels: Tensor
    """(batch, height / 4, width / 4, PARTS + 3) logits of which part shows, and that part's direction."""


def cell_places(rows: int, columns: int, device: torch.device) -> Tensor:
    """Return (cells, 2), in the units of `Reading.places`."""
    down, across = (torch.arange(count, device=device) + 0.5 - count / 2 for count in (rows, columns))
    return torch.stack(torch.meshgrid(across, down, indexing="xy"), -1).flatten(0, 1) / rows


def _shading(picture: Tensor) -> Tensor:
    """Return the log of each colour over the hand's own, which leaves little of skin tone or exposure."""
    height, width = picture.shape[2:]
    hand = picture[..., 2 * height // 5 : 4 * height // 5, width // 3 : 2 * width // 3].mean((2, 3), True)
    return 2.5 * torch.log((picture + 6) / (hand + 6)) * (picture > 0)


def _joined(coarse: Tensor, *fine: Tensor) -> Tensor:
    rows, columns = fine[0].shape[2:]
    return torch.cat([functional.interpolate(coarse, scale_factor=2.0)[..., :rows, :columns], *fine], 1)


class Direct(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        blocks, inputs = [nn.Sequential(_Layer(3, 32, 3, 2), nn.ReLU(True))], 32
        for expansion, outputs, repeats, stride in _STAGES:
            for repeat in range(repeats):
                blocks.append(_Bottleneck(inputs, outputs, expansion, 1 if repeat else stride))
                inputs = outputs
        self.mobilenet = nn.Sequential(*blocks)
        self.mobilenet[0].requires_grad_(False)
        self.coarse = nn.Sequential(_Layer(96 + 160, _MAPS), nn.ReLU())
        self.detail = _Layer(24, 64, 3, 2)
        self.fine = nn.Sequential(_Layer(_MAPS + 32 + 64, _MAPS), _Refiner(), _Refiner())
        self.out_heat, self.out_pixels = nn.Linear(_MAPS, 4 * PLACES), nn.Linear(_MAPS, 4 * (PARTS + 3))
        self.out_bone = nn.Linear(_MAPS, 3)
        self.look, self.shape = nn.Linear(PLACES * _MAPS, _HIDDEN), nn.Linear(4 * (PLACES - 1) + 10, _HIDDEN)
        self.which = nn.Parameter(0.1 * torch.randn(1, 4, _HIDDEN))
        self.fingers = nn.Sequential(_Conferring(), _Conferring(), nn.LayerNorm(_HIDDEN))
        self.out_finger = nn.Linear(_HIDDEN, 3 + 12 + 3 * len(BINS_DEG))
        self.out_errors = nn.Linear(_HIDDEN, 3)

    def settle(self, frozen: int, wide: bool) -> None:
        """Save time: stop training the first blocks, and if asked fix the others' widest norms."""
        self.train()
        self.mobilenet[:frozen].eval().requires_grad_(False)
        for block in self.mobilenet[frozen:]:
            block.layers[:-1].train(not wide)

    def matrices(self) -> list[nn.Parameter]:
        """Return the weights that mix channels inside the network."""
        return [
            layer.weight
            for name, layer in self.named_modules()
            if isinstance(layer, _Layer | nn.Linear)
            and getattr(layer, "groups", 1) == 1
            and layer.weight.requires_grad
            and not name.startswith("out_")
        ]

    @torch.no_grad()
    def start_from_imagenet(self) -> None:
        """Load Ross Wightman's MobileNetV2 (Apache-2.0), scaled so that all layers learn at one pace."""
        saved = load_file(hf_hub_download(*PRETRAINED))
        names = [
            ("conv_stem", "bn1"),
            ("blocks.0.0.conv_dw", "blocks.0.0.bn1"),
            ("blocks.0.0.conv_pw", "blocks.0.0.bn2"),
        ]
        names += [
            (f"blocks.{stage}.{repeat}.conv_{kind}", f"blocks.{stage}.{repeat}.bn{number}")
            for stage in range(1, len(_STAGES))
            for repeat in range(_STAGES[stage][2])
            for number, kind in enumerate(("pw", "dw", "pwl"), 1)
        ]
        layers = [layer for layer in self.mobilenet.modules() if isinstance(layer, _Layer)]
        for layer, (convolution, norm) in zip(layers, names, strict=True):
            layer.weight.copy_(saved[f"{convolution}.weight"].permute(0, 2, 3, 1).flatten(1))
            layer.norm.load_state_dict({name: saved[f"{norm}.{name}"] for name in layer.norm.state_dict()})
            if layer.weight.requires_grad:
                layer.weight /= layer.weight.norm(dim=1).square().mean().sqrt()

    def _maps(self, picture: Tensor) -> Tensor:
        maps, by_width = _shading(picture), {}
        for block in self.mobilenet:
            maps = block(maps)
            by_width[int(maps.shape[1])] = maps
        coarse = self.coarse(_joined(by_width[160], by_width[96]))
        return self.fine(_joined(coarse, by_width[32], self.detail(by_width[24]).relu()))

    def forward(self, picture: Tensor) -> Reading:
        """`picture` is (batch, 3, height, width) RGB from 0 to 255; its sides are multiples of 16."""
        maps = self._maps(picture)
        rows, columns = maps.shape[2:]
        cells = maps.permute(0, 2, 3, 1).flatten(1, 2)
        heat = self.out_heat(cells).transpose(1, 2).float().log_softmax(2)
        chances = heat.exp()
        places = (
            (chances[..., None] * cell_places(rows, columns, maps.device)).sum(2).unflatten(1, (4, PLACES))
        )
        features = (chances @ cells).unflatten(1, (4, PLACES))
        steps = 20 * (places[:, :, 1:] - places[:, :, :-1])
        palm = 5 * (places[:, :, 2] - places[:, :1, 0]).flatten(1)[:, None].expand(-1, 4, -1)
        shape = torch.cat(
            [steps.flatten(2), (steps.abs() + 0.2).log().flatten(2), palm, 4 * places[:, :, 2]], 2
        )
        fingers = self.fingers((self.look(features.flatten(2)) + self.shape(shape)).float() + self.which)
        with torch.autocast(picture.device.type, enabled=False):
            angles, directions, bins = self.out_finger(fingers).split([3, 12, 3 * len(BINS_DEG)], 2)
            errors = 10 * functional.softplus(self.out_errors(fingers.detach()))
        pixels = self.out_pixels(cells).unflatten(1, (rows, columns)).unflatten(3, (2, 2, -1))
        return Reading(
            45 + 20 * angles,
            errors,
            places,
            heat.unflatten(1, (4, PLACES)),
            bins.unflatten(2, (3, -1)),
            torch.stack([self.out_bone(features[:, :, 1::2]).float(), directions.unflatten(2, (4, 3))]) / 2,
            pixels.transpose(2, 3).flatten(3, 4).flatten(1, 2).float(),
        )
