"""The rule for a day's state, without a database."""

from zoneinfo import ZoneInfo

from etl.feeds.table.census import Census, DayRows, days_to_recount
from etl.feeds.table.states import judge, oldest_day
from tests.harness import at, day


def census_of(rows, now):
    days = {day(n): DayRows(rows[n], at(n, "06:00"), at(n, "18:00")) for n in sorted(rows)}
    return Census(at(now, "20:00"), ZoneInfo("UTC"), days)


def load(ledger, rows, now, retention=None, **options):
    events = {day(n): count for n, count in rows.items()}
    judged = judge(census_of(rows, now), ledger, events, retention, **options)
    merged = ledger | {each.day: each for each in judged.days}
    return {when: merged[when] for when in sorted(merged) if when not in judged.withdrawn}


def busy(first, last, rows=100):
    return dict.fromkeys(range(first, last + 1), rows)


def numbers(ledger, **wanted):
    return [
        (when - day(0)).days
        for when, stored in ledger.items()
        if all(getattr(stored, field) == value for field, value in wanted.items())
    ]


def test_shutdown_between_busy_weeks_leaves_one_day_partial():
    ledger = load({}, busy(1, 20) | busy(31, 50), now=50)

    assert numbers(ledger, whole=False) == [1]
    assert numbers(ledger, events=0, closed=True) == list(range(21, 31))


def test_scattered_survivors_are_strays_however_many():
    rows = dict.fromkeys(range(-400, -9, 10), 1) | busy(1, 20, rows=6)

    assert oldest_day(census_of(rows, 20)) == day(1)


def test_source_that_is_always_sparse_has_no_strays():
    assert oldest_day(census_of(dict.fromkeys(range(1, 200, 12), 1), 200)) == day(1)


def test_days_that_a_clock_ran_past_are_withdrawn_and_then_counted_as_they_come():
    ledger = load(load({}, busy(1, 5), now=5), busy(1, 5) | {25: 3}, now=25)

    ledger = load(ledger, busy(1, 6), now=6)
    assert (numbers(ledger), numbers(ledger, closed=False)) == ([1, 2, 3, 4, 5, 6, 25], [6, 25])

    ledger = load(ledger, busy(1, 10) | busy(13, 27), now=27)
    assert numbers(ledger) == list(range(1, 28))
    assert (numbers(ledger, whole=False), numbers(ledger, closed=False)) == ([1], [27])


def test_clock_that_ran_ahead_twice_leaves_no_closed_day_in_the_future():
    ledger = load(load({}, busy(1, 5), now=5), busy(1, 5) | {6: 1, 25: 3}, now=25)

    ledger = load(ledger, busy(1, 5), now=5)

    assert (numbers(ledger, closed=True), numbers(ledger, closed=False)) == (
        [1, 2, 3, 4],
        [5, 6, 25],
    )


def test_launch_after_a_first_day_of_a_few_rows_is_complete():
    ledger = load(load({}, {1: 1}, now=1), {1: 1, 2: 500}, now=2)

    assert numbers(ledger, whole=False) == [1]


def test_first_day_after_a_shutdown_is_whole_only_if_its_first_hours_are_still_held():
    ledger = load(load({}, busy(1, 3), now=3), busy(1, 3) | {9: 10}, now=9)
    ledger[day(9)] = ledger[day(9)]._replace(hours=(5, 5))

    for hours, is_whole in (((5, 5, 90), True), ((0, 0, 60), False)):
        census = census_of({9: sum(hours), 10: 10}, now=10)
        census.days[day(9)] = census.days[day(9)]._replace(hours=hours)

        assert judge(census, ledger, {}, None).lost == ([] if is_whole else [day(9)])


def test_clock_that_is_behind_for_one_load_changes_nothing():
    ledger = load({}, busy(1, 20), now=20)

    assert load(ledger, busy(1, 4), now=4) == ledger


def test_source_whose_last_row_was_purged_is_quiet_only_on_the_days_that_loads_saw():
    ledger = load({}, busy(1, 3), now=3)
    for night in range(4, 9):
        ledger = load(ledger, busy(1, 3) if night < 6 else {}, night, until=day(night))

    ledger = load(ledger, {}, now=30, retention=10, until=day(30))

    assert numbers(ledger, whole=False) == [1, *range(8, 21)]


def test_quiet_days_are_over_if_the_caller_knows_it():
    ledger = load(load({}, busy(1, 3), now=3), busy(1, 3), now=9, until=day(9))

    assert numbers(ledger, closed=True, whole=True) == list(range(2, 9))
    assert numbers(ledger, closed=False) == [9]


def test_ordinary_load_does_not_recount_the_day_that_the_purge_is_eating():
    ledger = load({}, busy(1, 9), now=9)

    purged = days_to_recount(census_of({3: 40} | busy(4, 10), 10), ledger)
    erased = days_to_recount(census_of({3: 40, 4: 99} | busy(5, 10), 10), ledger)

    assert purged == [day(10)]
    assert erased == [day(3), day(4), day(10)]
