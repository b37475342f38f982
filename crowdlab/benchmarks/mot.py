"""MOTChallenge sequences."""

from pathlib import Path

from crowdlab.storage import mot_rows


def sequence(data_root: Path, name: str) -> Path:
    return data_root / "mot/MOT15/train" / name


def truth(folder: Path) -> mot_rows.PeopleByFrame:
    table = mot_rows.read_table(folder / "gt/gt.txt")
    return mot_rows.by_frame(table[table[:, 6] != 0])
