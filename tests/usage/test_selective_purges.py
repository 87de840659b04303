"""A purge by age is told from erasures by the age at which days lose rows, without a database."""

import pytest

from etl.feeds.table.purges import DailyLoad, DayLoss, LossHistory
from tests.usage.purge_simulation import FIRST_LOAD, GAPS, Site, at, day, first_loaded_on


def doubted(loads, lost):
    """Load at 03:00 of these days. `lost(last, today, number)` gives a day's loss, of 1,000."""
    history, days, last = first_loaded_on(loads[0]), set(), -1
    for today in loads:
        rows = [lost(last, today, number) for number in range(min(last, today) + 1)]
        losses = {day(number): DayLoss(each, each / 1000) for number, each in enumerate(rows)}
        days |= history.add(DailyLoad(at(today + 3 / 24)), losses).doubted
        # As between two loads.
        history, last = LossHistory.model_validate_json(history.model_dump_json()), today
    return sorted((each - day(0)).days for each in days)


def purge(age, rows):
    return lambda last, today, number: rows if last - age <= number <= today - age else 0


@pytest.mark.parametrize(("rows", "loads"), [(10, 5), (300, 5), (500, 2)])
def test_step_is_believed_when_it_has_come_four_times_or_is_large(rows, loads):
    weeks = list(range(20, 60, 7))[:loads]

    assert doubted(weeks[:-1], purge(3, rows)) == []
    unseen = [number + offset for number in weeks[:-1] for offset in range(5)]
    assert doubted(weeks, purge(3, rows)) == [*range(18), *unseen]


def test_purge_that_loads_beat_doubts_only_the_first_loads_days_and_an_outages():
    assert doubted([20, 27, 34, 41, 48, 55, 62], purge(30, 100)) == []
    assert doubted([40, 47, 54, 61, 94], purge(30, 100)) == [*range(11), *range(61, 65)]


@pytest.mark.parametrize("loads", [[20, 21, 20, 27], [20, 40, 20, 27]], ids=["a day", "weeks"])
def test_load_under_a_clock_that_is_ahead_shortens_no_gap(loads):
    def lost(last, today, number):
        return purge(3, 500)(20, 27, number) if today == 27 else 0

    assert doubted(loads, lost) == [*range(18), *range(20, 25)]


def test_load_under_a_clock_that_is_behind_shortens_no_gap():
    def lost(last, today, number):
        return purge(3, 500)(27, 34, number) if today == 34 else 0

    assert {*range(20, 25), *range(27, 32)} <= {*doubted([20, 27, 25, 27, 34], lost)}


@pytest.mark.parametrize(
    ("days", "gap"),
    [(range(28, 31), 1), (range(10, 12), 1), (range(15, 31), 7), (range(30, 31), 7)],
    ids=["flood", "old flood", "customer", "restore"],
)
def test_one_large_deletion_is_no_purge(days, gap):
    def lost(last, today, number):
        return 600 if last == 30 and number in days else 0

    assert doubted(list(range(30 - 2 * gap, 60, gap)), lost) == []


def test_purge_of_all_rows_that_each_load_finds_half_done_is_not_selective():
    history = first_loaded_on(40)
    for today in range(40, 100, 7):
        held = range(today - 37, today - 6)
        losses = {day(n): DayLoss(500, 0.5) if n < today - 30 else DayLoss() for n in held}

        assert not history.add(DailyLoad(at(today)), losses).doubted


def test_purge_that_thins_every_day_still_held_is_not_taken_for_a_new_one():
    history = first_loaded_on(10)
    history.add(DailyLoad(at(10)), {})

    found = history.add(DailyLoad(at(17)), {day(n): DayLoss(500, 0.5) for n in (8, 9, 10)})

    assert {day(n) for n in range(8)} <= found.doubted


def test_purge_that_has_stopped_casts_no_more_doubt():
    def lost(last, today, number):
        return purge(3, 500)(last, today, number) if today == 27 else 0

    assert max(doubted(list(range(20, 100, 7)), lost)) == 24


def test_monthly_purge_is_found_by_nightly_loads_at_its_fourth_run():
    def lost(last, today, number):
        return 100 if today % 30 == 0 and today - 40 < number <= today - 10 else 0

    assert doubted(list(range(70, 181)), lost)[:61] == list(range(61))


@pytest.mark.parametrize("loads", ["daily", "weekly", "irregular"])
@pytest.mark.parametrize("age", [1, 3, 30])
@pytest.mark.parametrize(("visits", "share"), [(1000, 0.01), (30, 0.9)])
def test_days_that_lost_rows_unseen_are_doubted_and_few_others(loads, age, visits, share):
    short, found = Site(visits, loads, share, age, erasures=1).run()

    assert short
    assert short <= found
    assert len(found - short) <= len(short) / 3


@pytest.mark.parametrize("loads", ["daily", "weekly", "irregular"])
@pytest.mark.parametrize("age", [3, 14])
def test_purge_of_one_visit_a_day_is_found(loads, age):
    short, found = Site(10, loads, 0.1, age).run()

    assert short
    assert short <= found


def test_purge_of_one_row_in_three_days_is_found_in_the_end():
    def lost(last, today, number):
        return int(today % 3 == 0 and number == today - 14)

    assert set(range(27)) <= set(doubted(list(range(40, 130)), lost))


def test_purge_of_one_row_in_a_hundred_is_found_beside_many_erasures():
    short, found = Site(1000, "daily", 0.01, 14, erasures=40).run()

    assert short
    assert short <= found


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


@pytest.mark.parametrize("loads", ["daily", "weekly"])
@pytest.mark.parametrize("habit", [{}, {"scale": 10}, {"grace": 14}], ids=str)
def test_year_of_erasures_is_no_purge(loads, habit):
    assert Site(100, loads, erasures=2, weeks=52, **habit).run() == (set(), set())


def test_history_does_not_grow_with_the_years():
    history = first_loaded_on(FIRST_LOAD)
    for load, losses in Site(100, "daily", 0.1, erasures=1, weeks=104).seen_by_loads():
        history.add(load, losses)

    assert len(history.model_dump_json()) < 10_000
