"""The tables of anomaly detection."""

from crowdlab.evaluation.baselines import FLOW, MAJORITY
from crowdlab.reproduction import published
from crowdlab.reproduction.cells import Table
from crowdlab.reproduction.columns import METHODS, PUBLISHED, Row, baseline, confusion_row, measures, quoted

_NUMBERS = {"umn": 6, "med": 7}
_LEAKY = "protocol=leaky-frames"
_BASELINES = (MAJORITY, FLOW)
_DESCRIPTORS = ("shape", "slicing", "convection", "motion", "energy")
_FOREST = "classifier=forest selector=none"
_PROTOCOLS = {
    "umn": {"each scene held out": "protocol=leave-one-scene-out", "the caption's labels": "labels=caption"},
    "med": {"five classes": "classes=five", "panic against neutral": "classes=panic"},
}


def classes(name: str) -> list[Table]:
    number, facts = _NUMBERS[name], published.CLASSES[name]
    variants = [(m, m, "") for m in METHODS] + [(f"{m}, LEAKY split", m, _LEAKY) for m in METHODS if name == "med"]
    keys, overall = "precision recall f1", "balanced_accuracy auc"
    rows: list[Row] = [
        [PUBLISHED, *(f"{value:.1f}" for row in facts.values() for value in row), published.BALANCED_ACCURACY[name], ""]
    ]
    for title, method, change in variants:
        cells = (
            cell for kind in facts for cell in measures(name, method, keys, change=change, within=("classes", kind))
        )
        rows.append([title, *cells, *measures(name, method, overall, change=change)])
    rows += [[f"baseline: {b}", "", "", "", *baseline(name, b, f"{keys} {overall}")] for b in _BASELINES]
    header = ["", *(f"{kind.title()} {key}" for kind in facts for key in ("precision", "recall", "F1"))]
    note = "The paper states no split. Its headline is the mean of the two recalls, which is balanced accuracy."

    (_, normal, _), (_, abnormal, _) = facts.values()
    matrices: list[Row] = [[PUBLISHED, *(f"{value:.1f}" for value in (normal, 100 - normal, 100 - abnormal, abnormal))]]
    for title, method, change in variants:
        matrices.append(
            [title, *(cell for true in (0, 1) for cell in confusion_row(name, method, true, 2, change=change))]
        )
    matrices.append(["baseline: always normal", "100.0", "0.0", "100.0", "0.0"])
    matrix_note = (
        f"The published row follows from table {number}'s recalls. The paper's figure states a mean of "
        f"{published.IN_THE_FIGURE[name]}%, which disagrees with them."
    )
    return [
        Table(
            number,
            f"Table {number}. Anomalies on {name.upper()}, %",
            [*header, "Balanced accuracy", "AUC"],
            rows,
            [note],
        ),
        Table(
            number,
            f"Figure {number + 16}. Confusion on {name.upper()}, % of each true class",
            ["", *(f"{true.title()} taken for {said}" for true in facts for said in facts)],
            matrices,
            [matrix_note],
        ),
    ]


def scenes() -> Table:
    places, key = ("lawn", "indoor", "plaza"), "balanced_accuracy"
    rows = quoted(published.SCENE_RIVALS) + [[PUBLISHED, *published.SCENES]]
    for method in METHODS:
        by_place = (cell for place in places for cell in measures("umn", method, key, within=("parts", place)))
        rows.append([method, *by_place, *measures("umn", method, key)])
    by_place = (cell for place in places for cell in baseline("umn", f"{FLOW}, {place}", key))
    rows.append([f"baseline: {FLOW}", *by_place, *baseline("umn", FLOW, key)])
    note = "Measured rows are balanced accuracy. Quoted rows use splits, labels and measures of their own."
    header = ["", "Scene 1, lawn", "Scene 2, indoor", "Scene 3, plaza", "Overall"]
    return Table(10, "Table 10. UMN by scene beside other methods, %", header, rows, [note])


def rules() -> Table:
    def cells(count: int) -> Row:
        change = "selector=none" if count == 7 else f"selector=none classifier.rules={count}"
        return measures("umn", "paper", "balanced_accuracy", change=change)

    rows: list[Row] = [
        [str(count), *cells(count), *baseline("umn", FLOW, "balanced_accuracy")] for count in range(2, 10)
    ]
    note = (
        "With all descriptors, so that only the rules vary. The default classifier has two rules for each column, and "
        "so no curve. The paper prints no values, and says that seven rules do best."
    )
    header = ["Rules", "paper", "baseline: optical flow"]
    return Table(
        18, "Figure 18. Balanced accuracy on UMN against the number of rules, %", header, rows, [note], is_chart=True
    )


def ablations(name: str) -> list[Table]:
    def row(title: str, change: str = "", keys: str = "balanced_accuracy auc", within: tuple[str, ...] = ()) -> Row:
        return [title, *(cell for m in METHODS for cell in measures(name, m, keys, change=change, within=within))]

    def default_row(title: str, change: str) -> Row:
        return [title, "", "", *measures(name, "default", "balanced_accuracy auc", change=change)]

    flow: Row = [f"baseline: {FLOW}", *baseline(name, FLOW, "balanced_accuracy auc") * 2]
    header = ["", *(f"{method}: {key}" for method in METHODS for key in ("balanced accuracy", "AUC"))]
    descriptors = [row("the genetic choice"), row("a random half", "selector=random"), row("all", "selector=none")]
    descriptors += [row(f"all but {family}", f"selector=none without={family}") for family in _DESCRIPTORS]
    plain = measures(name, "paper", "balanced_accuracy auc", change="without=energy.past")
    descriptors.append(["the genetic choice, without our energy.past columns", *plain, "", ""])
    descriptors += [default_row(f"all but {group}", f"selector=none without={group}") for group in ("crowding", "past")]
    protocols = [
        row("clips held out"),
        row(
            "the same, but not the 0.5 s after a change of label",
            within=("parts", "over 0.5 s after a change of label"),
        ),
        row("the same, but not a clip's first 6 s", within=("parts", "over 6 s into a clip")),
        *(row(title, change) for title, change in _PROTOCOLS[name].items()),
        row("LEAKY split", _LEAKY),
        default_row("the monotone classifier, clips held out", "classifier=monotone selector=sparse"),
        row("a forest as classifier, clips held out", _FOREST),
        row("a forest as classifier, LEAKY split", f"{_FOREST} {_LEAKY}"),
    ]
    if name == "med":
        slow = f"{_FOREST} descriptors.window_s=4"
        protocols += [
            row("the forest on 4 s windows, clips held out", slow),
            row("the forest on 4 s windows, LEAKY split", f"{slow} {_LEAKY}"),
        ]
    keys = "episodes_detected alarm_delay_s false_alarms_per_hour eer"
    alarms: list[Row] = [[method, *measures(name, method, keys)] for method in METHODS]
    alarms.append([f"baseline: {FLOW}", *baseline(name, FLOW, keys)])
    parts = {
        f"Ablation: descriptors on {name.upper()}, %": (header, [*descriptors, flow]),
        f"Ablation: protocols and classifiers on {name.upper()}, %": (header, [*protocols, flow]),
        f"Alarms on {name.upper()}": (
            ["", "Episodes detected, %", "Delay, s", "False alarms per hour", "EER, %"],
            alarms,
        ),
    }
    return [Table(_NUMBERS[name], title, *content, is_ablation=True) for title, content in parts.items()]
