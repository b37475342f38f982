"""`crowdlab eval`: scores a method on a benchmark, or on a user's own labels."""

from pathlib import Path
from time import perf_counter

from crowdlab.assembly import settings_from
from crowdlab.errors import InputError, only_settings
from crowdlab.evaluation.result import Evaluation
from crowdlab.evaluation.running import evaluate
from crowdlab.evaluation.saving import save
from crowdlab.outputs.folders import check_free, new_folder
from crowdlab.outputs.score_tables import print_table
from crowdlab.outputs.terminal import console, print_damage

_PARTS_SHOW = ("accuracy", "balanced_accuracy", "auc", "tracking_accuracy", "hota", "idf1", "mota")


def command(words: list[str], overrides: list[str]) -> int:
    only_settings(words, "eval benchmark=mall")
    settings = settings_from(overrides, "eval")
    title = f"{settings['choices']['benchmark']}-{settings['choices']['method']}"
    folder = Path(settings["out"] or new_folder(title))
    check_free(folder, "eval", overwrite=settings["overwrite"])
    if any(folder.glob("*.safetensors")) and not (folder / "predictions.csv").exists():
        raise InputError(f"{folder} holds a model; choose another out=.")
    if any(parent.is_file() for parent in (folder, *folder.parents)):
        raise InputError(f"Cannot write {folder}: a file is in the way.")
    start_s = perf_counter()
    evaluation = evaluate(settings)
    # Another command may have taken the name in the meantime.
    folder = folder if settings["out"] else new_folder(title)
    save(evaluation, settings, folder, seconds=round(perf_counter() - start_s, 1))

    console().print(f"{title}, protocol {evaluation.protocol}, split {settings['split']}, seed {settings['seed']}")
    console().print("\n".join([*evaluation.notes, evaluation.description]))
    _print_scores(evaluation, settings["choices"]["method"])
    if evaluation.kept_columns and settings["selector"]:
        _print_selection(evaluation.kept_columns)
    print_damage(evaluation.problems)
    if evaluation.tuning:
        console().print(f"The models with this threshold: weights={folder.resolve()}")
    console().print(f"Results: {(folder / 'metrics.json').resolve()}")
    return 1 if evaluation.problems else 0


def _print_scores(evaluation: Evaluation, method: str) -> None:
    whole = {name: scores for name, scores in evaluation.baselines.items() if "," not in name}
    columns = {method: evaluation.scores} | {f"baseline: {name}": scores for name, scores in whole.items()}
    print_table({key: {name: s[key] for name, s in columns.items() if key in s} for key in evaluation.scores})
    parts = evaluation.parts | {f"baseline: {n}": s for n, s in evaluation.baselines.items() if n not in whole}
    print_table({name: {key: s[key] for key in _PARTS_SHOW if key in s} for name, s in parts.items()})
    print_table(evaluation.classes)
    names = [f"true {name}" for name in evaluation.classes]
    if len(names) <= 5:
        rows = (dict(zip(evaluation.classes, row, strict=True)) for row in evaluation.confusion)
        print_table(dict(zip(names, rows, strict=True)))


def _print_selection(kept: dict[str, float]) -> None:
    console().print("\nShare of folds in which selection kept each feature:")
    for share in sorted(set(kept.values()), reverse=True):
        console().print(f"  {share:4.0%}  {', '.join(name for name, own in kept.items() if own == share)}")
