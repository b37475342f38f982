"""Figures quoted from Abdullah and Jalal (2022). Numbers in brackets are that paper's references."""

from typing import Any

COUNTING = ["1.69", "2.09", "2.57", "4.34"]
"""MAE and "MSE" on UCSD, then on Mall."""
COUNTING_RIVALS = {
    "MSHD [51]": ["2.10", "6.05", "2.90", "14.04"],
    "Geometric head detection [52]": ["2.05", "4.93", "4.09", "14.9"],
    "ST-CNN [53]": ["", "", "4.03", "5.87"],
    "DigCrowd [54]": ["", "", "3.21", "16.4"],
    "AMS-CNN (FV-3) [55]": ["2.46", "3.32", "2.94", "3.63"],
    "FSAC meta-learning [56]": ["3.08", "4.16", "2.44", "3.12"],
    "DIR-CDCC [57]": ["1.79", "2.47", "2.36", "3.12"],
}

TRACKING = {"ucsd": "91.8", "mall": "89.16"}
TRACKING_WINDOWS = {
    "ucsd": {4: (9, 0), 9: (13, 1), 16: (15, 2), 24: (19, 2), 30: (22, 3)},
    "mall": {5: (10, 1), 11: (14, 1), 17: (19, 2), 22: (22, 4), 30: (26, 4)},
}
"""People tracked and missed, by the number of a 70-frame sequence. None has a false positive."""
TRACKING_RIVALS = {
    "DDPMO [58]": "81.3",
    "MHT [59]": "65.3",
    "DCEM [60]": "77.9",
    "TBC [61]": "82.1",
    "PGM-based IEC [62]": "86.9",
}

CLASSES = {
    "umn": {"normal": (95.1, 98.0, 96.4), "abnormal": (97.9, 95.0, 96.3)},
    "med": {"normal": (92.3, 96.0, 94.1), "abnormal": (95.8, 92.0, 93.8)},
}
"""Precision, recall and F1."""
BALANCED_ACCURACY = {"umn": "96.5", "med": "94.0"}
IN_THE_FIGURE = {"umn": "93.5", "med": "92.5"}
"""The mean accuracy under each confusion matrix, which disagrees with the tables."""

SCENES = ["99.23", "95.56", "97.89", "96.59"]
"""UMN's lawn, indoor and plaza scenes, then overall."""
SCENE_RIVALS = {
    "Cell structure [63]": ["", "", "", "88.3"],
    "LECM-2 [64]": ["98.5", "87.9", "94.6", "93.01"],
    "CLMR, modified labels [65]": ["98.7", "93.7", "97.1", "96.5"],
    "2STG-AKSVD2 [66]": ["89.80", "76.42", "89.50", "85.20"],
    "MU-LSTM [67]": ["97", "94", "93", "94.6"],
    "Tracklet clustering [68]": ["97", "89", "98", "94.3"],
    "MMAV [69]": ["", "", "", "90.0"],
    "PGM-based IEC [62]": ["87.43", "83.21", "90.63", "86.06"],
}


def scores_for(benchmark: str, settings: dict[str, Any]) -> dict[str, dict[str, float]]:
    """By method, in the units of `metrics.json`: the paper's own, and in counting the best rival that it quotes."""
    ours, rivals = dict[str, float](), dict[str, dict[str, float]]()
    if benchmark in TRACKING:
        at = 2 * (benchmark == "mall")
        ours = {"mae": float(COUNTING[at]), "rmse": float(COUNTING[at + 1])}
        ours |= {"tracking_accuracy": float(TRACKING[benchmark]) / 100}
        name = min(COUNTING_RIVALS, key=lambda name: float(COUNTING_RIVALS[name][at] or "inf"))
        rivals = {
            name.partition(" [")[0]: dict(zip(("mae", "rmse"), map(float, COUNTING_RIVALS[name][at:]), strict=False))
        }
    elif benchmark in BALANCED_ACCURACY and settings.get("classes", "binary") == "binary":
        ours = {"balanced_accuracy": float(BALANCED_ACCURACY[benchmark]) / 100}
    return {"Abdullah and Jalal": ours} | rivals
