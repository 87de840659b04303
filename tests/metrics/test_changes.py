"""A refund shows after the next load, and a purge never passes for one."""

from datetime import UTC, datetime

import pytest

from tests.harness import at, day
from tests.metrics.shop import DAILY_SUMS, DATED, SALES, each


def test_edits_moves_refunds_and_late_rows_show_and_only_their_days_are_rewritten(shop):
    shop.trade(1, 9)
    shop.pay(at(3, "13:00"), "2", app="Go")
    shop.load(9)
    assert shop.load(9).days == []
    shop.run("update payments set amount = 2.5 where paid_at = %s", at(2))
    shop.run("update payments set app = 'Go' where paid_at = %s", at(3))
    shop.refund(at(4, "06:00"))
    shop.pay(at(5, "01:00"), None, app=None, currency=None)
    shop.delete(at(7, "00:00"), at(8, "00:00"))
    rows = "select day, xmin::text from warehouse.metric_facts where day in (%s, %s)"
    before = shop.project.warehouse.run(rows, day(1), day(6))

    assert shop.load(9).days == [day(number) for number in (2, 3, 4, 5, 7)]
    assert shop.stored() == shop.counted()
    assert shop.project.warehouse.run(rows, day(1), day(6)) == before
    assert shop.states() == {1: "partial", **each("complete", 2, 8), 9: "open"}
    assert shop.project.alerts() == []


def test_no_replaced_figure_is_destroyed(shop, project):
    shop.trade(1, 4)
    shop.load(4)
    shop.refund(at(2))
    shop.run("update payments set app = null where paid_at = %s", at(3))
    shop.load(4)
    shop.delete(at(2, "00:00"), at(3, "00:00"))
    shop.load(4)
    shop.load(4)

    rows = project.report("metric-revisions", "sales", "--from", day(1), "--to", day(4))
    keys = ("subject", "stored_events", "stored_total", "source_events", "source_total")
    assert [[row[key] for key in keys] for row in rows] == [
        ["Chess-Pro", 3, 7, 2, 5],
        ["Chess-Pro", 2, 5, 0, None],
        ["Chess-Pro", 3, 7, 2, 5],
        [None, 0, None, 1, 2],
    ]
    assert {(row["action"], row["currency"]) for row in rows} == {("replaced", "EUR")}


def test_an_older_day_takes_edits_and_new_rows_but_keeps_what_it_loses(shop, project):
    shop.trade(1, 20)
    shop.load(20)
    shop.run("update payments set amount = 0.5 where paid_at = %s", at(2))
    shop.pay(at(3, "23:00"), "8")
    for number in (4, 12, 13):
        shop.refund(at(number))
    shop.load(20)
    shop.load(20)

    assert shop.totals() == each(7, 1, 20) | {2: 5.5, 3: 15, 13: 5}
    assert shop.disputed() == [4, 12]
    assert shop.revisions("declined") == [(4, 7, 5), (12, 7, 5)]

    shop.pay(at(4), "2")
    shop.load(20)
    assert shop.disputed() == [12]


@pytest.fixture
def refunded(shop):
    """Two refunds in a shop that is 24 days old."""
    shop.trade(1, 24)
    shop.pay(at(3, "13:00"), "1000", currency="JPY")
    shop.load(24)
    shop.refund(at(2))
    shop.refund(at(3))
    shop.load(24)
    return shop


def test_a_load_that_keeps_differing_days_does_not_call_them_the_same(refunded):
    assert refunded.load(24).summary == "no stored figure changed"


def test_old_refunds_raise_an_alert_with_both_figures_and_the_two_remedies(refunded, project):
    (alert,) = project.alerts()
    assert (
        "2025-03-03 (EUR): 3 events totalling 7 stored, 2 events totalling 5 in the source. "
        "2025-03-02 (EUR): 3 events"
    ) in alert["message"]
    assert "retention_days under [metrics.sales]" in alert["remedy"]
    assert "`etl reload --metric sales --from 2025-03-02 --to 2025-03-03`" in alert["remedy"]
    assert alert["message"] in project.etl("report", "metric", "sales").err

    refunded.purge(at(9))
    refunded.load(25)
    (later,) = project.alerts()
    # Now that the days are purged, no setting would make them follow.
    assert later == alert | {"remedy": alert["remedy"].partition(" Or set")[0]}


@pytest.mark.parametrize("remedy", ["reload", "retention_days"])
def test_either_remedy_takes_the_refunds_and_ends_the_alert(refunded, project, remedy):
    if remedy == "reload":
        assert refunded.reload(2, 3, "--yes").code == 0
    else:
        refunded.metric["retention_days"] = 3650
        refunded.load(24)

    assert (refunded.stored(), project.alerts()) == (refunded.counted(), [])
    assert refunded.revisions("replaced") == [(2, 7, 5), (3, 7, 5)]
    refunded.load(24)
    assert project.alerts() == []
    assert [refunded.states()[number] for number in (2, 3)] == ["complete"] * 2


def test_an_accepted_alert_returns_only_for_other_days(refunded, project):
    assert project.etl("alerts", "accept", project.alerts()[0]["id"]).code == 0
    refunded.load(24)
    assert project.alerts() == []
    refunded.delete(at(5, "00:00"), at(6, "00:00"))
    refunded.load(24)
    assert refunded.disputed() == [5]
    first = project.alerts()[0]["message"].split(". ")[1]
    assert first == "2025-03-05 (EUR): 3 events totalling 7 stored, 0 events in the source"


@pytest.mark.parametrize("kept_days", [3, 10])
@pytest.mark.parametrize(
    ("query", "daily"),
    [
        (DAILY_SUMS, 7),
        (DAILY_SUMS.replace("sum(amount)", "count(distinct amount)"), 3),
        (DAILY_SUMS.replace("paid_at::date", "date_trunc('day', paid_at)"), 7),
    ],
)
def test_daily_sums_lose_nothing_to_a_nightly_purge(shop, query, daily, kept_days):
    shop.metric["query"] = query
    shop.trade(1, kept_days)
    shop.load(kept_days)
    for number in range(kept_days + 1, kept_days + 4):
        shop.pay(at(number, "06:00"), "1")
        shop.purge(at(number - kept_days, "09:00"))
        shop.load(number, "09:30")
        shop.pay(at(number), "2")
        shop.pay(at(number, "18:00"), "4")
    shop.load(number)

    assert shop.totals() == each(daily, 1, number)
    assert shop.project.alerts() == []


def test_sums_with_a_time_of_day_do_not_fall_on_the_oldest_day_either(shop):
    shop.metric["query"] = DAILY_SUMS.replace("paid_at::date", "max(paid_at)").replace(
        "by 1", "by date(paid_at)"
    )
    shop.trade(1, 4)
    shop.load(4)
    shop.purge(at(2, "09:00"))
    shop.load(4)
    assert (shop.totals(), shop.disputed()) == (each(7, 1, 4), [2])


def test_an_older_sum_that_changes_is_kept_unless_its_day_was_still_open(shop):
    shop.metric["query"] = DAILY_SUMS
    shop.trade(1, 4)
    shop.load(4)
    shop.pay(at(2), "8")
    shop.pay(at(4, "23:30"), "8")
    shop.trade(5, 20)
    shop.load(20)
    assert (shop.totals(), shop.disputed()) == (each(7, 1, 20) | {4: 15}, [2])


def test_guests_purged_sooner_than_the_rest_lower_no_day(shop, project):
    shop.trade(1, 12)
    shop.load(12)
    for number in (13, 14, 15):
        shop.trade(number, number)
        shop.run("delete from payments where amount = 2 and paid_at < %s", at(number - 10, "23:00"))
        shop.load(number)
    assert (shop.totals(), shop.disputed()) == (each(7, 1, 15), [1, 2, 3, 4, 5])

    shop.metric["retention_days"] = 10
    shop.load(15)
    assert (shop.totals(), project.alerts()) == (each(7, 1, 15), [])

    shop.metric["retention_days"] = 90
    shop.load(15)
    assert (shop.totals(), shop.disputed()) == (each(7, 1, 15), [2, 3, 4, 5])


@pytest.mark.parametrize("edge", ["00:00", "09:00", "15:00"])
def test_purged_days_keep_their_figures_beside_a_refund_on_the_very_next(shop, edge):
    shop.trade(1, 8)
    shop.load(8)
    shop.purge(at(3, edge))
    shop.refund(at(4))
    shop.load(8)
    assert shop.totals() == each(7, 1, 8) | {4: 5}
    shop.purge(at(5, edge))
    shop.load(8)
    assert (shop.totals(), shop.project.alerts()) == (each(7, 1, 8) | {4: 5}, [])


def test_a_back_dated_row_does_not_make_purged_days_look_refunded(shop):
    shop.trade(1, 8)
    shop.load(8)
    shop.purge(at(5, "00:00"))
    shop.load(8)
    shop.pay(at(0))
    shop.load(8)
    assert (shop.totals(), shop.project.alerts()) == ({0: 10} | each(7, 1, 8), [])


@pytest.mark.parametrize(
    "stray", [datetime(1970, 1, 1, tzinfo=UTC), at(0), at(1, "06:00"), at(4, "12:00")]
)
def test_a_stray_survivor_does_not_make_purged_days_look_refunded(shop, stray):
    shop.trade(1, 14)
    shop.pay(stray, "100", app="Disputed")
    shop.load(14)
    before = shop.stored()
    for edge in (at(5, "09:00"), at(6, "09:00")):
        shop.run("delete from payments where paid_at < %s and app <> 'Disputed'", edge)
        shop.load(14)
        assert shop.stored() == before
    assert len(shop.states()) <= 15


def test_the_start_of_a_purge_is_no_refund_behind_a_row_from_1970(shop):
    shop.trade(1, 4)
    shop.pay(datetime(1970, 1, 1, tzinfo=UTC))
    shop.load(4)
    shop.refund(at(1, "06:00"))
    assert shop.load(4).days == []


@pytest.mark.parametrize("thinned", [range(1, 13), range(2, 13, 3), (2, 3)])
def test_a_purge_in_unordered_batches_is_no_refund_though_one_beside_it_is(shop, thinned):
    shop.trade(1, 20)
    shop.load(20)
    for number in thinned:
        shop.refund(at(number))
    shop.refund(at(18))
    shop.load(20)
    assert shop.disputed() == list(thinned)
    assert shop.totals() == each(7, 1, 20) | {18: 5}

    shop.purge(at(thinned[-2], "23:00"))
    shop.metric["query"] = f"{SALES} where amount > 0"
    shop.load(20)
    assert shop.totals() == each(7, 1, 20) | {18: 5}


def test_refunds_on_every_day_of_a_young_shop_are_no_purge(shop):
    shop.trade(1, 8)
    shop.load(8)
    for number in range(2, 9):
        shop.refund(at(number))
    shop.load(8)
    assert (shop.totals(), shop.project.alerts()) == ({1: 7} | each(5, 2, 8), [])


def test_an_open_day_that_became_the_oldest_gains_its_later_rows(shop):
    shop.trade(1, 6)
    shop.load(2, "13:00")
    assert shop.totals()[2] == 3
    shop.purge(at(2, "09:00"))
    shop.load(6)
    assert shop.totals() == each(7, 1, 6)
    assert shop.stored()[day(2), "Chess-Pro", "EUR"] == (3, 7, 1, 4)
    assert (shop.states()[2], shop.states()[3]) == ("partial", "complete")
    assert shop.load(6).days == []


def test_days_purged_during_an_outage_are_missing(shop):
    shop.trade(1, 9)
    shop.load(3, "13:00")
    shop.purge(at(6, "09:00"))
    assert shop.load(9).days == [day(number) for number in range(6, 10)]
    expected = ["partial", "complete", "partial", "missing", "missing", "partial", "complete"]
    assert [shop.states()[number] for number in range(1, 8)] == expected
    (lost,) = (alert for alert in shop.project.alerts() if alert["kind"] == "lost_rows")
    assert lost["last_day"] == day(6)


@pytest.mark.parametrize("query", [SALES, DAILY_SUMS])
def test_a_source_that_began_today_grows(shop, query):
    shop.metric["query"] = query
    shop.trade(1, 1)
    shop.load(1)
    shop.pay(at(1, "23:30"), "8")
    shop.trade(2, 2)
    shop.load(2)
    assert (shop.totals(), shop.project.alerts()) == ({1: 15, 2: 7}, [])


@pytest.mark.parametrize("retention", [{}, {"retention_days": 90}])
def test_the_oldest_day_takes_a_rise_but_never_falls(shop, retention):
    shop.metric.update(retention)
    shop.trade(1, 4)
    shop.load(4)
    for amount in (3, 0):
        shop.run("update payments set amount = %s where paid_at = %s", amount, at(1))
        shop.load(4)
        assert shop.totals()[1] == 8
    assert shop.disputed() == [1]


def test_a_purge_that_comes_sooner_than_retention_days_is_still_no_refund(shop):
    shop.metric["retention_days"] = 90
    shop.trade(1, 4)
    shop.load(4)
    for edge in (at(1, "09:00"), at(2, "09:00")):
        shop.purge(edge)
        shop.load(4)
        assert shop.totals() == each(7, 1, 4)
    assert shop.disputed() == [1, 2]
    assert "sooner than 90 days, lower retention_days" in shop.project.alerts()[0]["remedy"]


def test_days_past_retention_are_frozen_even_if_their_rows_are_only_changed(shop):
    shop.metric["retention_days"] = 5
    shop.trade(1, 4)
    shop.load(4)
    shop.trade(5, 8)
    shop.run("update payments set amount = 0")
    shop.refund(at(2))
    shop.load(8, "20:00")
    assert shop.totals() == each(7, 1, 3) | each(0, 4, 8)
    assert shop.states() == each("complete", 1, 7) | {8: "open"}


def test_the_view_logs_retention_days_is_not_a_metrics(shop):
    shop.project.source["retention_days"] = 2
    shop.trade(1, 6)
    shop.load(6)
    shop.refund(at(2))
    shop.load(6)
    assert shop.stored() == shop.counted()
    assert shop.states() == {1: "partial", **each("complete", 2, 5), 6: "open"}


def test_a_longer_retention_clears_the_first_days_that_a_shorter_one_doubted(shop):
    shop.metric["retention_days"] = 2
    shop.trade(1, 6)
    shop.load(6)
    assert shop.states()[3] == "partial"
    shop.metric["retention_days"] = 3650
    shop.load(6)
    assert shop.states() == each("complete", 1, 5) | {6: "open"}


@pytest.mark.parametrize("retention", [{}, {"retention_days": 90}])
def test_an_emptied_source_erases_nothing_nor_does_its_refilling(shop, retention):
    shop.metric.update(retention)
    shop.trade(1, 4)
    shop.load(4, "19:00")
    shop.run("truncate payments")
    assert "empty" in shop.load(4, "20:00").warnings[0]
    shop.pay(at(4, "21:00"), "8")
    shop.load(4)
    assert shop.totals() == each(7, 1, 3) | {4: 15}
    shop.trade(5, 7)
    shop.load(7)
    shop.refund(at(6))
    shop.load(7)
    assert shop.totals() == each(7, 1, 7) | {4: 15, 6: 5}
    assert shop.disputed() == [1, 2, 3, 4]


def test_a_source_that_was_empty_for_a_while_heals_when_its_rows_return(shop, project):
    shop.trade(1, 9)
    shop.load(4, "13:00")
    shop.run("create table aside as table payments; truncate payments")
    shop.load(6)
    assert (max(shop.states()), shop.disputed()) == (4, [1, 2, 3, 4])
    shop.run("insert into payments table aside")
    shop.load(9)
    assert (shop.stored(), project.alerts()) == (shop.counted(), [])
    assert [shop.states()[number] for number in (5, 6, 7)] == ["complete"] * 3


def test_a_daily_sum_that_starts_again_in_an_emptied_source_is_partial(shop):
    shop.metric["query"] = DAILY_SUMS
    shop.trade(1, 4)
    shop.load(4)
    shop.run("truncate payments")
    shop.load(4)
    shop.pay(at(4, "23:30"), "8")
    shop.trade(5, 5)
    shop.load(5)
    assert shop.states()[4] == "partial"


def test_the_newest_day_alone_can_go_down_to_nothing(shop):
    shop.trade(1, 4)
    shop.load(4)
    shop.delete(at(4, "00:00"), at(5))
    shop.load(5)
    assert shop.totals() == each(7, 1, 3)


def test_a_restore_erases_nothing_and_what_no_load_saw_is_missing(shop):
    shop.trade(1, 9)
    shop.load(9)
    shop.delete(at(7, "09:00"), at(10))
    shop.load(10)
    shop.trade(11, 13)
    shop.load(13)
    shop.refund(at(3))
    shop.refund(at(12))
    shop.load(13)
    assert shop.totals() == each(7, 1, 9) | each(7, 11, 13) | {12: 5}
    assert shop.disputed() == [3, 7, 8, 9]
    states = [shop.states()[number] for number in range(8, 13)]
    assert states == ["complete", "partial", "missing", "partial", "complete"]


@pytest.mark.parametrize("query", [SALES, DAILY_SUMS])
def test_a_restore_to_yesterday_erases_nothing_within_retention_days(shop, query):
    shop.metric.update(query=query, retention_days=90)
    shop.trade(1, 4)
    shop.load(4)
    shop.delete(at(3, "15:00"), at(5))
    shop.load(4)
    assert (shop.totals(), shop.disputed()) == (each(7, 1, 4), [3, 4])


def test_a_restore_of_some_hours_erases_nothing(shop):
    shop.trade(1, 4)
    for minute in range(10):
        shop.pay(at(4, f"20:0{minute}"), "1")
    shop.load(4)
    shop.delete(at(4, "19:00"), at(5))
    shop.load(4)
    assert (shop.totals()[4], shop.disputed()) == (17, [4])


@pytest.mark.parametrize(
    ("lost", "total", "disputed"),
    [
        ("id > 280", 300, [4]),
        ("id > 295", 295, []),
        ("mod(id, 2) = 0", 150, []),
        ("mod(id, 9) > 0", 33, []),
    ],
)
def test_a_busy_shops_lost_minutes_are_a_restore_but_scattered_refunds_are_not(
    shop, lost, total, disputed
):
    a_minute_apart = "select %s + n * interval '1 minute', 1 from generate_series(1, 300) as n"
    shop.run(f"insert into payments (paid_at, amount) {a_minute_apart}", at(4))
    shop.trade(1, 3)
    shop.load(4)
    shop.run(f"delete from payments where id <= 300 and {lost}")
    shop.load(4)
    assert (shop.totals()[4], shop.disputed()) == (total, disputed)


@pytest.mark.parametrize("retention", [{}, {"retention_days": 36500}])
@pytest.mark.parametrize("query", [SALES, DATED, DAILY_SUMS])
@pytest.mark.parametrize("backup", [8, 6])
def test_a_restore_erases_nothing_though_sales_resume_before_the_next_load(
    shop, backup, query, retention
):
    shop.metric.update(retention, query=query)
    shop.trade(1, 8)
    for clock in ("13:00", "14:00", "15:00"):
        shop.pay(at(8, clock), "0")
    shop.pay(at(9, "02:00"), "1")
    shop.load(9, "03:00")
    shop.delete(at(backup, "08:00"), at(10))
    shop.pay(at(9), "2")
    shop.pay(at(9, "18:00"), "4")
    for number in (10, 11, 12):
        shop.trade(number, number)
        shop.load(number)

    assert shop.totals() == each(7, 1, 12) | {9: 7 if query == SALES else 6}
    assert set(shop.disputed()) - {9} == set(range(backup, 9))
    assert [shop.states()[number] for number in (9, 10, 11)] == ["partial", "complete", "complete"]


@pytest.mark.parametrize("query", [DAILY_SUMS, DAILY_SUMS.replace("sum(", "-sum(")])
@pytest.mark.parametrize(("lost", "total", "disputed"), [("12:00", 5, []), ("18:00", 7, [4])])
def test_refunds_take_up_to_a_third_of_sums_that_never_vary(shop, query, lost, total, disputed):
    shop.metric["query"] = query
    shop.trade(1, 4)
    shop.load(4)
    shop.refund(at(4, lost))
    shop.load(4)
    assert (abs(shop.totals()[4]), shop.disputed()) == (total, disputed)


@pytest.mark.parametrize(("refund", "total"), [("12:00", 5), ("18:00", 3)])
def test_a_dated_row_is_one_refund_whatever_its_amount(shop, refund, total):
    shop.metric["query"] = DATED
    shop.trade(1, 4)
    shop.load(4)
    shop.refund(at(4, refund))
    shop.load(4)
    assert (shop.totals()[4], shop.disputed()) == (total, [])


@pytest.mark.parametrize("retention", [{}, {"retention_days": 36500}])
@pytest.mark.parametrize("query", [SALES, DATED, DAILY_SUMS])
def test_a_restore_to_last_evening_lowers_no_day_of_a_busy_shop(shop, query, retention):
    shop.metric.update(retention, query=query)
    shop.trade_at_random(1, 22, daily=200)
    real = shop.sums()
    shop.load(21, "03:00")
    shop.delete(at(20, "18:00"), at(21, "10:00"))
    shop.load(22, "03:00")
    assert (shop.totals()[20], shop.states()[21]) == (real[20], "partial")
    assert 20 in shop.disputed()


@pytest.mark.parametrize("query", [SALES, DATED, DAILY_SUMS])
@pytest.mark.parametrize(("daily", "refunds"), [(6, 2), (200, 10)])
def test_a_shops_ordinary_refunds_follow_with_no_alert(shop, query, daily, refunds):
    shop.metric["query"] = query
    shop.trade_at_random(1, 30, daily)
    shop.load(31, "03:00")
    some = "select id from payments where paid_at >= %s and paid_at < %s order by md5(id::text)"
    for number in (26, 28, 30):
        span = at(number, "00:00"), at(number + 1, "00:00")
        shop.run(f"delete from payments where id in ({some} limit {refunds})", *span)
    shop.load(31, "04:00")
    assert (shop.totals(), shop.project.alerts()) == (shop.sums(), [])


@pytest.mark.parametrize("query", [SALES, DATED])
def test_a_recent_day_follows_when_half_of_a_small_shops_orders_are_cancelled(shop, query):
    shop.metric["query"] = query
    shop.trade_at_random(1, 10, daily=20)
    shop.load(11, "03:00")
    shop.delete(at(7, "06:00"), at(7, "18:00"))
    shop.load(11, "04:00")
    assert (shop.totals(), shop.project.alerts()) == (shop.sums(), [])


@pytest.mark.parametrize("query", [SALES, DATED, DAILY_SUMS])
def test_guests_purged_within_the_week_lower_no_day_unless_retention_days_says_so(shop, query):
    shop.metric["query"] = query
    shop.trade_at_random(1, 10, daily=100)
    real = shop.sums()
    shop.load(6, "03:00")
    for number in range(7, 12):
        shop.run(
            "delete from payments where country is null and paid_at < %s", at(number - 3, "02:00")
        )
        shop.load(number, "03:00")
    assert shop.totals() == real
    assert {*shop.disputed()} >= {2, 3, 4, 5, 6, 7}
    assert "set retention_days" in shop.project.alerts()[0]["remedy"]

    shop.metric["retention_days"] = 3
    shop.load(11, "03:00")
    assert (shop.totals(), shop.project.alerts()) == (real, [])

    shop.metric["retention_days"] = 90
    shop.trade_at_random(11, 12, daily=100)
    shop.load(13, "03:00")
    shop.run("delete from payments where country is null and paid_at < %s", at(11, "00:00"))
    shop.load(13, "04:00")
    assert [shop.totals()[number] for number in (9, 10)] == [shop.sums()[9], shop.sums()[10]]


@pytest.mark.parametrize("query", [DATED, DAILY_SUMS])
def test_a_second_restore_leaves_the_open_day_partial_though_new_sales_hide_its_loss(shop, query):
    shop.metric["query"] = query
    shop.trade(1, 8)
    shop.load(8)
    shop.delete(at(7, "00:00"), at(8, "13:00"))
    shop.pay(at(9, "06:00"), "1")
    shop.load(9, "07:00")
    shop.delete(at(8, "00:00"), at(9, "07:00"))
    shop.trade(9, 10)
    shop.load(10)
    assert shop.states()[9] == "partial"


def test_a_restore_erases_no_sums_that_are_dated_by_their_last_sale(shop):
    query = "select max(paid_at) as occurred_at, sum(amount) as value from payments"
    shop.metric["query"] = f"{query} group by date(paid_at)"
    shop.trade(1, 4)
    shop.load(4)
    shop.delete(at(3, "08:00"), at(5))
    shop.load(4)
    assert (shop.totals(), shop.disputed()) == (each(7, 1, 4), [3, 4])


def test_an_average_that_starts_the_day_high_is_no_restore(shop, project):
    shop.metric["query"] = DAILY_SUMS.replace("sum(", "avg(")
    shop.trade(1, 5)
    shop.pay(at(5, "01:00"), "5")
    shop.run("create table aside as select * from payments where paid_at > %s", at(5, "03:00"))
    shop.delete(at(5, "03:00"), at(6))
    shop.load(5, "03:00")
    shop.run("insert into payments table aside")
    shop.load(6, "03:00")
    assert (shop.totals()[5], project.alerts()) == (3, [])


def sell_rarely(shop, query, days):
    shop.metric.update(query=query, retention_days=36500)
    for number in days:
        shop.pay(at(number))
    shop.load(28, "03:00")


@pytest.mark.parametrize("query", [SALES, DATED, DAILY_SUMS])
def test_refunds_of_a_quiet_shops_last_sales_are_no_restore(shop, project, query):
    sell_rarely(shop, query, (1, 9, 15, 24, 26))
    shop.delete(at(24), at(27))
    shop.load(29, "03:00")
    shop.pay(at(31))
    shop.load(32, "03:00")
    assert (shop.totals(), project.alerts()) == ({1: 10, 9: 10, 15: 10, 31: 10}, [])
    assert shop.states() == each("complete", 1, 31) | {32: "open"}


@pytest.mark.parametrize("query", [SALES, DAILY_SUMS])
@pytest.mark.parametrize("has_resumed", [False, True])
@pytest.mark.parametrize("last_sale", [26, 28])
def test_taking_what_passed_for_a_restore_leaves_no_day_doubted(
    shop, project, query, has_resumed, last_sale
):
    shop.pay(at(last_sale, "01:00"))
    sell_rarely(shop, query, (1, 9, 20, 22, 24))
    shop.delete(at(20), at(29))
    shop.load(29, "03:00")
    if has_resumed:
        shop.pay(at(31))
        shop.load(32, "03:00")
        assert [shop.states()[number] for number in (30, 31)] == ["missing", "partial"]
    assert shop.disputed() == [20, 22, 24, last_sale]

    shop.take_the_sources_figures()
    assert ({*shop.states().values()}, project.alerts()) == ({"complete", "open"}, [])
    shop.pay(at(33, "01:00"))
    shop.load(33, "03:00")
    assert shop.totals() == {1: 10, 9: 10, 33: 10} | ({31: 10} if has_resumed else {})
    assert (shop.states(), project.alerts()) == (each("complete", 1, 32) | {33: "open"}, [])


@pytest.mark.parametrize("query", [SALES, DAILY_SUMS])
def test_a_restore_that_is_made_good_leaves_no_day_doubted(shop, project, query):
    shop.metric.update(query=query, retention_days=36500)
    shop.trade(1, 6)
    shop.load(6)
    shop.delete(at(5, "00:00"), at(7))
    shop.trade(8, 9)
    shop.load(9)
    assert shop.states()[7] == "missing"
    shop.trade(5, 7)
    shop.load(9)
    assert (shop.totals(), project.alerts()) == (each(7, 1, 9), [])
    assert shop.states() == each("complete", 1, 8) | {9: "open"}


@pytest.mark.parametrize("remedy", ["reload", "retention_days"])
def test_either_remedy_completes_a_day_that_was_kept_while_open(shop, project, remedy):
    shop.trade(1, 14)
    shop.load(4, "19:00")
    shop.refund(at(4))
    shop.load(14)
    assert (shop.states()[4], shop.disputed()) == ("partial", [4])
    if remedy == "reload":
        shop.take_the_sources_figures()
    else:
        shop.metric["retention_days"] = 36500
    shop.load(14)
    assert (shop.totals()[4], shop.states()[4], project.alerts()) == (5, "complete", [])


@pytest.mark.parametrize("retention", [{}, {"retention_days": 36500}])
def test_after_a_restore_the_remedy_is_to_accept_and_no_setting(shop, project, retention):
    shop.metric.update(retention)
    shop.trade(1, 9)
    shop.load(9)
    shop.delete(at(8, "00:00"), at(10))
    shop.load(9)
    assert [alert["remedy"] for alert in project.alerts()] == [
        "If the stored figures are right, as after a restore or a purge, accept this alert. "
        "If the source's are, as after a refund, take them with "
        "`etl reload --metric sales --from 2025-03-08 --to 2025-03-09`."
    ]


def test_no_remedy_discards_the_figures_of_a_restore_that_was_accepted(shop, project):
    shop.trade(1, 6)
    shop.load(6)
    shop.delete(at(5, "00:00"), at(7))
    shop.trade(7, 20)
    shop.load(20)
    assert project.etl("alerts", "accept", *(each["id"] for each in project.alerts())).code == 0
    for number in (3, 9):
        shop.refund(at(number))
    shop.load(20)
    shop.take_the_sources_figures()
    shop.load(20)
    assert (shop.totals(), project.alerts()) == (each(7, 1, 20) | {3: 5, 9: 5}, [])
    assert [shop.states()[number] for number in (6, 7)] == ["partial"] * 2


def test_a_quiet_metric_has_zeros_up_to_yesterday_whatever_the_purge_has_left(shop, project):
    for number in range(1, 16):
        if number in (1, 2, 14):
            shop.pay(at(number))
        shop.purge(at(number - 9))
        shop.load(number, "02:00" if number > 2 else "23:00")
    assert shop.states() == {1: "partial", **each("complete", 2, 14), 15: "open"}
    events = [row["events"] for row in project.report("metric", "sales", "--from", day(2))]
    assert (events[:13], project.alerts()) == ([1, *[0] * 11, 1], [])


def test_a_daily_sum_that_is_written_late_is_no_zero_meanwhile(shop):
    shop.metric["query"] = DAILY_SUMS
    shop.trade(1, 3)
    shop.load(5, "02:00")
    assert shop.states() == {1: "partial", 2: "complete", 3: "complete", 4: "open"}


def test_a_daily_metric_that_falls_silent_raises_an_alert_but_not_for_a_holiday(shop, project):
    shop.trade(1, 14)
    shop.load(14)
    shop.load(17)
    assert project.alerts() == []
    shop.load(24)
    assert [alert["kind"] for alert in project.alerts()] == ["no_rows"]
    shop.trade(25, 25)
    shop.load(25)
    assert project.alerts() == []


@pytest.mark.parametrize(("wrong", "retention"), [(2, {}), (30, {}), (30, {"retention_days": 10})])
def test_a_clock_that_is_wrong_for_one_load_leaves_no_trace(shop, project, wrong, retention):
    shop.metric.update(retention)
    shop.trade(1, 9)
    shop.load(9, "13:00")
    before = shop.states()
    shop.load(wrong)
    shop.load(9)
    assert (shop.stored(), shop.states(), project.alerts()) == (shop.counted(), before, [])
    shop.load(10)
    assert shop.states()[9] == "complete"


@pytest.mark.parametrize("query", [SALES, DAILY_SUMS])
def test_a_day_that_a_wrong_clock_put_past_retention_is_complete_days_later(shop, project, query):
    shop.metric.update(query=query, retention_days=20)
    shop.trade(1, 8)
    shop.pay(at(9, "01:00"), "0")
    shop.load(9, "03:00")
    shop.trade(9, 10)
    shop.load(60)
    shop.trade(11, 12)
    shop.load(12)
    assert (shop.totals(), project.alerts()) == (each(7, 1, 12), [])
    assert shop.states() == each("complete", 1, 11) | {12: "open"}


def test_rare_events_leave_complete_days_without_any_between_them(shop):
    for number in (1, 5, 20, 40, 60):
        shop.pay(at(number))
    shop.load(60)
    assert shop.states() == {1: "partial", **each("complete", 2, 59), 60: "open"}


def test_a_changed_query_recomputes_what_the_source_holds_and_marks_the_rest(shop):
    shop.trade(1, 6)
    shop.load(6)
    shop.purge(at(2, "09:00"))
    shop.metric["query"] = f"-- Sales\n{SALES.upper().replace(', ', ' ,/* a /* b */ */ ')} ;\n"
    assert (shop.load(6).warnings, shop.earlier()) == ([], [])

    shop.metric["query"] = f"{SALES} where amount > 3"
    assert "2 days from 2025-03-01 to 2025-03-02" in shop.load(6).warnings[0]
    assert (shop.totals(), shop.earlier()) == (each(7, 1, 2) | each(4, 3, 6), [1, 2])
    shown = shop.project.etl("report", "metric", "sales")
    assert "From an earlier definition of the metric: 2 days" in shown.err
    assert shop.load(6).warnings == []

    shop.metric["query"] = SALES
    shop.load(6)
    assert (shop.totals(), shop.earlier()) == (each(7, 1, 6), [])
