"""Writes a trained network as the ONNX file that ships."""

import copy
import warnings
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch

from intent.output_files import replacing


def _fold_constants(path: Path) -> None:
    """The basic level writes only standard operators, so the file still runs on any computer."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(path)
    onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])


def export(network: torch.nn.Module, inputs: dict[str, torch.Tensor], path: Path) -> None:
    """Weights are stored at half precision, which halves the file; they are widened again on loading."""
    with replacing(path) as scratch, warnings.catch_warnings(action="ignore"):
        on_cpu, examples = copy.deepcopy(network).cpu().eval(), tuple(each.cpu() for each in inputs.values())
        torch.onnx.export(on_cpu, examples, scratch, input_names=list(inputs), opset_version=17, dynamo=False)
        _fold_constants(scratch)
        model = onnx.load(scratch)
        for weights in model.graph.initializer:
            if weights.data_type == onnx.TensorProto.FLOAT:
                name, half = weights.name, onnx.numpy_helper.to_array(weights).astype(np.float16)
                weights.CopyFrom(onnx.numpy_helper.from_array(half, f"{name}.half"))
                widen = onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT)
                model.graph.node.insert(0, widen)
        onnx.save(model, scratch)
