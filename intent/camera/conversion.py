"""Turns the pretrained hand networks from TensorFlow Lite into ONNX, with no TensorFlow.

It knows only the operators that those networks use; their checksums are pinned, so it meets no others.
TensorFlow Lite keeps channels last and ONNX keeps them first, so pictures go in as (n, 3, height, width).
"""

from typing import Any

import numpy as np
import onnx
import tflite
from numpy.typing import NDArray
from onnx import helper, numpy_helper

_OPSET = 17
_IR_VERSION = 8
_NUMBER_TYPES = {
    tflite.TensorType.FLOAT32: np.float32,
    tflite.TensorType.FLOAT16: np.float16,
    tflite.TensorType.INT32: np.int32,
}
_CHANNELS_FIRST = (0, 3, 1, 2)
_PLAIN_OPERATORS = {"ADD": "Add", "LOGISTIC": "Sigmoid"}
_POOLED = "pooled"


def to_onnx(flatbuffer: bytes, outputs: tuple[str, ...]) -> bytes:
    """Return the ONNX file, with its outputs renamed in order.

    One further name, if given, is for the pooled features that the network's last layers read.
    """
    return bytes(_Translation(flatbuffer).model(outputs).SerializeToString())


class _Translation:
    def __init__(self, flatbuffer: bytes) -> None:
        self._source = tflite.Model.GetRootAs(flatbuffer)
        self._graph = self._source.Subgraphs(0)
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._names = {self._graph.Inputs(0): "picture"}
        self._stored_as: dict[int, int] = {}

    def model(self, outputs: tuple[str, ...]) -> onnx.ModelProto:
        for number in range(self._graph.OperatorsLength()):
            self._translate(self._graph.Operators(number))
        results = [*(self._names[tensor] for tensor in self._graph.OutputsAsNumpy()), _POOLED]
        for name, result in zip(outputs, results, strict=False):
            self._nodes.append(helper.make_node("Identity", [result], [name]))
        _, height, width, channels = self._shape(self._graph.Inputs(0))
        graph = helper.make_graph(
            self._nodes,
            "hand",
            [helper.make_tensor_value_info("picture", onnx.TensorProto.FLOAT, [1, channels, height, width])],
            [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        return helper.make_model(
            graph, opset_imports=[helper.make_opsetid("", _OPSET)], ir_version=_IR_VERSION
        )

    def _translate(self, operator: Any) -> None:
        kind = tflite.opcode2name(self._source.OperatorCodes(operator.OpcodeIndex()).BuiltinCode())
        inputs, output = operator.InputsAsNumpy().tolist(), operator.Outputs(0)
        if kind == "DEQUANTIZE":
            self._stored_as[output] = inputs[0]
        elif kind in _PLAIN_OPERATORS:
            self._names[output] = self._node(_PLAIN_OPERATORS[kind], *(self._names[i] for i in inputs))
        elif kind in ("CONV_2D", "DEPTHWISE_CONV_2D"):
            self._names[output] = self._convolution(operator, depthwise=kind != "CONV_2D")
        else:
            self._names[output] = self._other(kind, inputs, self._shape(output))

    def _convolution(self, operator: Any, depthwise: bool) -> str:
        picture, kernel, bias = operator.InputsAsNumpy().tolist()
        options = tflite.DepthwiseConv2DOptions() if depthwise else tflite.Conv2DOptions()
        options.Init(operator.BuiltinOptions().Bytes, operator.BuiltinOptions().Pos)
        weights = self._weights(kernel).transpose((3, 0, 1, 2) if depthwise else _CHANNELS_FIRST)
        stride = options.StrideW()
        padding = (
            (self._shape(operator.Outputs(0))[1] - 1) * stride + weights.shape[2] - self._shape(picture)[1]
        )
        before, after = padding // 2, padding - padding // 2
        result = self._node(
            "Conv",
            self._names[picture],
            weights,
            self._weights(bias),
            strides=[stride, stride],
            pads=[before, before, after, after],
            group=len(weights) if depthwise else 1,
        )
        if options.FusedActivationFunction() == tflite.ActivationFunctionType.RELU6:
            return self._node("Clip", result, np.array(0, np.float32), np.array(6, np.float32))
        return result

    def _other(self, kind: str, inputs: list[int], shape: list[int]) -> str:
        first = self._names[inputs[0]]
        match kind:
            case "PRELU":
                return self._node("PRelu", first, self._weights(inputs[1]).reshape(-1, 1, 1))
            case "MAX_POOL_2D":
                return self._node("MaxPool", first, kernel_shape=[2, 2], strides=[2, 2])
            case "PAD":
                pads = self._stored(inputs[1])[list(_CHANNELS_FIRST)].T
                return self._node("Pad", first, pads.ravel().astype(np.int64))
            case "RESIZE_BILINEAR":
                return self._node("Resize", first, "", np.array([1, 1, 2, 2], np.float32), mode="linear")
            case "RESHAPE":
                channels_last = self._node("Transpose", first, perm=[0, 2, 3, 1])
                return self._node("Reshape", channels_last, np.array(shape, np.int64))
            case "CONCATENATION":
                return self._node("Concat", *(self._names[i] for i in inputs), axis=1)
            case "MEAN":
                self._nodes.append(
                    helper.make_node("Flatten", [self._node("GlobalAveragePool", first)], [_POOLED])
                )
                return _POOLED
            case "FULLY_CONNECTED":
                return self._node("Gemm", first, self._weights(inputs[1]), self._weights(inputs[2]), transB=1)
        raise NotImplementedError(kind)

    def _node(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [item if isinstance(item, str) else self._constant(item) for item in inputs]
        output = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _constant(self, values: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(values, f"constant{len(self._constants)}"))
        return self._constants[-1].name

    def _shape(self, tensor: int) -> list[int]:
        return [int(size) for size in self._graph.Tensors(tensor).ShapeAsNumpy()]

    def _weights(self, tensor: int) -> NDArray[np.float32]:
        return self._stored(self._stored_as.get(tensor, tensor)).astype(np.float32)

    def _stored(self, tensor: int) -> NDArray[Any]:
        entry = self._graph.Tensors(tensor)
        raw: NDArray[np.uint8] = self._source.Buffers(entry.Buffer()).DataAsNumpy()
        return raw.view(_NUMBER_TYPES[entry.Type()]).reshape(self._shape(tensor))
