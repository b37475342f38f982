"""Train the shipped network: `train_network.py DATA_ROOT OUT [--steps N] [--device cuda]`. Run it again to resume."""

import argparse
import logging
from pathlib import Path

import cv2
import torch

from crowdlab.segmentation.network import PersonNetwork
from crowdlab.training.network.crops import Crops
from crowdlab.training.network.fitting import Schedule, fit
from crowdlab.training.network.sources import shipped_sources

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_root", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--steps", type=int, default=19_500)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("crowdlab").setLevel(logging.INFO)
    cv2.setNumThreads(0)
    torch.manual_seed(arguments.seed)
    torch.set_flush_denormal(True)
    crops = Crops(*shipped_sources(arguments.data_root), side_px=256, seed=arguments.seed)
    fit(PersonNetwork(pretrained_encoder=True), crops, Schedule(arguments.steps), arguments.out, arguments.device)
