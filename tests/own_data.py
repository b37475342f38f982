"""One simulated clip, and its truth written as each labelling tool would."""

import json
from functools import cache

import cv2
import numpy as np
from footage import write_video
from pycocotools import mask as run_lengths

from crowdlab import Camera, Scenario, SimulatedClip

WIDTH, HEIGHT, FPS = 320, 240, 5
SCENARIO = Scenario(duration_s=4, fps=FPS, walkers=6, standers=1, camera=Camera(WIDTH, HEIGHT), seed=5)
LABELLED = (1, 2, 3, 8, 9, 14, 19, 20)


@cache
def clip():
    return list(SimulatedClip(SCENARIO).with_truth())


def people(number):
    """Rows of id, box and mask."""
    truth = clip()[number - 1][1]
    seen = truth.people[truth.visible_share > 0.5]
    return [(int(i), box.round(2), truth.id_map == i) for i, box in zip(seen.ids, seen.boxes, strict=True)]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def pictures(folder, name="{:03d}.jpg", first=1):
    folder.mkdir(parents=True, exist_ok=True)
    for number, (frame, _) in enumerate(clip(), first):
        (folder / name.format(number)).write_bytes(cv2.imencode(".jpg", frame.image)[1].tobytes())


def video(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    return write_video(path, [frame.image for frame, _ in clip()], FPS)


def coco(root, *, with_masks=False):
    pictures(root / "images/default")
    images = [{"id": n, "file_name": f"{n:03d}.jpg", "width": WIDTH, "height": HEIGHT} for n in range(1, 21)]
    annotations = []
    for number in LABELLED:
        for _, box, mask in people(number):
            code = run_lengths.encode(np.asfortranarray(mask, np.uint8))
            outline = {"segmentation": code | {"counts": code["counts"].decode()}} if with_masks else {}
            annotations.append(
                {"image_id": number, "category_id": 7, "bbox": [*box[:2], *box[2:] - box[:2]], **outline}
            )
    content = {"categories": [{"id": 7, "name": "Pedestrian"}], "images": images, "annotations": annotations}
    return write(root / "annotations/instances_default.json", json.dumps(content, indent=1))


def yolo(root):
    pictures(root / "images")
    write(root / "data.yaml", "names: [cart, person]\n")
    for number in LABELLED:
        rows = (
            np.r_[(box[:2] + box[2:]) / 2, box[2:] - box[:2]] / ([WIDTH, HEIGHT] * 2) for _, box, _ in people(number)
        )
        write(root / f"labels/{number:03d}.txt", "".join(f"1 {' '.join(map(str, row))}\n" for row in rows))


def mot(root, numbers=LABELLED):
    video(root / "gate.mp4")
    rows = ([n, i, *box[:2] + 1, *box[2:] - box[:2], 1, 1, 1] for n in numbers for i, box, _ in people(n))
    return write(root / "gate.txt", "".join(",".join(map(str, row)) + "\n" for row in rows))


def cvat_box(box, **attributes):
    attributes |= dict(zip(("xtl", "ytl", "xbr", "ybr"), box, strict=True))
    return "<box " + " ".join(f'{name}="{value}"' for name, value in attributes.items()) + "/>\n"


def cvat_images(root):
    pictures(root / "images")
    images = (
        f'<image name="{n:03d}.jpg" width="{WIDTH}" height="{HEIGHT}">\n'
        + "".join(cvat_box(box, label="person") for _, box, _ in (people(n) if n in LABELLED else ()))
        + "</image>\n"
        for n in range(1, 21)
    )
    return write(root / "annotations.xml", f"<annotations>\n{''.join(images)}</annotations>")


def cvat_video(root):
    video(root / "gate.mp4")
    tracks = (
        f'<track id="{i}" label="person">\n'
        + cvat_box(box, frame=n - 1, outside=0, keyframe=1)
        + cvat_box(box, frame=n, outside=1, keyframe=1)
        + "</track>\n"
        for n in LABELLED
        for i, box, _ in people(n)
    )
    meta = "<meta><task><source>gate.mp4</source></task></meta>"
    return write(root / "annotations.xml", f"<annotations>{meta}\n{''.join(tracks)}</annotations>")


def points(root):
    pictures(root / "images")
    rows = ((n, (b[0] + b[2]) / 2, 0.92 * b[1] + 0.08 * b[3]) for n in LABELLED for _, b, _ in people(n))
    return write(root / "heads.csv", "image,x,y\n" + "".join(f"{n:03d}.jpg,{x:.1f},{y:.1f}\n" for n, x, y in rows))


def masks(root):
    pictures(root / "images")
    (root / "masks").mkdir()
    for number in LABELLED:
        mask = np.uint8(255) * (clip()[number - 1][1].id_map > 0)
        (root / f"masks/{number:03d}.png").write_bytes(cv2.imencode(".png", mask)[1].tobytes())
