"""Fit the shipped network to a benchmark's training split: `fit_benchmark_network.py NAME OUT`. It resumes."""

import argparse
import logging
from pathlib import Path

import cv2
import torch
from recording import DATA_ROOT

from crowdlab.assembly import settings_from, stage_from
from crowdlab.benchmarks import camvid, mall, ucsd
from crowdlab.preprocessing.enhancement import Enhancer
from crowdlab.segmentation.network import PersonNetwork
from crowdlab.storage.model_files import SHIPPED_MODELS
from crowdlab.training.network.class_labels import ClassCrops
from crowdlab.training.network.crops import Crops
from crowdlab.training.network.fitting import Schedule, fit
from crowdlab.training.network.point_labels import pictures_of
from crowdlab.training.network.sources import Source

SIZES_PX = {"ucsd": (832, 544), "mall": (768, 576)}
STEPS = {"ucsd": 4000, "mall": 6000, "camvid": 3000}
SIDE_PX, SEED = 256, 0


def for_points(name: str, shipped: PersonNetwork) -> tuple[PersonNetwork, Crops]:
    data = {"ucsd": ucsd, "mall": mall}[name].load(DATA_ROOT / name)
    detector, scale = stage_from(settings_from(), "detector"), SIZES_PX[name][0] / data.camera.region.shape[1]
    pictures = [
        picture
        for clip in data.fit
        for picture in pictures_of(clip, SIZES_PX[name], lambda image: detector.look(image, scale), Enhancer().enhance)
    ]
    return shipped, Crops([Source(pictures, 1.0, None, paste_chance=0.0, degrade_chance=0.25)], [], SIDE_PX, SEED)


def for_classes(name: str, shipped: PersonNetwork) -> tuple[PersonNetwork, ClassCrops]:
    network = PersonNetwork(classes=camvid.CLASSES)
    network.load_state_dict({k: v for k, v in shipped.state_dict().items() if not k.startswith("output")}, strict=False)
    pictures = list(camvid.load(DATA_ROOT / name)["train"])
    pictures += [(Enhancer().enhance(image), labels) for image, labels in pictures]
    return network, ClassCrops(pictures, len(camvid.CLASSES), SIDE_PX, SEED)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=STEPS)
    parser.add_argument("out", type=Path)
    parser.add_argument("--device", default="cpu")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("crowdlab").setLevel(logging.INFO)
    cv2.setNumThreads(0)
    torch.manual_seed(SEED)
    torch.set_flush_denormal(True)
    prepare = for_classes if arguments.name == "camvid" else for_points
    network, crops = prepare(arguments.name, PersonNetwork.load(SHIPPED_MODELS / "network.safetensors"))
    schedule = Schedule(STEPS[arguments.name], learning_rate=1.5e-3, warm_up_steps=50, falling_share=0.8)
    fit(network, crops, schedule, arguments.out, arguments.device)
