import re

import pytest
from footage import SMALL

from crowdlab.assembly import settings_from
from crowdlab.cli import main
from crowdlab.reproduction import jobs
from crowdlab.reproduction.cells import Measure, Unit, measured
from crowdlab.reproduction.jobs import Job
from crowdlab.reproduction.plan import Record, jobs_of, schedule, tables_of

ALL_TABLES = tables_of([3, 4, 5, 6, 7, 8, 9, 10, 18, 20], ablations=True)


def test_every_table_is_whole_and_has_a_baseline_and_a_record():
    recorded = Record.read().cells
    for table in ALL_TABLES:
        assert {len(row) for row in table.rows} == {len(table.header)}
        assert "baseline" in str([table.header, *table.rows]) or "CamVid" in table.title
        assert {measure.name for measure in table.measures()} <= recorded.keys()


def test_rows_are_computed_before_they_are_read():
    waiting = list(schedule(jobs_of(tables_of([6, 3], ablations=True), [0, 1]), [], Record({}, {})))
    assert {job.shared_rows for job in waiting[:2]} == {"benchmark=umn method=paper", "benchmark=umn method=default"}
    assert waiting[2].shared_rows is None


@pytest.mark.parametrize(
    ("values", "text", "agrees"), [((0.9, 0.92), "91.0 ± 1.4", True), ((0.8,), "80.0", False), ((), "not run", None)]
)
def test_a_cell_is_held_against_the_record(values, text, agrees):
    measure = Measure(Job("benchmark=umn"), ("auc",), Unit.PERCENT)
    cell = measured(measure, [{"auc": value} for value in values], {measure.name: [92.0, 0.1]})
    assert (cell.text, cell.agrees) == (text, agrees)


def test_it_marks_what_is_missing_and_goes_on_where_it_stopped(mini_root, tmp_path, monkeypatch, capsys):
    def evaluate_until_stopped(settings):
        if len(started) == stop_after:
            raise KeyboardInterrupt
        started.append(settings)
        return real(settings)

    started, stop_after, real = [], 1, jobs.evaluate
    monkeypatch.setattr(jobs, "evaluate", evaluate_until_stopped)
    quick = [SMALL, "selector.generations=1", "selector.population=4"]
    monkeypatch.setattr(jobs, "settings_from", lambda words, command: settings_from([*words, *quick], command))
    words = [
        "reproduce",
        "tables=7,9",
        "seeds=1",
        "ablations=false",
        "workers=1",
        f"data_root={mini_root}",
        f"out={tmp_path}",
    ]
    assert main(words) == 1
    stop_after = None
    assert main(words) == 1
    assert len(started) == 4
    assert "1 evaluations done, 3 to do" in capsys.readouterr().out

    html, markdown, latex = ((tmp_path / f"tables.{suffix}").read_text("utf-8") for suffix in ("html", "md", "tex"))
    for page in (html, markdown, latex):
        assert all(
            words in page
            for words in ("Table 7", "Figure 23", "DDPMO [58] (quoted)", "Not run: ucsd", "protocol leaky-frames")
        )
        assert "Table 6" not in page
    assert "| paper | not run |" in markdown
    assert re.search(r"\| paper, LEAKY split \| [\d. ±]+ [✓≠]", markdown)
    assert r"Anomalies on MED, \%" in latex


@pytest.mark.parametrize(
    ("word", "cause"), [("tables=2", "tables must be"), ("seeds=a", "seeds must be"), ("table=3", "'tables'")]
)
def test_bad_input(word, cause, capsys):
    assert main(["reproduce", word]) == 2
    assert cause in capsys.readouterr().err
