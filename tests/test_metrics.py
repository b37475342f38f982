import numpy as np
import pytest
from footage import people_at
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

from crowdlab.benchmarks import mot
from crowdlab.geometry.boxes import iou
from crowdlab.geometry.linking import Labeller
from crowdlab.metrics.alarms import Timeline, alarm_scores
from crowdlab.metrics.classification import class_scores, confusion, label_scores, ranking_scores
from crowdlab.metrics.counting import count_errors
from crowdlab.metrics.tracking import frame_tallies, identity_scores, point_nearness, scores_of
from crowdlab.records import Frame, People
from crowdlab.segmentation.given import GivenDetections
from crowdlab.storage import mot_rows

SEEDS = st.integers(0, 10_000)


@pytest.fixture(scope="module")
def trackeval():
    return pytest.importorskip("trackeval", reason="`make setup` installs TrackEval")


def trackeval_scores(trackeval, sequences):
    quiet, scores = {"PRINT_CONFIG": False}, {}
    for metric in (trackeval.metrics.HOTA(), trackeval.metrics.CLEAR(quiet), trackeval.metrics.Identity(quiet)):
        scores |= metric.combine_sequences(dict(enumerate(map(metric.eval_sequence, sequences))))
    return {
        "hota": scores["HOTA"].mean(),
        "idf1": scores["IDF1"],
        "mota": scores["MOTA"],
        "id_switches": scores["IDSW"],
    }


def noisy_clip(rng, frames=25):
    """People who cross, and tracks that miss, drift, swap and vanish for whole frames."""
    feet, steps, truth, tracks, ids = rng.uniform(0, 150, (6, 2)), rng.normal(0, 4, (6, 2)), {}, {}, np.arange(6)
    for number in range(1, frames + 1):
        feet, ids = feet + steps, rng.permutation(9)[:6] if rng.random() < 0.15 else ids
        true, found = people_at(*feet), people_at(*feet + rng.normal(0, 7, (6, 2)))
        truth[number] = People(true.boxes, true.scores, np.arange(6))[rng.random(6) < rng.choice([0, 0.9, 0.9, 1])]
        tracks[number] = People(found.boxes, found.scores, ids)[rng.random(6) < rng.choice([0, 0.8, 0.8, 1])]
    return truth, tracks


def as_trackeval(truth, tracks):
    data = {"num_timesteps": len(truth), "similarity_scores": [iou(truth[n].boxes, tracks[n].boxes) for n in truth]}
    for side, people in (("gt", truth.values()), ("tracker", tracks.values())):
        known = np.unique(np.concatenate([p.ids for p in people]))
        data[f"{side}_ids"] = [np.searchsorted(known, p.ids) for p in people]
        data |= {f"num_{side}_ids": len(known), f"num_{side}_dets": sum(map(len, people))}
    return data


@given(SEEDS)
def test_identity_scores_equal_trackeval(trackeval, seed):
    rng = np.random.default_rng(seed)
    clips = [noisy_clip(rng) for _ in range(2)]
    expected = trackeval_scores(trackeval, [as_trackeval(*clip) for clip in clips])
    assert identity_scores(clips) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("benchmark", "name"), [("MOT17", "MOT17-02-FRCNN"), ("MOT15", "PETS09-S2L1")])
def test_a_real_sequence_scores_as_in_trackeval(trackeval, real_root, tmp_path, benchmark, name):
    (sequence,) = mot.load(real_root / "mot", [name])
    detector, labeller = (
        GivenDetections(sequence.folder / "det/frcnn.txt" if benchmark == "MOT15" else sequence.folder / "det/det.txt"),
        Labeller(),
    )
    path = tmp_path / f"ours/data/{name}.txt"
    path.parent.mkdir(parents=True)
    found = {n: detector.detect(Frame(n, 0, None)).people for n in range(1, detector.last_frame + 1)}
    path.write_text("".join(mot_rows.format_rows(n, labeller.label(people)) for n, people in found.items()))
    places = {"GT_FOLDER": str(sequence.folder.parent), "TRACKERS_FOLDER": str(tmp_path), "SEQ_INFO": {name: None}}
    dataset = trackeval.datasets.MotChallenge2DBox(places | {"BENCHMARK": benchmark, "SKIP_SPLIT_FOL": True})
    data = dataset.get_preprocessed_seq_data(dataset.get_raw_seq_data("ours", name), "pedestrian")
    ours = identity_scores(
        [(sequence.truth, sequence.without_distractors(mot_rows.by_frame(mot_rows.read_table(path))))]
    )
    assert ours == pytest.approx(trackeval_scores(trackeval, [data]), abs=1e-4)


def test_points_match_one_to_one_within_half_a_height():
    def nearness(truth, found):
        return point_nearness(truth_px=truth.feet_px, heights_px=truth.heights_px, found_px=found.feet_px)

    # Matching the nearest pair first would find one person, not two.
    truth, found = people_at((0, 0), (60, 0), (300, 0)), people_at((25, 0), (-49, 0), (351, 0))
    scores = scores_of(frame_tallies([({1: truth, 2: truth[:1]}, {1: found})], [[1, 2]], nearness, identities=False))
    assert (scores["true_positives"], scores["false_negatives"], scores["false_positives"]) == (2, 2, 1)
    assert scores["tracking_accuracy"] == 2 / 5


def test_count_errors_do_not_wrap_around_in_bytes():
    errors = count_errors(truth=np.array([5, 1], np.uint8), predicted=np.array([2, 2], np.uint8))
    assert errors == {"mae": 2, "rmse": 5**0.5, "mse": 5, "mean_error": -1}


@given(SEEDS, st.integers(2, 5))
def test_label_scores_equal_scikit_learn(seed, classes):
    truth, predicted = np.random.default_rng(seed).integers(0, classes, (2, 200))
    counts = confusion(truth=np.r_[truth, -1], predicted=np.r_[predicted, 0], classes=classes)
    scores, average = label_scores(counts), "binary" if classes == 2 else "macro"
    assert counts.tolist() == reference.confusion_matrix(truth, predicted).tolist()
    assert scores["balanced_accuracy"] == pytest.approx(reference.balanced_accuracy_score(truth, predicted))
    expected = reference.precision_recall_fscore_support(truth, predicted, average=average)[:3]
    assert [scores[key] for key in ("precision", "recall", "f1")] == pytest.approx(expected)
    assert [c["iou"] for c in class_scores(counts)] == pytest.approx(
        reference.jaccard_score(truth, predicted, average=None)
    )


def test_equal_error_rate():
    is_abnormal = np.repeat([False, True], 4)
    assert ranking_scores(is_abnormal=is_abnormal, scores=np.array([1, 2, 3, 5, 4, 6, 7, 8])) == {
        "auc": 15 / 16,
        "eer": 0.25,
    }
    assert ranking_scores(is_abnormal=is_abnormal, scores=np.zeros(8)) == {"auc": 0.5, "eer": 0.5}


def test_alarm_delay_and_false_alarms():
    labels, alarm = np.array([list(map(int, row)) for row in ("0000111100110002", "0100001110000001")])
    scores = alarm_scores([Timeline(np.arange(16) / 2, labels == 0, labels == 1, alarm == 1)])
    assert scores == {"episodes_detected": 0.5, "alarm_delay_s": 1.0, "false_alarms_per_hour": 3600 / 4.5}
