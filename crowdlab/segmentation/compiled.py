"""The network on a CPU, compiled by OpenVINO from its ONNX export."""

import os
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property

import numpy as np

# OpenVINO's model converter reports usage as soon as it is imported, and the package does without it if it fails to.
_CONVERTER = "openvino.tools.ovc"
if _CONVERTER not in sys.modules:
    sys.modules[_CONVERTER] = None  # type: ignore[assignment]
    try:
        import openvino
    finally:
        del sys.modules[_CONVERTER]

import openvino  # noqa: E402
from openvino import opset13  # noqa: E402

Context = list[np.ndarray]
"""What the network's global poolings made of a whole picture."""


class CompiledModels:
    """Compiling takes a while, so it goes on in the background, and all the clips of a process share the result."""

    def __init__(self, onnx: bytes, is_exact: bool) -> None:
        self._core, self._compiler = openvino.Core(), ThreadPoolExecutor(1)
        self._model = self._core.read_model(onnx)
        self.bias = _without_last_bias(self._model)
        has_bfloat16 = self._core.get_property("CPU", "INFERENCE_PRECISION_HINT") == openvino.Type.bf16
        self._precision = "bf16" if has_bfloat16 and not is_exact else "f32"
        self.for_pictures = self._compiler.submit(self._for_pictures)

    @cached_property
    def for_sheets(self) -> Future[openvino.CompiledModel]:
        return self._compiler.submit(self._for_sheets)

    def _for_pictures(self) -> openvino.CompiledModel:
        model = self._model.clone()
        model.add_outputs(_context_of(model))
        # Worker processes are each given their share of the cores through this variable, which OpenVINO ignores.
        return self._compiled(model, int(os.environ.get("OMP_NUM_THREADS", "").partition(",")[0] or 0))

    def _for_sheets(self) -> openvino.CompiledModel:
        model = self._model.clone()
        for computed in _context_of(model):
            given = opset13.parameter([1, computed.partial_shape[1].get_length(), 1, 1], np.float32)
            computed.replace(given.output(0))
            model.add_parameters([given])
        # A sheet is too small to keep every core busy, and the other stages need some.
        return self._compiled(model, max(1, self.for_pictures.result().get_property("INFERENCE_NUM_THREADS") // 2))

    def _compiled(self, model: openvino.Model, threads: int) -> openvino.CompiledModel:
        options = {"INFERENCE_PRECISION_HINT": self._precision, "INFERENCE_NUM_THREADS": threads}
        return self._core.compile_model(model, "CPU", options | {"ENABLE_CPU_PINNING": False})


class CompiledNetwork:
    """For one thread at a time."""

    def __init__(self, models: CompiledModels) -> None:
        self._models = models
        self._context: Context | None = None

    def __call__(self, picture: np.ndarray) -> np.ndarray:
        return self.maps_and_context(picture)[0]

    def maps_and_context(self, picture: np.ndarray) -> tuple[np.ndarray, Context]:
        maps, *context = self._pictures.infer([picture[None]], share_inputs=True).to_tuple()
        return maps[0] + self._models.bias, context

    def maps_of_sheet(self, sheet: np.ndarray, context: Context) -> np.ndarray:
        """For patches of a picture. They would skew the global poolings, so those of the whole picture stand in."""
        inputs = [sheet[None]] if context is self._context else [sheet[None], *context]  # a request keeps its inputs
        self._context = context
        return self._sheets.infer(inputs, share_inputs=True, share_outputs=True)[0][0] + self._models.bias

    def expect_sheets(self) -> None:
        """Starts compiling for them."""
        _ = self._models.for_sheets

    @cached_property
    def _pictures(self) -> openvino.InferRequest:
        return self._models.for_pictures.result().create_infer_request()

    @cached_property
    def _sheets(self) -> openvino.InferRequest:
        return self._models.for_sheets.result().create_infer_request()


def _without_last_bias(model: openvino.Model) -> np.ndarray:
    """Takes it out, to be added in single precision. Rounded to bfloat16, it would make every density 2% too high."""
    (result,) = model.get_results()
    products, bias = result.input_value(0).get_node().input_values()
    result.input(0).replace_source_output(products)
    return np.array(bias.get_node().input_value(0).get_node().data)[:, None, None]


def _context_of(model: openvino.Model) -> list[openvino.Output]:
    """For each global pooling, the last thing computed from it that is still one cell in size."""
    found = []
    for node in model.get_ordered_ops():
        if node.get_type_name() == "ReduceMean" and _is_one_cell(last := node.output(0)):
            while len(users := _users_of(last)) == 1 and _is_one_cell(users[0]):
                last = users[0]
            found.append(last)
    return found


def _users_of(output: openvino.Output) -> list[openvino.Output]:
    nodes = (target.get_node() for target in output.get_target_inputs())
    return [node.output(0) for node in nodes if node.get_type_name() != "ShapeOf"]


def _is_one_cell(output: openvino.Output) -> bool:
    return output.partial_shape[2:] == openvino.PartialShape([1, 1])
