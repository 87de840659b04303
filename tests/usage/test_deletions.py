"""Erasures, selective purges, moving times and wrong clocks lose and double no count."""

from collections import Counter
from itertools import product

import pytest

from etl.errors import EtlError
from tests.harness import CHROME, FIREFOX, IE8, IPHONE, at, day

ERASE = "delete from viewlog where user_id = %s"
PURGE_GUESTS = "delete from viewlog where user_id is null and viewtime < %s"


def traffic(app, first, last, guests=0):
    """Each day, ten users have two views each, and then come the guests."""
    rows = [
        (at(number, f"{hour + user:02}:00"), (CHROME, FIREFOX)[user % 2], user)
        for number in range(first, last + 1)
        for hour in (0, 12)
        for user in range(10)
    ]
    rows += [
        (at(number, f"{guest % 24:02}:30"), (CHROME, IPHONE)[guest % 2], None)
        for number in range(first, last + 1)
        for guest in range(guests)
    ]
    app.run(
        "insert into viewlog (viewtime, useragent, user_id) "
        "select * from unnest(%s::timestamptz[], %s::text[], %s::integer[])",
        *map(list, zip(*rows, strict=True)),
    )
    app.logged += [row[:2] for row in rows]


def totals(counts):
    return Counter((when - day(0)).days for when, _ in counts.elements())


def with_state(project, state):
    return [number for number, found in project.states().items() if found == state]


@pytest.mark.parametrize(("agent", "late"), [(CHROME, 1), (CHROME, 2), (IE8, 5)])
def test_late_rows_after_an_erasure_are_all_counted(project, app, agent, late):
    traffic(app, 1, 5)
    project.load(at(5, "23:00"))
    app.run(ERASE, 4)
    project.load(at(5, "23:10"))
    for number in range(1, 5):
        app.log(at(number, "10:10"), agent, late)
    traffic(app, 6, 6)

    outcome = project.load(at(6, "23:00"))["app"]

    assert project.counts() == app.counts()
    assert with_state(project, "complete") == [2, 3, 4, 5]
    assert (outcome.warnings, project.alerts()) == ([], [])
    assert project.load(at(6, "23:10"))["app"].summary == "nothing new"


@pytest.mark.parametrize("is_put_back", [False, True])
def test_late_rows_after_many_erasures_all_count_and_rows_put_back_do_not(
    project, app, is_put_back
):
    for user, number in product(range(60), (1, 2, 3)):
        app.log(at(number, f"10:{user:02}"), f"{CHROME} {user}", 2, user)
    project.load(at(3, "23:00"))
    app.run("create table saved as select * from viewlog where user_id < 12")
    for users in (5, 10, 15):
        app.run("delete from viewlog where user_id < %s", users)
        project.load(at(3, f"23:{users:02}"))
    if is_put_back:
        app.run("insert into viewlog select * from saved")
    for user in () if is_put_back else range(25):
        app.log(at(2, "09:00"), f"{CHROME} {user}", user=99)

    project.load(at(3, "23:30"))

    assert project.counts() == app.counts()
    assert project.states()[2] == ("partial" if is_put_back else "complete")


@pytest.mark.parametrize("late", [1, 2, 5])
@pytest.mark.parametrize("agent", [CHROME, IE8])
def test_erasure_and_late_rows_between_two_loads_give_the_net_gain(project, app, agent, late):
    traffic(app, 1, 5)
    project.load(at(5, "23:00"))
    app.run(ERASE, 4)
    app.log(at(3, "10:10"), agent, late)

    project.load(at(5, "23:10"))

    assert totals(project.counts())[3] == 20 + max(late - 2, 0)
    assert project.counts() <= app.counts()
    assert with_state(project, "partial") == [1, 3]


@pytest.mark.parametrize("late", [1, 3])
@pytest.mark.parametrize("number", [3, 5], ids=["closed", "open"])
def test_late_rows_of_the_erased_users_agent_and_hours_leave_the_day_partial(
    project, app, number, late
):
    traffic(app, 1, 5)
    project.load(at(5, "23:00"))
    app.run(ERASE, 4)
    for time in ("04:10", "16:10"):
        app.log(at(number, time), CHROME, late)
    app.log(at(5, "23:30"))
    traffic(app, 6, 6)

    project.load(at(6, "23:00"))

    assert totals(project.counts())[number] == totals(app.counts())[number] - 2
    assert with_state(project, "partial") == [1, number]


def test_row_swapped_within_its_hour_shows_on_a_day_that_an_erasure_had_thinned(project, app):
    traffic(app, 1, 5)
    project.load(at(5, "23:00"))
    app.run(ERASE, 9)
    project.load(at(5, "23:10"))
    app.run("delete from viewlog where viewtime = %s", at(3, "04:00"))
    app.log(at(3, "04:10"), CHROME)

    project.load(at(5, "23:20"))

    assert with_state(project, "partial") == [1, 3]


def test_late_rows_of_other_agents_on_a_day_that_an_erasure_spared_are_ordinary(project, app):
    traffic(app, 1, 5)
    for number in (2, 4):
        app.log(at(number, "10:20"), IE8, user=77)
    project.load(at(5, "23:00"))
    app.run(ERASE, 77)
    app.log(at(3, "10:10"), CHROME, 2)

    project.load(at(5, "23:10"))

    assert (project.counts(), with_state(project, "partial")) == (app.counts(), [1])


def test_erasure_that_the_same_agents_late_rows_hide_on_every_day_is_still_seen(project, app):
    traffic(app, 1, 5)
    app.log(at(6))
    project.load(at(6, "23:00"))
    app.run(ERASE, 4)
    for number in range(1, 6):
        app.log(at(number, "10:10"), CHROME, 5)

    project.load(at(6, "23:10"))

    assert totals(project.counts()) == Counter(dict.fromkeys(range(1, 6), 23) | {6: 1})
    assert with_state(project, "partial") == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("deleted", ["user_id = 4", "user_id < 7", "true"])
def test_deleted_rows_that_are_put_back_count_once(project, app, deleted):
    traffic(app, 1, 3)
    project.load(at(3, "23:00"))
    app.run(f"create table saved as select * from viewlog where {deleted}")
    app.run(f"delete from viewlog where {deleted}")
    project.load(at(3, "23:10"))
    app.run("insert into viewlog select * from saved")

    project.load(at(3, "23:20"))

    assert project.counts() == app.counts()
    assert with_state(project, "complete") == [2]


def test_rows_put_back_after_an_erasure_count_once(project, app):
    traffic(app, 1, 3, guests=48)
    project.load(at(3, "23:50"))
    app.run(ERASE, 4)
    app.run("create table saved as select * from viewlog where user_id is null")
    app.run(PURGE_GUESTS, at(9))
    project.load(at(3, "23:55"))
    app.run("insert into viewlog select * from saved")

    project.load(at(3, "23:59"))

    assert project.counts() == app.counts()


def test_rounded_times_leave_a_day_complete(project, app):
    traffic(app, 1, 3)
    project.load(at(3, "23:00"))
    app.run(
        "update viewlog set viewtime = date_trunc('day', viewtime) where viewtime < %s",
        at(3, "00:00"),
    )

    project.load(at(3, "23:10"))

    assert (project.counts(), with_state(project, "complete")) == (app.counts(), [2])


def test_date_column_with_a_row_deleted_after_the_load_gets_the_rest_of_the_day(project, app):
    app.run("alter table viewlog alter viewtime type date")
    app.log(at(1), CHROME, 999)
    app.log(at(1), IE8, user=2)
    project.load(at(1, "03:00"))
    app.run(ERASE, 2)
    app.log(at(1), CHROME, 7000)
    app.log(at(2), CHROME, 1000)

    project.load(at(2, "03:00"))

    assert totals(project.counts()) == {1: 7999, 2: 1000}


def guests_purged_after_three_days(project, app, loads, guests=24):
    """Load at the end of these days."""
    for previous, number in zip([0, *loads], loads, strict=False):
        traffic(app, previous + 1, number, guests)
        app.run(PURGE_GUESTS, at(number - 3, "23:45"))
        project.load(at(number, "23:50"))
    stored, logged = totals(project.counts()), totals(app.counts())
    return [number for number in logged if stored[number] < logged[number]]


@pytest.mark.parametrize(
    ("loads", "guests"),
    [
        ([7, 14], 24),
        ([1, 8], 24),
        ([10, 17, 24], 24),
        ([7, 14], 12),
        ([9, 10, 12, 13, 14], 24),
        ([7, 14, 21, 28, 35], 6),
    ],
)
def test_days_that_a_selective_purge_reached_first_are_partial(project, app, loads, guests):
    short = guests_purged_after_three_days(project, app, loads, guests)

    assert short
    assert {project.states()[number] for number in short} == {"partial"}
    [alert] = project.alerts()
    assert (alert["kind"], "retention_days" in alert["remedy"]) == ("selective_purge", True)


def test_purge_of_most_rows_is_not_taken_for_moving_times(project, app):
    guests_purged_after_three_days(project, app, [7, 14], guests=96)

    assert {1, 2, 3, 4, 8, 9, 10, 11} <= set(with_state(project, "partial"))
    assert [alert["kind"] for alert in project.alerts()] == ["selective_purge"]


def test_nightly_loads_outrun_a_selective_purge_and_only_older_days_are_partial(project, app):
    short = guests_purged_after_three_days(project, app, list(range(8, 16)))

    assert short == [1, 2, 3, 4, 5]
    assert with_state(project, "complete") == list(range(7, 15))
    assert project.alerts()[0]["last_day"] == day(6)


def test_purge_of_one_row_in_a_hundred_is_found_in_four_weeks(project, app):
    insert = """insert into viewlog (viewtime, useragent, user_id)
    select %s::timestamptz + n * interval '1 min', 'Agent ' || n %% 41, nullif(n %% 100, 0)
    from generate_series(0, %s * 1440 - 1) as n"""
    for first, last in ((1, 10), (11, 17), (18, 24), (25, 31), (32, 38)):
        app.run(insert, at(first, "00:00"), last - first + 1)
        app.run(PURGE_GUESTS, at(last - 3, "12:00"))
        project.load(at(last, "23:59"))

    unseen = [number + offset for number in (10, 17, 24, 31) for offset in range(6)]
    assert with_state(project, "partial") == [*range(1, 9), *unseen]
    assert [alert["kind"] for alert in project.alerts()] == ["selective_purge"]


def test_late_rows_beside_a_selective_purge_that_loads_outrun_are_ordinary(project, app):
    guests_purged_after_three_days(project, app, list(range(8, 13)))
    traffic(app, 13, 13, guests=24)
    app.run(PURGE_GUESTS, at(10, "23:45"))
    app.log(at(12, "10:10"), CHROME)

    project.load(at(13, "23:50"))

    assert with_state(project, "complete") == list(range(7, 13))


def test_retention_days_settles_how_far_a_selective_purge_comes(project, app):
    project.source["retention_days"] = 3

    guests_purged_after_three_days(project, app, list(range(8, 16)))

    assert (with_state(project, "complete"), project.alerts()) == (list(range(7, 15)), [])


def sessions(app):
    app.log(at(1, "09:00"), CHROME, 50)
    app.log(at(1, "10:00"), IE8, 50)


@pytest.mark.parametrize(
    ("moved", "later", "new"),
    [
        (CHROME, at(1, "15:00"), 0),
        (CHROME, at(2), 0),
        (CHROME, at(2), 20),
        (IE8, at(2), 0),
        (CHROME, at(8), 0),
        ("%", at(2), 0),
    ],
)
def test_table_whose_times_move_forward_is_refused(project, app, moved, later, new):
    sessions(app)
    project.load(at(1, "12:00"))
    counted = project.counts()
    app.run("update viewlog set viewtime = %s where useragent like %s", later, moved)
    app.log(later, CHROME, new)

    for _ in range(2):
        with pytest.raises(
            EtlError, match=r"times of source app seem to move forward.*time_column"
        ):
            project.load(later)

    assert project.counts() == counted


def test_sessions_that_move_all_week_are_told_from_a_purge_by_their_column(project, app):
    traffic(app, 1, 7)
    project.source["time_column"] = "last_seen"
    app.run("alter table viewlog rename viewtime to last_seen")
    project.load(at(7, "23:00"))
    app.run("update viewlog set last_seen = last_seen + interval '7 days' where user_id < 4")

    with pytest.raises(EtlError, match="move forward"):
        project.load(at(14, "23:00"))


def test_confirming_that_rows_were_deleted_holds_for_one_load(project, app):
    sessions(app)
    project.load(at(1, "12:00"))
    move = "update viewlog set viewtime = %s where useragent = %s"
    app.run(move, at(2), CHROME)

    assert project.etl("source", "confirm", "app").code == 0
    project.load(at(2))

    assert totals(project.counts()) == {1: 100, 2: 50}
    app.run(move, at(3), CHROME)
    with pytest.raises(EtlError, match="move forward"):
        project.load(at(3))


def test_clock_that_is_20_days_ahead_for_one_load_is_healed(project, app):
    traffic(app, 1, 5)
    project.load(at(5, "23:00"))
    app.log(at(25, "11:30"), IE8, 3)
    project.load(at(25))

    traffic(app, 6, 6)
    project.load(at(6, "23:00"))
    assert with_state(project, "complete") == [2, 3, 4, 5]
    assert with_state(project, "open") == [6, 25]

    traffic(app, 7, 26)
    project.load(at(26, "23:00"))
    assert project.counts() == app.counts()
    assert (with_state(project, "complete"), project.alerts()) == (list(range(2, 26)), [])
