"""What loads have seen of a selective purge outlasts each operation on the warehouse."""

import pytest

from tests.harness import IE8, at, day
from tests.usage.test_deletions import PURGE_GUESTS, totals, traffic


def load_days(project, first, last, source="app"):
    """Guests' rows are kept for three days. Returns the days that are short, yet complete."""
    traffic(project.app, first, last, guests=24)
    project.app.run(PURGE_GUESTS, at(last - 3, "23:45"))
    project.load(at(last, "23:50"))
    return wrongly_complete(project, source)


def wrongly_complete(project, source="app"):
    short = totals(project.app.counts() - project.counts(source))
    return [n for n, state in project.states(source).items() if state == "complete" and short[n]]


def succeed(project, *command):
    finished = project.etl(*command)
    assert finished.code == 0, finished.err


def test_days_that_a_reload_lowers_to_a_known_purges_remains_are_partial(project):
    load_days(project, 1, 7)
    load_days(project, 8, 14)

    succeed(project, "reload", "--from", day(1), "--to", day(9), "--yes")

    assert totals(project.counts())[6] == 20
    assert wrongly_complete(project) == []


def test_days_that_a_reload_lowered_become_partial_once_the_purge_is_found(project):
    load_days(project, 1, 7)
    load_days(project, 8, 9)
    succeed(project, "reload", "--from", day(1), "--to", day(9), "--yes")

    assert load_days(project, 10, 16) == []


def test_purge_is_found_across_a_change_of_zone(project):
    load_days(project, 1, 7)
    succeed(project, "reload", "--timezone", "Atlantic/Reykjavik", "--yes")
    project.settings["timezone"] = "Atlantic/Reykjavik"

    assert load_days(project, 8, 14) == []


def test_purge_is_found_across_a_rename(project):
    load_days(project, 1, 7)
    project.settings["sources"]["site"] = project.settings["sources"].pop("app")
    succeed(project, "source", "rename", "app", "site")

    assert load_days(project, 8, 14, "site") == []


def test_deleted_source_starts_afresh(project):
    load_days(project, 1, 7)
    load_days(project, 8, 14)
    succeed(project, "source", "delete", "app", "--yes")
    project.load(at(14, "23:55"))

    assert project.alerts() == []
    assert load_days(project, 15, 21) == []


def test_purge_is_found_across_a_backup_and_restore(project):
    load_days(project, 1, 7)
    succeed(project, "db", "backup", "saved")
    project.use_warehouse(project.new_database())
    succeed(project, "db", "restore", "saved")

    assert load_days(project, 8, 14) == []


def test_days_from_before_any_load_was_noted_are_doubted_if_they_never_lost_a_row(project):
    for first in (1, 8):
        traffic(project.app, first, first + 6, guests=24)
        project.app.run(PURGE_GUESTS, at(first + 3, "23:45"))
        project.load(at(first + 6, "23:50"))
        project.warehouse.run("update warehouse.sources set loss_history = null")
    # Version 0.1 noticed nothing.
    project.warehouse.run("update warehouse.days set whole = day > %s", day(1))
    assert wrongly_complete(project) == [2, 3, 4, 8, 9, 10, 11]

    assert load_days(project, 15, 21) == []
    assert project.states()[6] == "complete"


def test_purge_is_found_across_a_merge(project):
    load_days(project, 1, 7)
    (project.folder / "old.csv").write_text(f"day,agent,views\n{day(-3)},{IE8},5\n")
    succeed(project, "import", "old.csv", "--source", "old")
    succeed(project, "source", "merge", "old", "app", "--yes")

    assert load_days(project, 8, 14) == []
    assert project.states()[-3] == "complete"


@pytest.mark.parametrize("is_new_loaded_first", [True, False])
def test_purge_found_after_a_merge_doubts_the_merged_days(project, is_new_loaded_first):
    old, new = project.app, project.new_app()
    traffic(old, 1, 7, guests=24)
    old.run(PURGE_GUESTS, at(4, "23:45"))
    project.load(at(7, "23:50"))
    project.settings["sources"] = {"new": {"url": new.url}}
    if is_new_loaded_first:
        traffic(new, 8, 10, guests=24)
    project.load(at(10, "23:50"))
    succeed(project, "source", "merge", "app", "new", "--yes")

    for first, last in ((11 if is_new_loaded_first else 8, 11), (12, 18)):
        traffic(new, first, last, guests=24)
        new.run(PURGE_GUESTS, at(last - 3, "23:45"))
        project.load(at(last, "23:55"))

    short, states = totals(old.counts() - project.counts("new")), project.states("new")
    assert {number: states[number] for number in short} == dict.fromkeys([1, 2, 3, 4], "partial")
    assert states[6] == "complete"
