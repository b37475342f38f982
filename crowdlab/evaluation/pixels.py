"""Semantic segmentation on CamVid."""

import numpy as np

from crowdlab.assembly import Settings, stage_from
from crowdlab.benchmarks.camvid import CLASSES, LabelledPictures
from crowdlab.errors import InputError, one_of
from crowdlab.evaluation.baselines import MAJORITY
from crowdlab.evaluation.result import Evaluation, unseeded
from crowdlab.metrics.classification import class_scores, confusion, pixel_scores
from crowdlab.outputs.terminal import progress_bar
from crowdlab.records import Frame

_PEOPLE = ("person", "bicyclist")


@unseeded
def score(splits: dict[str, LabelledPictures], settings: Settings) -> Evaluation:
    one_of("protocol", settings["protocol"], ("standard",))
    preprocessor, detector = stage_from(settings, "preprocessor"), stage_from(settings, "detector")
    known = getattr(detector, "classes", [])
    if known and tuple(known) != CLASSES:
        raise InputError(f"The network's classes must be CamVid's, in order: {', '.join(CLASSES)}.")
    names = CLASSES if known else ("background", "person")
    # From the publisher's labels to ours. A network that knows only people is to find riders too.
    ours = np.full(256, -1)
    ours[: len(CLASSES)] = range(len(CLASSES)) if known else np.isin(CLASSES, _PEOPLE)

    pictures, confusions, predictions = splits[settings["split"]], [], []
    with progress_bar() as progress:
        shown = progress.track(zip(pictures.pairs, pictures, strict=True), len(pictures.pairs), description="pictures")
        for number, ((path, _), (image, labels)) in enumerate(shown, 1):
            frame, size_px = Frame(number, number, image), labels.shape[::-1]
            sighting = detector.detect(preprocessor.prepare(frame) if preprocessor else frame)
            predicted = sighting.classes_at(size_px) if known else sighting.mask_at(size_px)
            own = confusion(truth=ours[labels], predicted=predicted, classes=len(names))
            confusions.append(own)
            person = names.index("person")
            predictions.append((path.stem, 1, float(own[person].sum()), float(own[:, person].sum())))

    counts = np.sum(confusions, axis=0)
    training = sum(np.bincount(ours[labels].ravel() + 1, minlength=len(names) + 1)[1:] for _, labels in splits["train"])
    majority = np.outer(counts.sum(axis=1), np.arange(len(names)) == np.argmax(training))
    return Evaluation(
        settings["protocol"],
        f"SegNet's {settings['split']} split of {len(predictions)} pictures, {len(names)} classes, pixels pooled and "
        "unlabelled ones left out.",
        pixel_scores(counts),
        {MAJORITY: pixel_scores(majority)},
        predictions,
        classes=dict(zip(names, class_scores(counts), strict=True)),
        confusion=counts.tolist(),
        tallies={"confusion": np.array(confusions)},
    )
