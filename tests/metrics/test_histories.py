"""Random histories of a shop, with loads in between, against a count kept in Python.

Each history loads the same payments as timed rows, as dated rows and as daily sums. The same few
run every time. `make test-long` tries many new ones.
"""

import os
from collections import Counter
from datetime import date, datetime, timedelta
from itertools import count
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.harness import Project, at
from tests.metrics.shop import DAILY_SUMS, DATED, SALES, Shop

LONG = int(os.environ.get("ETL_TEST_HISTORIES", 0))
DAY = timedelta(days=1)
GUESTS_KEPT, ALL_KEPT = 10, 16
QUERIES = {"sales": SALES, "dated": DATED, "sums": DAILY_SUMS}
# What a day takes in. Refunds explain about a third of such steady sums.
USUAL = 72
AGES = st.sampled_from([0, 1, 3, 6, 8, 9, 12])
INSERT = """insert into payments (id, paid_at, amount)
    select * from unnest(%s::integer[], %s::timestamptz[], %s::numeric[])"""
DAYS = """select day, state, (
        select coalesce(sum(total), 0) from report.daily_metrics as daily
        where (daily.metric, daily.day) = (days.metric, days.day)
    ), exists (select from report.alerts where source = metric and alerts.days @> day)
    from report.metric_days as days where metric = %s"""


class Payment(NamedTuple):
    time: datetime
    amount: int
    is_guest: bool


def by_day(payments):
    totals = Counter()
    for each in payments:
        totals[each.time.date()] += each.amount
    return totals


class Marketplace(RuleBasedStateMachine):
    def __init__(self, server, folder):
        super().__init__()
        self.project = Project(server, folder)
        self.shop, self.ids = Shop(self.project), count(1)
        # What the source holds, and what it would hold had it only ever been corrected.
        self.held, self.real = {}, {}
        self.stored = {name: {} for name in QUERIES}
        # The days corrected since the last load, and those whose truth no load could know.
        self.corrected, self.unknowable, self.late = set(), set(), set()
        self.is_ordinary, self.restored_on = True, date.min

    def teardown(self):
        self.project.__exit__()

    @initialize(retention=st.sampled_from([None, GUESTS_KEPT]), days=st.sampled_from([2, 9, 15]))
    def begin(self, retention, days):
        self.clock, self.retention = at(1, "01:00"), retention
        own = {"retention_days": retention} if retention else {}
        self.project.settings["metrics"] = {
            name: {"source": "app", "query": query, **own} for name, query in QUERIES.items()
        }
        self.traffic(24 * days + 12, then_load=True)

    @rule(hours=st.sampled_from([8, 24, 48, 120, 216]), then_load=st.booleans())
    def traffic(self, hours, then_load):
        times = [self.clock + timedelta(hours=hour) for hour in range(4, hours + 1, 4)]
        self._add([Payment(time, 1 + time.hour, time.hour % 8 == 1) for time in times])
        self.clock += timedelta(hours=hours)
        if then_load:
            self.load()

    @rule(days=st.sampled_from([1, 2]))
    def holiday(self, days):
        self.clock += days * DAY
        self.traffic(24, then_load=False)

    @rule(age=AGES, change=st.sampled_from(["refund", "edit", "late"]), which=st.integers(0, 5))
    def correct(self, age, change, which):
        day = self.clock.date() - age * DAY
        own = [key for key, each in self.held.items() if each.time.date() == day]
        # A day is left a row, and gains too few to hide a purge of its guests.
        if len(own) < 2 or day in self.late:
            return
        key = own[which % len(own)]
        payment = self.held[key]
        if change == "late":
            self.late.add(day)
            self._add([Payment(payment.time - timedelta(minutes=30), 100, False)])
        elif change == "edit":
            self.held[key] = self.real[key] = payment._replace(amount=which)
            self.shop.run("update payments set amount = %s where id = %s", which, key)
        else:
            self._delete(lambda each: each is payment)
            del self.real[key]
        self.corrected.add(day)

    @rule()
    def purge(self):
        self._delete(lambda each: each.time < self.clock - ALL_KEPT * DAY)

    @rule()
    def purge_guests(self):
        gone = self._delete(lambda each: each.is_guest and each.time < self._guests_edge)
        if gone and not self.retention:
            self.is_ordinary = False
            # Only the setting tells of rows that went before any load saw them.
            self.unknowable |= {each.time.date() for each in gone if each.time > self.loaded_at}

    @precondition(lambda self: len(by_day(self.held.values())) > 2)
    @rule(hours=st.sampled_from([26, 40, 90, 9000]), resumes=st.sampled_from([0, 8, 24]))
    def restore(self, hours, resumes):
        """Go back to a backup, and trade for `resumes` hours before the next load."""
        if self.clock > self.loaded_at or self.corrected:
            self.load()
        backup = self.clock - timedelta(hours=hours)
        # After a holiday or another restore, it may take too little to be told from refunds.
        days = [each.time.date() for each in self.held.values() if each.time > backup]
        if sum(day > self.restored_on for day in days) <= 3:
            return
        self.restored_on = self.clock.date()
        gone = self._delete(lambda each: each.time > backup)
        self.is_ordinary = False
        # New sales can hide what today's sum has lost, so the earlier days must show the restore.
        earlier = sum(each.amount for each in gone if each.time.date() < self.clock.date())
        if resumes and earlier > USUAL / 2:
            self.traffic(resumes, then_load=False)
        self.load()

    @rule()
    def load(self):
        self.project.load(self.clock)
        oldest = min(by_day(self.held.values()), default=self.clock.date())
        expired = self._guests_edge.date() if self.retention else date.min
        self.unknowable |= {day for day in self.corrected if day <= max(oldest, expired)}
        follows_from = max(oldest + DAY, expired + DAY, self.clock.date() - 7 * DAY)
        if any(day < follows_from for day in self.corrected):
            self.is_ordinary = False
        if self.stored["sales"] and self.clock - self.loaded_at >= (GUESTS_KEPT - 1) * DAY:
            self.is_ordinary = False
        stored, real = self.stored["sums"], by_day(self.real.values())
        newest = sorted(day for day in stored if stored[day])[-2:]
        if sum(max(stored[day] - real[day], 0) for day in newest) > USUAL / 4:
            self.is_ordinary = False
        for metric in self.stored:
            self._verify(metric)
        if self.is_ordinary:
            assert self.project.alerts() == []
        self.corrected, self.loaded_at = set(), self.clock

    def _verify(self, metric):
        real, before = by_day(self.real.values()), self.stored[metric]
        days = self.project.warehouse.run(DAYS, metric)
        self.stored[metric] = after = {day: total for day, _, total, _ in days}
        for day, state, total, has_alert in days:
            if state == "complete" and not has_alert and day not in self.unknowable:
                assert total == real[day], f"{metric} is wrong on {day}, with no mark"
        replaced = self.project.warehouse.run(
            "select day, stored_total from report.metric_revisions "
            "where metric = %s and action = 'replaced'",
            metric,
        )
        for day, total in before.items():
            assert after[day] >= min(total, real[day]), f"{metric} lost {day} to a purge"
            assert not total or after[day] == total or (day, total) in replaced

    @property
    def _guests_edge(self):
        return self.clock - GUESTS_KEPT * DAY

    def _add(self, payments):
        new = {next(self.ids): each for each in payments}
        self.held, self.real = self.held | new, self.real | new
        times, amounts, _ = map(list, zip(*payments, strict=True))
        self.shop.run(INSERT, list(new), times, amounts)

    def _delete(self, is_doomed):
        keys = [key for key, each in self.held.items() if is_doomed(each)]
        self.shop.run("delete from payments where id = any(%s)", keys)
        return [self.held.pop(key) for key in keys]


@pytest.mark.slow
def test_no_history_lowers_a_day_or_leaves_a_wrong_one_unmarked(server, tmp_path):
    run_state_machine_as_test(
        lambda: Marketplace(server, tmp_path),
        settings=settings(
            max_examples=LONG or 10,
            stateful_step_count=20,
            derandomize=not LONG,
            # Shrinking a history of loads takes many minutes.
            phases=[Phase.generate],
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
