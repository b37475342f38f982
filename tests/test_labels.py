import json
import shutil

import cv2
import numpy as np
import own_data
import pytest
from own_data import LABELLED, cvat_box, write

from crowdlab import InputError
from crowdlab.labels.marks import IGNORE, PERSON
from crowdlab.labels.reading import load

BOX_FORMATS = [own_data.coco, own_data.yolo, own_data.mot, own_data.cvat_images, own_data.cvat_video]


def boxes_of(data):
    (clip,) = data.labelled
    return {n: np.array(sorted(mark.box.tolist() for mark in labels.marks)) for n, labels in clip.labels.items()}


def faults_of(root, **options):
    with pytest.raises(InputError) as raised:
        load(root, **options)
    return str(raised.value)


@pytest.mark.parametrize("write_labels", BOX_FORMATS)
def test_every_format_gives_the_same_boxes_and_leaves_unlabelled_frames_out(write_labels, tmp_path):
    write_labels(tmp_path)
    boxes = boxes_of(load(tmp_path))
    assert sorted(boxes) == list(LABELLED)
    for number in LABELLED:
        assert boxes[number] == pytest.approx(np.array(sorted(b.tolist() for _, b, _ in own_data.people(number))))


def test_one_person_in_several_formats_is_one_person(tmp_path):
    own_data.yolo(tmp_path), own_data.cvat_images(tmp_path), own_data.points(tmp_path), own_data.masks(tmp_path)
    data = load(tmp_path, points="heads")
    assert {n: len(boxes) for n, boxes in boxes_of(data).items()} == {n: len(own_data.people(n)) for n in LABELLED}
    assert not any(mark.is_point for labels in data.clips[0].labels.values() for mark in labels.marks)


def test_a_frame_is_empty_only_where_someone_says_so(tmp_path):
    own_data.coco(tmp_path)
    assert "12 listed frames" in " ".join(load(tmp_path).notes)
    assert len(boxes_of(load(tmp_path, empty_frames=True))) == 20
    write(tmp_path / "images/default/004.txt", "")
    write(tmp_path / "nobody.csv", "image,x,y\n005.jpg,,\n")
    boxes = boxes_of(load(tmp_path))
    assert (len(boxes[4]), len(boxes[5]), 6 in boxes) == (0, 0, False)


def test_a_label_file_or_a_video_may_be_named_alone(tmp_path):
    assert sorted(boxes_of(load(own_data.coco(tmp_path / "a")))) == list(LABELLED)
    own_data.mot(tmp_path / "b"), own_data.video(tmp_path / "b/other.mp4")
    assert [clip.name for clip in load(tmp_path / "b/gate.mp4").clips] == ["gate.mp4"]
    assert sorted(boxes_of(load(tmp_path / "b/gate.mp4"))) == list(LABELLED)


def test_outlines_are_the_same_from_coco_cvat_and_mask_files(tmp_path):
    own_data.coco(tmp_path / "coco", with_masks=True), own_data.masks(tmp_path / "png")
    own_data.pictures(tmp_path / "cvat")
    shapes = ""
    for _, _, mask in own_data.people(1):
        left, top, width, height = cv2.boundingRect(np.uint8(mask))
        flat = mask[top : top + height, left : left + width].ravel()
        runs = np.diff(np.r_[0, np.flatnonzero(np.diff(flat, prepend=False)), len(flat)])
        place = f'left="{left}" top="{top}" width="{width}" height="{height}"'
        shapes += f'<mask label="person" rle="{", ".join(map(str, runs))}" {place}/>'
    write(tmp_path / "cvat/a.xml", f'<annotations><image name="001.jpg">{shapes}</image></annotations>')
    roles = {n: load(tmp_path / n).clips[0].labels[1].pixel_roles((240, 320)) for n in ("coco", "cvat", "png")}
    truth = np.any([mask for *_, mask in own_data.people(1)], axis=0)
    assert truth.any()
    assert np.array_equal(roles["coco"], truth) and np.array_equal(roles["cvat"], truth)
    assert np.array_equal(roles["png"], own_data.clip()[0][1].id_map > 0)


def test_classes_are_mapped_and_unknown_ones_are_reported(tmp_path):
    own_data.pictures(tmp_path / "images")
    write(tmp_path / "classes.txt", "Worker\ncart\nqueue\n")
    write(tmp_path / "labels/001.txt", "0 .5 .5 .1 .3\n\n1 .2 .2 .1 .1\n2 .8 .5 .2 .2\n")
    assert "001.txt, line 3: unknown class 'cart'" in faults_of(tmp_path)
    labels = load(tmp_path, class_map="worker:person, queue:ignore, *:other").clips[0].labels[1]
    assert (len(labels.marks), len(labels.ignored)) == (1, 1)
    assert "person" in faults_of(tmp_path, class_map="worker:human")


def test_the_values_of_a_mask_are_classes(tmp_path):
    own_data.pictures(tmp_path)
    mask = np.zeros((240, 320, 3), np.uint8)
    mask[:10], mask[10:30], mask[30:70] = (0, 0, 255), 9, 3
    cv2.imwrite(str(tmp_path / "001_mask.png"), mask)
    assert "unknown class '#ff0000'" in faults_of(tmp_path)
    roles = load(tmp_path, class_map="#FF0000:ignore,9:person,*:other").clips[0].labels[1].pixel_roles((240, 320))
    assert ((roles[:, 0] == IGNORE).sum(), (roles[:, 0] == PERSON).sum()) == (10, 20)


def test_cvat_tracks_are_interpolated_but_not_past_the_last_keyframe(tmp_path):
    own_data.video(tmp_path / "renamed.mp4")
    sparse = cvat_box((0, 0, 10, 30), frame=0, outside=0) + cvat_box((40, 0, 50, 30), frame=4, outside=0)
    dense = "".join(cvat_box((99, 9, 110, 50), frame=n, outside=0, keyframe=int(n in (0, 4))) for n in range(20))
    tracks = "".join(f'<track id="{i}" label="person">{boxes}</track>' for i, boxes in enumerate((sparse, dense)))
    write(tmp_path / "a.xml", f"<annotations><meta><source>old.mp4</source></meta>{tracks}</annotations>")
    data = load(tmp_path)
    assert {n: boxes[0, 0] for n, boxes in boxes_of(data).items()} == {1: 0, 2: 10, 3: 20, 4: 30, 5: 40}
    assert [mark.track_id for mark in data.clips[0].labels[3].marks] == [0, 1]


def test_a_painted_mask_from_cvat_is_a_person_and_a_coco_crowd_is_ignored(tmp_path):
    path = own_data.coco(tmp_path, with_masks=True)
    content = json.loads(path.read_text())
    painted, crowd = content["annotations"][:2]
    painted |= {"iscrowd": 1, "attributes": {"occluded": False}}
    crowd |= {"iscrowd": 1}
    write(path, json.dumps(content))
    labels = load(tmp_path).clips[0].labels[1]
    assert (len(labels.marks), len(labels.ignored)) == (len(own_data.people(1)) - 1, 1)


def test_pictures_of_one_name_are_told_apart_by_their_folders(tmp_path):
    for camera in ("a", "b"):
        own_data.pictures(tmp_path / "images" / camera)
    write(tmp_path / "labels/b/002.txt", "0 .5 .5 .1 .3")
    assert {clip.name: numbers for clip, numbers in load(tmp_path).labelled.items()} == {"images/b": [2]}
    (tmp_path / "images/b/002.jpg").unlink()
    assert "the frame is missing" in faults_of(tmp_path)


def test_frames_dealt_out_to_train_and_val_are_one_clip_again(tmp_path):
    own_data.yolo(tmp_path / "train"), own_data.yolo(tmp_path / "valid")
    for path in tmp_path.glob("*/*/0*"):
        if (int(path.stem) % 2 == 0) == ("train" in path.parent.parent.name):
            path.unlink()
    assert list(load(tmp_path).labelled.values()) == [list(LABELLED)]


def test_all_faults_are_reported_at_once_by_file_and_line(tmp_path):
    path = own_data.coco(tmp_path / "coco")
    content = json.loads(path.read_text())
    content["annotations"][2]["bbox"][0] = 4321
    lines = write(path, json.dumps(content, indent=1)).read_text().splitlines()
    line = next(number for number, text in enumerate(lines, 1) if text.strip() == "4321,") - 4
    (tmp_path / "coco/images/default/008.jpg").write_bytes(b"broken")
    own_data.video(tmp_path / "v/gate.mp4")
    write(tmp_path / "v/gate.txt", "1,1,5,5,9,9\n21,1,5,5,9,9\n2,1,5,5,-9,9\n3,1,five,5,9,9\n")
    write(
        tmp_path / "v/a.xml",
        f'<annotations>\n<image name="frame_000001">\n{cvat_box((1, 1, 9, 9), label="dog")}</image></annotations>',
    )
    write(tmp_path / "v/ranges.csv", "video,start,end\n\ngate.mp4,3,1\ngate.mp4,0:59,1:00\nhall.mp4,1,2\n")
    faults = faults_of(tmp_path)
    for expected in (
        f"instances_default.json, line {line}: the box lies outside the 320x240 frame",
        "008.jpg is missing, or cannot be decoded",
        "gate.txt, line 2: the frame is missing",
        "gate.txt, line 3: the box is reversed",
        "gate.txt, line 4: expected only numbers",
        "a.xml, line 3: unknown class 'dog'",
        "ranges.csv, line 3: the range is reversed",
        "ranges.csv, line 4: the range starts at 59 s",
        "ranges.csv, line 5: cannot tell which footage",
    ):
        assert expected in faults


def test_points_must_be_declared(tmp_path):
    own_data.points(tmp_path)
    assert "points=heads or points=bodies" in faults_of(tmp_path)
    assert load(tmp_path, points="bodies").point_drop > load(tmp_path, points="heads").point_drop


@pytest.mark.parametrize(
    "text",
    [
        "video,start,end\ngate.mp4,1.2,2\n",
        "\ufeffIncidents;;\r\n\r\nEnd (s);Video;Start (s)\r\n;;\r\n2;GATE;1,2\r\n",
        'clip\tstart_s\tend_s\tlabel\n"gate.mp4"\t0:01.2\t00:00:02\tpanic\ngate.mp4\t3\t4\tNormal\n',
        "video,start_frame,end_frame\ngate.mp4,7,11\n",
    ],
)
def test_time_ranges_as_people_save_them(text, tmp_path):
    shutil.copy(own_data.video(tmp_path / "gate.mp4"), tmp_path / "hall.mp4")
    (tmp_path / "incidents.csv").write_bytes(text.encode())
    gate, hall = load(tmp_path).clips
    assert (np.flatnonzero(gate.is_abnormal).tolist(), hall.abnormal_s) == ([6, 7, 8, 9, 10], [])


def test_footage_is_normal_only_where_nothing_suggests_that_it_is_merely_unlabelled(tmp_path):
    def normal():
        return [clip.name for clip in load(tmp_path).clips if clip.abnormal_s == []]

    own_data.video(tmp_path / "hall.mp4"), own_data.video(tmp_path / "Normal/night.mp4")
    assert normal() == ["hall.mp4", "Normal/night.mp4"]
    own_data.mot(tmp_path)
    assert normal() == ["Normal/night.mp4"]


def test_a_table_that_cannot_be_read_is_never_passed_over(tmp_path):
    own_data.video(tmp_path / "gate.mp4")
    write(tmp_path / "incidents.csv", "wann,wo\nheute,hier\n")
    assert "incidents.csv: has no header" in faults_of(tmp_path)


def test_our_own_results_are_not_taken_for_labels(tmp_path, panic_run):
    own_data.video(tmp_path / "gate.mp4"), shutil.copytree(panic_run, tmp_path / "runs/gate")
    assert [(clip.name, clip.labels) for clip in load(tmp_path).clips] == [("gate.mp4", {})]


def test_real_mot_labels_match_the_benchmarks_reader(real_root):
    from crowdlab.benchmarks.mot import read_sequence

    folder = real_root / "mot/MOT15/train/TUD-Stadtmitte"
    boxes, truth = boxes_of(load(folder)), read_sequence(folder).truth
    assert all(np.allclose(boxes[number], sorted(people.boxes.tolist())) for number, people in truth.items())


def test_cvats_mask_export_is_read_by_its_label_map(tmp_path):
    own_data.pictures(tmp_path / "JPEGImages")
    write(tmp_path / "labelmap.txt", "# label:color_rgb:parts:actions\nbackground:0,0,0::\nperson:250,50,83::\n")
    mask = np.zeros((240, 320, 3), np.uint8)
    for folder in ("SegmentationClass", "SegmentationObject"):
        (tmp_path / folder).mkdir()
        for name, colour in (("001.png", (83, 50, 250)), ("002.png", 0)):
            mask[:10, :4] = colour
            (tmp_path / folder / name).write_bytes(cv2.imencode(".png", mask)[1].tobytes())
    (clip,) = load(tmp_path).clips
    assert list(clip.labels) == [1] and (clip.labels[1].pixel_roles((240, 320)) == PERSON).sum() == 40


def test_a_cvat_region_to_ignore_does_not_make_frames_labelled(tmp_path):
    path = own_data.cvat_video(tmp_path)
    region = "".join(cvat_box((0, 0, 30, 30), frame=n, outside=0, keyframe=int(n == 0)) for n in range(20))
    write(
        path,
        path.read_text().replace("</annotations>", f'<track id="99" label="ignore">{region}</track></annotations>'),
    )
    for empty_frames, numbers in ((False, LABELLED), (True, range(1, 21))):
        labels = load(tmp_path, empty_frames=empty_frames).clips[0].labels
        assert {number: len(own.ignored) for number, own in labels.items()} == dict.fromkeys(numbers, 1)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "frame,x1,y1,x2,y2\n1,5,5,9,19\n", "seems to hold boxes"),
        ("a.csv", "video,start_frame,end_frame\ngate.mp4,0,10\n", "frames count from 1"),
        ("gate.txt", "", "holds no MOT rows"),
        ("incidents.xlsx", "", "none of the label formats"),
    ],
)
def test_labels_that_would_be_misread_are_refused(name, text, message, tmp_path):
    own_data.video(tmp_path / "gate.mp4"), write(tmp_path / name, text)
    assert message in faults_of(tmp_path)


def test_mot_rows_keep_their_meaning_under_a_header_and_beside_other_files(tmp_path):
    clean = boxes_of(load((path := own_data.mot(tmp_path)).parent))
    write(path, "frame,id,x,y,w,h,conf,class,visibility\n" + path.read_text())
    write(tmp_path / "data.yaml", "names: [cart, person]"), write(tmp_path / "notes.txt", "2024 14 cameras moved")
    assert {n: b.tolist() for n, b in boxes_of(load(tmp_path)).items()} == {n: b.tolist() for n, b in clean.items()}


def test_clips_under_train_and_test_stay_apart_and_copies_count_once(tmp_path):
    for split in ("train", "test"):
        own_data.pictures(tmp_path / split / "a")
    assert [clip.name for clip in load(tmp_path, fps=5).clips] == ["test/a", "train/a"]
    write(tmp_path / "train/a/001.txt", "0 .5 .5 .1 .3"), write(tmp_path / "test/a/009.txt", "0 .5 .5 .1 .3")
    assert list(load(tmp_path).labelled.values()) == [[1, 9]]
