"""The network as ONNX."""

import io
import warnings
from pathlib import Path

import onnx
import torch

from crowdlab.segmentation.channels import STRIDE_PX
from crowdlab.segmentation.network import PersonNetwork
from crowdlab.storage.model_files import HEADER_KEY, header_of, read_header


def exported(weights: Path) -> bytes:
    """For any number of pictures, of any size. The model file's header goes with it, so that `weights=` loads it."""
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            PersonNetwork.load(weights),
            (torch.zeros(1, 64, 64, 3, dtype=torch.uint8),),
            graph := io.BytesIO(),  # type: ignore[arg-type]
            input_names=["pictures"],
            output_names=["maps"],
            dynamic_axes={
                "pictures": {0: "batch", 1: "height", 2: "width"},
                "maps": {0: "batch", 2: f"height/{STRIDE_PX}", 3: f"width/{STRIDE_PX}"},
            },
            dynamo=False,  # the tracing exporter is several times quicker, and a first run waits for it
        )
    model = onnx.load_model_from_string(graph.getvalue())
    onnx.helper.set_model_props(model, {HEADER_KEY: header_of("network", *read_header(weights, "network"))})
    return model.SerializeToString()
