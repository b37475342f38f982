"""Train the shipped network: `train_network.py DATA_ROOT OUT`, with options. Run it again to resume."""

import argparse
import math
from pathlib import Path

import cv2
import torch

from crowdlab.segmentation.network import PersonNetwork
from crowdlab.training.network.crops import Crops
from crowdlab.training.network.fitting import Schedule
from crowdlab.training.network.processes import Team
from crowdlab.training.network.sources import shipped_sources
from crowdlab.training.network.watching import fit_in_view

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_root", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--steps", type=int, default=19_500)
    parser.add_argument("--batch-size", type=int, default=12)
    parser.add_argument("--minutes", type=float, default=math.inf)
    parser.add_argument("--start", type=Path, help="a network to train further (default: ImageNet's encoder)")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    cv2.setNumThreads(0)
    torch.manual_seed(arguments.seed)
    crops = Crops(*shipped_sources(arguments.data_root), side_px=256, seed=arguments.seed)
    network = PersonNetwork.load(arguments.start) if arguments.start else PersonNetwork(pretrained_encoder=True)
    schedule, team = (
        Schedule(arguments.steps, arguments.batch_size, minutes=arguments.minutes),
        Team.of(arguments.device),
    )
    fit_in_view(network, crops, schedule, arguments.out, team)
    if team.is_leader:
        network.save(arguments.out / "network.safetensors")
