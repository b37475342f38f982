"""Models from the Hugging Face hub, or from a folder in its layout."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from crowdlab.errors import InputError, missing_extra

_WITHOUT_CODE = {"use_safetensors": True, "trust_remote_code": False}


def hub_detector(model: str) -> tuple[Any, Any]:
    """Its image processor, and itself."""
    with _loading(model) as transformers:
        processor = transformers.AutoImageProcessor.from_pretrained(model, trust_remote_code=False)
        return processor, transformers.AutoModelForObjectDetection.from_pretrained(model, **_WITHOUT_CODE).eval()


def hub_encoder(model: str) -> tuple[int, Any]:
    """The side of its patches in pixels, and itself."""
    with _loading(model) as transformers:
        encoder = transformers.AutoModel.from_pretrained(model, **_WITHOUT_CODE).eval()
        return encoder.config.patch_size, encoder


@contextmanager
def _loading(model: str) -> Iterator[Any]:
    """Yields `transformers`, quietened, and explains a failure to load."""
    # Read when the library loads. Without it, downloads report what the model is used with.
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    try:
        import transformers
    except ImportError as error:
        raise missing_extra("A hub model", "teacher") from error
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield transformers
    except (OSError, ValueError, AttributeError) as error:
        raise InputError(f"Cannot load the model {model}: {str(error).splitlines()[0]}") from error
