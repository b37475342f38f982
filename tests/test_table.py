import numpy as np
import pytest
from footage import read_csv
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from test_metrics import noisy_clip

import crowdlab
from crowdlab.assembly import settings_from
from crowdlab.cli import main
from crowdlab.comparison.resampling import Bootstrap
from crowdlab.comparison.runs import Predictions
from crowdlab.evaluation.result import Evaluation
from crowdlab.evaluation.saving import save
from crowdlab.metrics.classification import confusions
from crowdlab.metrics.counting import count_errors
from crowdlab.metrics.tracking import frame_tallies, identity_scores, scores_of
from crowdlab.sweeps.jobs import Job, Outcome

CLIP_ERRORS = np.repeat([0.0, 1, 2, 3, 4, 5], 50)
"""The same within each clip, so that frames are no independent evidence."""


def counted(folder, words, more_error=0.0, truth=10.0, protocol="standard", changes=None):
    settings = settings_from(["benchmark=mall", *words.split()], "eval")
    settings["tracker"] |= changes or {}
    given = truth + CLIP_ERRORS + more_error
    rows = [(f"clip {n // 50}", n % 50 + 1, truth, count) for n, count in enumerate(given.tolist())]
    scores = count_errors(truth=np.full_like(given, truth), predicted=given)
    place = folder / f"job-{len(list(folder.iterdir()))}"
    save(Evaluation(protocol, "Words.", scores, {"training mean": {"mae": 9.0}}, rows), settings, place)
    return place


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweep")
    for method, error in ("default", 0), ("paper", 0.5):
        for seed in (0, 1):
            counted(folder, f"method={method} seed={seed}", error + 0.2 * seed)
    counted(folder, "method=paper split=val", truth=3.0)
    return folder


def figures(folder, **options):
    return crowdlab.table(folder, metrics=["mae"], **options).set_index(["split", "name"])


def test_means_spreads_intervals_pairs_and_published_figures(sweep):
    table = figures(sweep, baseline="paper")
    ours = table.loc["test", "default"]
    assert (ours["runs"], ours["mean"], ours["std"]) == pytest.approx((2, 2.6, 0.2 / 2**0.5))
    assert 0 < ours["ci_low"] < 1.6 < 3.6 < ours["ci_high"] < 5.2  # frames drawn singly would give 2.4 to 2.8
    assert ours[["difference", "difference_low", "difference_high"]].tolist() == pytest.approx([-0.5] * 3)
    assert table.loc["test", "Abdullah and Jalal"][["kind", "mean"]].tolist() == ["published", 2.57]
    assert list(table.loc["val"].index) == ["paper", "training mean"]
    assert table.equals(figures(sweep, baseline="method=paper"))
    assert figures(sweep, baseline="training mean").loc["test", "paper"]["difference"] == pytest.approx(3.1 - 9)


def test_every_format_is_written_and_users_text_stays_text(tmp_path, capsys):
    counted(tmp_path, "+note=plain")
    counted(tmp_path, "+note='=1+$x^_|<b>%[red]'")
    (failed := tmp_path / "failed").mkdir()
    Job("", [], failed).record(Outcome("", status=1))
    assert main(["table", str(tmp_path), "baseline=plain"]) == 0
    printed, out = capsys.readouterr().out, tmp_path / "tables"
    assert "Left out: failed" in printed
    assert read_csv(out / "table.csv")[0]["note"] == "'=1+$x^_|<b>%[red]"
    assert r"| =1+$x^\_\|\<b\>%[red] | 1 | 2.500 [" in (out / "table.md").read_text(encoding="utf-8")
    assert r"=1+\$x\textasciicircum{}\_\textbar{}\textless{}b" in (out / "table.tex").read_text(encoding="utf-8")
    assert [path.read_bytes()[1:4] for path in sorted(out.glob("plot-*"))] == [b"PDF", b"PNG"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("over=split", "Cannot average across protocols"),
        ("over=colour", "over must be one of"),
        ("baseline=best", "method=default; method=paper; training mean"),
        ("metrics=hota", "mae, rmse"),
        ("basline=paper", "did you mean 'baseline'"),
        ("nowhere", "is not a folder"),
    ],
)
def test_bad_input_gets_status_2(sweep, capsys, words, cause):
    assert main(["table", str(sweep), words]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("change", [{"protocol": "leaky"}, {"truth": 11.0}])
def test_seeds_are_not_averaged_across_protocols_or_labels(tmp_path, change):
    counted(tmp_path, "seed=0")
    counted(tmp_path, "seed=1", **change)
    with pytest.raises(crowdlab.InputError, match="Cannot average across protocols"):
        crowdlab.table(tmp_path)


def test_an_edited_config_makes_a_row_and_a_repeated_run_does_not(tmp_path):
    counted(tmp_path, "")
    counted(tmp_path, "seed=0")
    counted(tmp_path, "seed=1", changes={"memory_s": 7.0})
    with pytest.warns(UserWarning, match="job-0, which job-1 repeats"):
        table = figures(tmp_path)
    assert table[table["kind"] == "measured"][["tracker.memory_s", "runs"]].to_numpy().tolist() == [
        ["2.0", 1],
        ["7.0", 1],
    ]


def of_clips(lengths, truth, given, tallies):
    clips = np.repeat(np.arange(len(lengths)), lengths).astype(str)
    return Bootstrap.of(predictions := Predictions(clips, np.arange(len(clips)), truth, given, tallies)), predictions


@given(
    st.lists(st.integers(2, 40), min_size=1, max_size=8).filter(lambda lengths: sum(lengths) > 20), st.integers(0, 99)
)
def test_a_resample_scores_as_the_frames_that_it_draws_would(lengths, seed):
    rng = np.random.default_rng(seed)
    truth = np.arange(sum(lengths)) % 2
    scores = rng.normal(truth).round(1)
    tallies = {"confusion": confusions(truth=truth, predicted=scores > 0.5, classes=2)}
    bootstrap, predictions = of_clips(lengths, truth, scores, tallies)
    assert len(set(zip(bootstrap.units, predictions.clips, strict=True))) == bootstrap.size  # no block spans two clips
    assert (bootstrap.kind == "clips") == (len(lengths) >= 5)

    def reference(rows):
        return {
            "auc": roc_auc_score(truth[rows], scores[rows]),
            "balanced_accuracy": balanced_accuracy_score(truth[rows], scores[rows] > 0.5),
        }

    draws = bootstrap.draws(predictions, reference(np.s_[:]))
    drawn = np.repeat(np.arange(len(truth)), bootstrap._weights[1][bootstrap.units])
    assert {name: values[1] for name, values in draws.items()} == pytest.approx(reference(drawn))


def test_tracking_scores_are_resampled_and_scores_of_another_kind_are_not():
    clips = [noisy_clip(np.random.default_rng(seed)) for seed in range(5)]
    tallies = frame_tallies(clips, [range(2, 24)] * 5)
    bootstrap, predictions = of_clips([22] * 5, np.zeros(110), np.zeros(110), tallies)
    draws = bootstrap.draws(predictions, scores_of(tallies) | {"mae": 1.0})
    drawn = [clip for clip, times in zip(clips, bootstrap._weights[1], strict=True) for _ in range(times)]
    assert {name: draws[name][1] for name in ("hota", "idf1", "mota", "id_switches")} == pytest.approx(
        identity_scores(drawn)
    )
    assert "mae" not in draws


def test_settings_that_follow_the_seed_make_no_rows(tmp_path):
    for seed in (0, 1):
        counted(tmp_path, f"seed={seed}", changes={"steps": [{"state": seed, "C": 1.0}], "name": f"try{seed}"})
    assert figures(tmp_path)["runs"].iloc[0] == 2


def test_rows_pair_up_after_a_sweep_has_grown(tmp_path):
    for error, words in enumerate(["", "method=paper", "classifier=forest", "method=paper classifier=forest"]):
        counted(tmp_path, words, error**2)
    gaps = figures(tmp_path, baseline="method=paper")["difference"].dropna()
    assert gaps.loc["test"].to_dict() == {"default, default": -1, "default, forest": -5}
