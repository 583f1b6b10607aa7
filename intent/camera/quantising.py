"""Turns the landmark network's convolutions into integer ones, which take about half the time."""

import logging
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnxruntime import quantization

from intent.camera.landmarks import SIDE_PX
from intent.camera.regions import network_input
from intent.sources.photos import read_photo

_STEM_CHANNELS = 32
_PIXEL_CHANNELS = 4


class _Hands:
    """Rendered hands, from which onnxruntime learns the range of each layer's values."""

    def __init__(self, strip: Path) -> None:
        self._crops = iter(read_photo(strip).reshape(-1, SIDE_PX, SIDE_PX, 3))

    def get_next(self) -> Mapping[str, object] | None:
        planes = (np.pad(network_input(crop), ((0, 0), (0, 1), (0, 0), (0, 0))) for crop in self._crops)
        return next(({"picture": each} for each in planes), None)


def _widen_stem(model: onnx.ModelProto) -> None:
    """Give the first layers empty channels: the quick integer kernels need whole multiples of 4 and of 16."""
    first, depthwise, mixing = [node for node in model.graph.node if node.op_type == "Conv"][:3]
    shapes: dict[str, tuple[int, ...]] = {
        first.input[1]: (_STEM_CHANNELS, _PIXEL_CHANNELS, 3, 3),
        first.input[2]: (_STEM_CHANNELS,),
        depthwise.input[1]: (_STEM_CHANNELS, 1, 3, 3),
        depthwise.input[2]: (_STEM_CHANNELS,),
        mixing.input[1]: (16, _STEM_CHANNELS, 1, 1),
    }
    for tensor in model.graph.initializer:
        if tensor.name in shapes:
            widths = [(0, more) for more in np.subtract(shapes[tensor.name], tensor.dims)]
            tensor.CopyFrom(
                numpy_helper.from_array(np.pad(numpy_helper.to_array(tensor), widths), tensor.name)
            )
    next(attribute for attribute in depthwise.attribute if attribute.name == "group").i = _STEM_CHANNELS
    model.graph.input[0].type.tensor_type.shape.dim[1].dim_value = _PIXEL_CHANNELS


def _take_pixels(model: onnx.ModelProto) -> None:
    """Let the network read 8-bit RGBA as it is, instead of numbers that it would round back to that."""
    rounding = next(node for node in model.graph.node if node.op_type == "QuantizeLinear")
    step = next(tensor for tensor in model.graph.initializer if tensor.name == rounding.input[1])
    step.CopyFrom(numpy_helper.from_array(np.array(1 / 255, np.float32), step.name))
    rounding.CopyFrom(helper.make_node("Transpose", ["pixels"], list(rounding.output), perm=[0, 3, 1, 2]))
    shape = [1, SIDE_PX, SIDE_PX, _PIXEL_CHANNELS]
    model.graph.input[0].CopyFrom(helper.make_tensor_value_info("pixels", onnx.TensorProto.UINT8, shape))


def quantise(path: Path, sample_hands: Path) -> None:
    """Rewrite the ONNX file. `sample_hands` is a column of crops, as the network is given them."""
    model = onnx.load(path)
    _widen_stem(model)
    onnx.save(model, path)
    # It advises steps, through the root logger, that this graph does not need.
    logging.disable(logging.WARNING)
    try:
        quantization.quantize_static(
            path,
            path,
            _Hands(sample_hands),
            quant_format=quantization.QuantFormat.QOperator,
            op_types_to_quantize=["Conv", "Clip", "Add", "MaxPool"],
            per_channel=True,
            # Full 8-bit weights overflow on x86 processors that lack VNNI.
            reduce_range=True,
            activation_type=quantization.QuantType.QUInt8,
        )
    finally:
        logging.disable(logging.NOTSET)
    model = onnx.load(path)
    _take_pixels(model)
    onnx.save(model, path)
