"""The tables of counting, tracking and segmentation."""

from crowdlab.benchmarks.camvid import CLASSES
from crowdlab.evaluation.baselines import MAJORITY
from crowdlab.reproduction import published
from crowdlab.reproduction.cells import Table
from crowdlab.reproduction.columns import METHODS, PUBLISHED, Row, baseline, confusion_row, measures, quoted

_SETS = {"ucsd": "UCSD", "mall": "Mall"}
_RMSE_NOTE = 'The paper\'s "MSE" is below the square of its MAE, so it can only be RMSE, and stands in that column.'
_ABLATIONS = {
    "paper": ("paper", ""),
    "paper, no preprocessing": ("paper", "preprocessor=default"),
    "paper, no verification": ("paper", "verifier=none"),
    "paper, network not fitted to the set": ("paper", "fitted=false"),
    "paper, default tracker": ("paper", "tracker=default"),
    "paper, trackers active at once": ("paper", "tracker.trial_frames=1"),
    "paper's tracker on the true points": ("paper", "oracle=true"),
    "default": ("default", ""),
    "default, no verification": ("default", "verifier=none"),
}


def _on_both(method: str, keys: str, change: str = "") -> Row:
    return [cell for name in _SETS for cell in measures(name, method, keys, change=change)]


def _training_mean(keys: str) -> Row:
    return ["baseline: training mean", *(cell for name in _SETS for cell in baseline(name, "training mean", keys))]


def _headings(*names: str) -> list[str]:
    return [f"{title} {name}" for title in _SETS.values() for name in names]


def counting() -> list[Table]:
    ucsd_mae, ucsd_rmse, mall_mae, mall_rmse = published.COUNTING
    rows: list[Row] = [[PUBLISHED, ucsd_mae, ucsd_rmse, "", mall_mae, mall_rmse, ""]]
    rows += [*([method, *_on_both(method, "mae rmse mse")] for method in METHODS), _training_mean("mae rmse mse")]
    rivals = quoted(published.COUNTING_RIVALS) + [[PUBLISHED, *published.COUNTING]]
    rivals += [*([method, *_on_both(method, "mae rmse")] for method in METHODS), _training_mean("mae rmse")]
    rivals_note = 'Quoted rows are as the paper prints them; their "MSE" is an RMSE in some and an MSE in others.'
    return [
        Table(3, "Table 3. Counting error, in people", ["", *_headings("MAE", "RMSE", "MSE")], rows, [_RMSE_NOTE]),
        Table(8, "Table 8. Counting beside other methods", ["", *_headings("MAE", "RMSE")], rivals, [rivals_note]),
    ]


def tracking(number: int, name: str) -> Table:
    has_identities = name == "ucsd"
    keys = "true_positives false_negatives false_positives tracking_accuracy tracking_recall tracking_f1"
    keys, blanks = keys + " idf1 mota" * has_identities, ["", ""] * has_identities
    rows: list[Row] = [
        [
            *(f"published, sequence {window} (quoted)", str(hits), str(misses), "0"),
            *[f"{100 * hits / (hits + misses):.1f}"] * 2,
            *(f"{200 * hits / (2 * hits + misses):.1f}", *blanks),
        ]
        for window, (hits, misses) in published.TRACKING_WINDOWS[name].items()
    ]
    rows.append(["published, mean (quoted)", "", "", "", published.TRACKING[name], "", "", *blanks])
    rows += [[method, *measures(name, method, keys)] for method in METHODS]
    rows.append(["default, causal tracks", *measures(name, "default", keys, within=("parts", "causal tracks"))])
    rows.append(["baseline: foreground blobs", *baseline(name, "foreground blobs", keys)])
    header = ["", "TP", "FN", "FP", "Accuracy", "Recall", "F1", *["IDF1", "MOTA"] * has_identities]
    note = (
        "Accuracy is TP / (TP + FN + FP) and ignores identity. The paper counts people in five 70-frame sequences; "
        "measured rows count each person in every test frame."
    )
    return Table(number, f"Table {number}. Tracking on {_SETS[name]}, rates in %", header, rows, [note])


def tracking_rivals() -> Table:
    rows = quoted({name: [value] for name, value in published.TRACKING_RIVALS.items()})
    rows += [
        [PUBLISHED, published.TRACKING["ucsd"]],
        *([m, *measures("ucsd", m, "tracking_accuracy")] for m in METHODS),
    ]
    rows.append(["baseline: foreground blobs", *baseline("ucsd", "foreground blobs", "tracking_accuracy")])
    return Table(9, "Table 9. Tracking on UCSD beside other methods, %", ["", "Accuracy"], rows)


def ablations() -> list[Table]:
    counts: list[Row] = [
        [title, *_on_both(method, "mae rmse", change)]
        for title, (method, change) in _ABLATIONS.items()
        if not change.startswith(("tracker", "oracle"))  # the paper counts before it tracks
    ]
    counts.append(["default, counts not smoothed", *_on_both("default", "mae rmse", "count_smoothing_s=0")])
    counts.append(_training_mean("mae rmse"))
    tables = [
        Table(3, "Ablation: counting error, in people", ["", *_headings("MAE", "RMSE")], counts, is_ablation=True)
    ]
    for number, (name, set_title) in enumerate(_SETS.items(), 4):
        keys, header = "false_negatives false_positives tracking_accuracy", ["", "FN", "FP", "Accuracy, %"]
        rows: list[Row] = [
            [title, *measures(name, m, keys, change=change)] for title, (m, change) in _ABLATIONS.items()
        ]
        rows.append(["baseline: foreground blobs", *baseline(name, "foreground blobs", keys)])
        tables.append(Table(number, f"Ablation: tracking on {set_title}", header, rows, is_ablation=True))
    return tables


def segmentation() -> list[Table]:
    keys = "balanced_accuracy accuracy mean_iou"
    rows: list[Row] = [["published, UCSD (quoted)", "96.69", "", ""], ["published, UMN (quoted)", "96.03", "", ""]]
    rows += [[f"{method}, CamVid", *measures("camvid", method, keys)] for method in METHODS]
    rows.append([f"baseline: {MAJORITY}", *baseline("camvid", MAJORITY, keys)])
    note = (
        "The paper's labels are private, so CamVid stands in. Its figures are not comparable with the published ones."
    )
    matrix: list[Row] = [
        [
            name,
            *confusion_row("camvid", "paper", index, len(CLASSES)),
            *measures("camvid", "paper", "iou", within=("classes", name)),
        ]
        for index, name in enumerate(CLASSES)
    ]
    return [
        Table(
            20,
            "Figures 20 and 21. Segmentation, %",
            ["", "Mean class accuracy", "Pixel accuracy", "Mean IoU"],
            rows,
            [note],
        ),
        Table(
            20, "Confusion on CamVid with method=paper, % of each true class", ["True class", *CLASSES, "IoU"], matrix
        ),
    ]
