"""Scores for labelled frames and pixels, as fractions."""

import numpy as np
from sklearn.metrics import roc_auc_score, roc_curve


def confusion(*, truth: np.ndarray, predicted: np.ndarray, classes: int) -> np.ndarray:
    """Counts, with a row for each true class. Labels count from 0, and any other truth is left out."""
    known = (truth >= 0) & (truth < classes)
    return np.bincount(truth[known].astype(int) * classes + predicted[known], minlength=classes**2).reshape(classes, -1)


def confusions(*, truth: np.ndarray, predicted: np.ndarray, classes: int) -> np.ndarray:
    """One for each item, which holds a single 1."""
    return np.eye(classes**2, dtype=np.int8)[np.int_(truth) * classes + np.int_(predicted)].reshape(
        -1, classes, classes
    )


def class_scores(counts: np.ndarray) -> list[dict[str, float]]:
    """Each class's precision, recall, F1 and intersection over union, from a confusion matrix."""
    hits, true, given = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    precision, recall, f1 = hits / given.clip(1), hits / true.clip(1), 2 * hits / (true + given).clip(1)
    rows = np.column_stack([precision, recall, f1, f1 / (2 - f1)])
    return [dict(zip(("precision", "recall", "f1", "iou"), row, strict=True)) for row in rows.tolist()]


def label_scores(counts: np.ndarray) -> dict[str, float]:
    """Precision, recall and F1 are those of the second class if there are two, else means over the true classes."""
    each = class_scores(counts)
    present = [scores for scores, total in zip(each, counts.sum(axis=1), strict=True) if total]
    reported = each[1:] if len(each) == 2 else present
    return {
        "accuracy": float(counts.trace() / counts.sum()),
        "balanced_accuracy": float(np.mean([scores["recall"] for scores in present])),
    } | {name: float(np.mean([scores[name] for scores in reported])) for name in ("precision", "recall", "f1")}


def pixel_scores(counts: np.ndarray) -> dict[str, float]:
    return {"mean_iou": float(np.mean([scores["iou"] for scores in class_scores(counts)]))} | label_scores(counts)


def ranking_scores(*, is_abnormal: np.ndarray, scores: np.ndarray) -> dict[str, float]:
    """The area under the ROC curve, and the error where it crosses the line of equal errors. Empty for one class."""
    if is_abnormal.all() or not is_abnormal.any():
        return {}
    false_rate, true_rate, _ = roc_curve(is_abnormal, scores)
    return {
        "auc": float(roc_auc_score(is_abnormal, scores)),
        "eer": float(np.interp(1, false_rate + true_rate, false_rate)),
    }
