"""A purge by age is told from erasures by its step, without a database."""

import pytest

from etl.feeds.table.purges import Loss, LossHistory
from tests.usage.purge_simulation import FIRST_LOAD, GAPS, Site, at, day


def doubted(loads, lost):
    """Load at 03:00 of these days. `lost(last, today, number)` gives a day's rows and agents."""
    history, days = LossHistory(first_day=day(0)), set()
    for last, today in zip([-1, *loads], loads, strict=False):
        losses = [Loss(day(n), 1000, *lost(last, today, n)) for n in range(min(last, today) + 1)]
        days |= history.add(at(today + 3 / 24), losses, lost_last_hour=False).doubted
        # As between two loads.
        history = LossHistory.model_validate_json(history.model_dump_json())
    return sorted((each - day(0)).days for each in days)


def purge(age, rows, agents):
    return lambda last, today, n: (rows, agents) if last - age <= n <= today - age else (0, 0)


@pytest.mark.parametrize(
    ("rows", "agents", "loads"), [(10, 10, 3), (15, 15, 2), (500, 1, 2), (10, 1, 4)]
)
def test_step_is_believed_once_a_few_users_could_not_have_left_it(rows, agents, loads):
    weeks = list(range(20, 60, 7))[:loads]

    assert doubted(weeks[:-1], purge(3, rows, agents)) == []
    unseen = [number + offset for number in weeks[:-1] for offset in range(5)]
    assert doubted(weeks, purge(3, rows, agents)) == [*range(18), *unseen]


def test_purge_that_loads_beat_doubts_only_the_first_loads_days_and_an_outages():
    assert doubted([20, 27, 34, 41, 48], purge(30, 100, 20)) == []
    assert doubted([40, 47, 54, 61, 94], purge(30, 100, 20)) == [*range(11), *range(61, 65)]


def test_load_under_a_clock_that_is_ahead_shortens_no_gap():
    def lost(last, today, number):
        return purge(3, 500, 20)(20, 27, number) if today == 27 else (0, 0)

    assert doubted([20, 21, 20, 27], lost) == [*range(18), *range(20, 25)]


@pytest.mark.parametrize(
    ("days", "gap"),
    [(range(28, 31), 1), (range(10, 12), 1), (range(15, 31), 7), (range(30, 31), 7)],
    ids=["flood", "old flood", "customer", "restore"],
)
def test_one_deletion_of_many_agents_rows_is_no_purge(days, gap):
    def lost(last, today, number):
        return (600, 50) if last == 30 and number in days else (0, 0)

    assert doubted(list(range(30 - 2 * gap, 60, gap)), lost) == []


@pytest.mark.parametrize("loads", ["daily", "weekly", "irregular"])
@pytest.mark.parametrize("age", [1, 3, 30])
@pytest.mark.parametrize(("visits", "share"), [(1000, 0.01), (30, 0.9)])
def test_days_that_lost_rows_unseen_are_doubted_and_few_others(loads, age, visits, share):
    short, found = Site(visits, loads, share, age, erasures=1).run()

    assert short
    assert short <= found
    assert all(short & set(range(number - 3, number + 4)) for number in found)


def test_purge_that_begins_later_casts_no_doubt_on_the_first_load():
    short, found = Site(100, "weekly", 0.5, start=FIRST_LOAD + 25).run()

    assert short
    assert short <= found
    assert min(found) > FIRST_LOAD + 14


def test_weekly_purge_is_found_by_nightly_loads():
    short, found = Site(100, "daily", 0.5, every=7, erasures=1).run()

    assert short
    assert short <= found <= set(range(FIRST_LOAD))


@pytest.mark.parametrize("loads", GAPS)
@pytest.mark.parametrize(("visits", "erasures"), [(10, 1), (100, 10), (1000, 40)])
def test_erasures_and_holidays_are_no_purge(loads, visits, erasures):
    assert Site(visits, loads, erasures=erasures).run() == (set(), set())
