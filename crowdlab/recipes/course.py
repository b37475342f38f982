"""What a training is made of, whether its data is a user's or a benchmark's."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from crowdlab.assembly import Settings
from crowdlab.benchmarks.clips import LabelledClip
from crowdlab.errors import InputError, one_of
from crowdlab.evaluation.result import Evaluation
from crowdlab.segmentation.network import PersonNetwork
from crowdlab.storage.model_files import Tuning
from crowdlab.training.network.fitting import Samples, Schedule

CROP_SIDE_PX = 256


@dataclass(frozen=True)
class Lesson:
    """For the network. Settings replace its schedule's steps, batch size and learning rate."""

    network: PersonNetwork
    crops: Samples
    schedule: Schedule
    tuning: Tuning


@dataclass(frozen=True)
class Course:
    key: str
    """Changes with the data."""
    notes: list[str] = field(default_factory=list)
    draw_labels: Callable[[Path], None] | None = None
    lesson: Callable[[], Lesson] | None = None
    examine: Callable[[Settings], Evaluation] | None = None
    """Scores a network on the frames that the lesson holds out."""
    has_before: bool = True
    """Whether the starting network can be scored as the trained one is."""
    clips: list[LabelledClip] = field(default_factory=list)
    """For the anomaly model."""
    model_labelled: bool = False

    @property
    def taught(self) -> set[str]:
        return {kind for kind, is_taught in (("network", self.lesson), ("anomaly", self.clips)) if is_taught}


def is_from_encoder(settings: Settings) -> bool:
    one_of("start", start := settings.get("start", "network"), ("network", "encoder"))
    if start == "encoder" and settings["weights"]:
        raise InputError("start=encoder begins without a network, so it takes no weights=.")
    if start == "network" and "encoder" in settings["overridden"]:
        raise InputError("A trained network has its encoder already; for another, add start=encoder.")
    return start == "encoder"


def starting_network(settings: Settings, classes: tuple[str, ...] = ()) -> PersonNetwork:
    """With other classes than it had, a network keeps all but its last layer."""
    if is_from_encoder(settings):
        try:
            return PersonNetwork(settings["encoder"], classes=classes, pretrained_encoder=True)
        except (IndexError, KeyError, OSError, RuntimeError, ValueError) as error:
            raise InputError(f"Cannot load the encoder {settings['encoder']}: {str(error).splitlines()[0]}") from error
    known = PersonNetwork.load(Path(settings["models"]["network"]))
    if tuple(known.settings.get("classes", ())) == classes:
        return known
    shape: dict[str, Any] = known.settings | {"classes": classes}
    network = PersonNetwork(**shape)
    network.load_state_dict({k: v for k, v in known.state_dict().items() if not k.startswith("output")}, strict=False)
    return network
