"""Models from the Hugging Face hub, or from a folder in its layout."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from crowdlab.errors import InputError


@contextmanager
def loading_from_hub(model: str) -> Iterator[Any]:
    """Yields `transformers`, quietened, and explains a failure to load."""
    # Read when the library loads. Without it, downloads report what the model is used with.
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    try:
        import transformers
    except ImportError as error:
        raise InputError('Hub models need transformers: pip install ".[teacher]" in crowdlab\'s folder.') from error
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield transformers
    except (OSError, ValueError, AttributeError) as error:
        raise InputError(f"Cannot load the model {model}: {str(error).splitlines()[0]}") from error
