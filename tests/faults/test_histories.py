"""Random histories of an application, with loads in between, checked against `model.History`."""

from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
)

from etl.errors import EtlError
from etl.feeds.table import census_plan
from tests.faults.helpers import run_histories
from tests.faults.model import ZONE, History, Row, local_day
from tests.harness import CHROME, FIREFOX, Project
from tests.usage.test_census_plan import KEY, spy_on_skipped_days

# A few days before each of the zone's changes of the clock.
STARTS = [datetime(2025, 3, 25, 22, 30, tzinfo=UTC), datetime(2025, 10, 21, 21, 30, tzinfo=UTC)]
AGENTS = st.sampled_from([CHROME, FIREFOX, ""])
MINUTES = st.sampled_from([0, 1, 30, 60, 90, 300, 720, 1380, 1440, 1500, 3000, 6000])
INSERT = """insert into viewlog (view_id, client_id, viewtime, useragent)
    select * from unnest(%s::integer[], %s::integer[], %s::timestamptz[], %s::text[])"""


def minutes(number):
    return timedelta(minutes=number)


class Application(RuleBasedStateMachine):
    def __init__(self, server, folder):
        super().__init__()
        self.project = Project(server, folder)
        self.project.source["user_column"] = False
        self.project.settings["timezone"] = ZONE.key
        self.app, self.ids = self.project.app, count(1)
        self.slow = self.app.connect(autocommit=False)
        self.uncommitted, self.stored, self.history = [], Counter(), None
        # The first day that must become complete, for as long as the source loses nothing.
        self.trusted_from = None
        # For each load, the days that it did not read.
        self.skipped = [()]

    def teardown(self):
        self.slow.close()
        self.project.__exit__()

    @initialize(
        start=st.sampled_from(STARTS),
        retention=st.sampled_from([None, 2, 4]),
        segments=st.booleans(),
    )
    def begin(self, start, retention, segments):
        if segments:
            self.set_segments()
        self.clock, self.history = start, History(retention)
        if retention:
            self.project.source["retention_days"] = retention

    @rule(hours=st.sampled_from([8, 24, 48, 72, 144]), agent=AGENTS, then_load=st.booleans())
    def traffic(self, hours, agent, then_load):
        times = [self.clock + timedelta(hours=hour) for hour in range(4, hours + 1, 4)]
        self.clock = times[-1]
        self._log([(time, CHROME if number % 2 else agent) for number, time in enumerate(times)])
        if then_load:
            self.load()

    @rule(ago=MINUTES, agents=st.lists(AGENTS, min_size=1, max_size=3), ahead=st.booleans())
    def misdated_rows(self, ago, agents, ahead):
        self._log([(self.clock + minutes(ago if ahead else -ago), agent) for agent in agents])

    @rule(agent=AGENTS)
    def slow_transaction(self, agent):
        """Insert a row, or commit the one inserted before."""
        if self.uncommitted:
            self.slow.commit()
            self.history.commit(self.uncommitted)
            self.uncommitted = []
        else:
            self.uncommitted = self._insert(self.slow.execute, [(self.clock, agent)])

    @rule(step=st.one_of(MINUTES, st.sampled_from([-1, -90, -1500, 13_000])))
    def clock_steps(self, step):
        self.clock += minutes(step)
        if step < 0:
            self.history.step_back()

    @rule(slack=MINUTES, spared=st.sampled_from([0, 0, 2, 3]))
    def purge(self, slack, spared):
        """Delete old rows: all of them, or in unordered batches that have yet to reach some."""
        # As `now() - interval '2 days'` does, this goes by the local clock.
        kept = timedelta(days=self.history.retention_days or 0)
        cutoff = (self.clock.astimezone(ZONE) - kept).astimezone(UTC) - minutes(slack)
        old = [row for row in self.history.held if row.time < cutoff]
        if spared:
            # At any real volume, such a purge misses no counted day altogether.
            first = {row.day: row for row in old if row.seen_as is not None}.values()
            old = [row for row in old if row in first or row.id % spared]
        self._delete(old)
        self.history.purge(old, cutoff, is_ordered=not spared)

    @rule(age=MINUTES)
    def anonymise(self, age):
        rows = [row for row in self.history.held if row.time < self.clock - minutes(age)]
        ids = [row.id for row in rows]
        self.app.run("update viewlog set useragent = null where view_id = any(%s)", ids)
        self.history.anonymise(rows)

    @rule(user=st.integers(0, 4), then_load=st.booleans())
    def erase(self, user, then_load):
        rows = [row for row in self.history.held if row.id % 5 == user]
        self._delete(rows)
        self.history.erase(rows)
        if then_load and self.history.rows:
            self.load()

    @rule(age=MINUTES)
    def restore(self, age):
        self.slow.rollback()
        self.uncommitted = []
        rows = [row for row in self.history.held if row.time > self.clock - minutes(age)]
        self._delete(rows)
        self.history.restore(rows, self.clock)

    @precondition(lambda self: "segment_column" not in self.project.source)
    @rule()
    def set_segments(self):
        self.project.source["segment_column"] = "client_id"

    @rule(old=st.integers(1, 3), new=st.integers(1, 5), then_load=st.booleans())
    def rename_or_merge(self, old, new, then_load):
        self.app.run("update viewlog set client_id = %s where client_id = %s", new, old)
        self.history.rename(self.history.held, {old: new})
        if then_load and self.history.rows:
            self.load()

    @precondition(lambda self: self.history.rows)
    @rule()
    def load(self):
        try:
            self.project.load(now=self.clock)
        except EtlError as refusal:
            # Rows that were deleted and as many new ones cannot be told from rows that moved.
            assert "move forward" in str(refusal)
            assert self.project.etl("source", "confirm", "app").code == 0
            self.project.load(now=self.clock)
        self.history.load(self.clock, self.skipped[-1])
        before, self.stored = self.stored, self.project.counts()
        self._check_counts(before)
        self._check_states()
        self._check_segments()

    def _check_counts(self, before):
        history, stored = self.history, self.stored
        assert stored >= before, "a count fell"
        assert stored <= history.ceiling, "an agent has more views than were logged"
        assert _by_day(stored) <= Counter(row.day for row in history.seen), "a row counted twice"
        clear = {key: views for key, views in stored.items() if key[0] not in history.muddled}
        assert clear == history.exact_counts()

    def _check_states(self):
        history, totals = self.history, _by_day(self.stored)
        states = dict(self.project.warehouse.run("select day, state from report.days"))
        open_days = [day for day in states if states[day] == "open"]
        complete = {day for day in states if states[day] == "complete"}
        newest = [local_day(history.last_seen_time)] if history.seen else []
        assert sorted(open_days)[-1:] == newest
        # A clock that has stepped back reopens the day that it is in, or the last before with rows.
        assert len(open_days) <= 1 or history.has_stepped_back
        assert not complete & history.days_that_must_not_be_complete()
        assert not any(totals[day] for day in states if states[day] == "missing")
        if self.trusted_from and not any(row.is_deleted or row.is_damaged for row in history.rows):
            assert {day for day in states if day >= self.trusted_from} <= {*complete, *open_days}
        if not self.trusted_from and len(totals) > 1:
            self.trusted_from = max(totals) + timedelta(days=1)

    def _check_segments(self):
        query = "select day, nullif(segment, 'not recorded')::integer, views"
        stored = Counter()
        for day, segment, views in self.project.warehouse.run(
            f"{query} from report.daily_segment_usage"
        ):
            stored[day, segment] += views
        assert _by_day(stored) == _by_day(self.stored), "segments changed a total"
        for key, views in stored.items():
            assert key[1] is None or views <= len(self.history.customers[key]), "a view doubled"
        if "segment_column" in self.project.source:
            # A clock that has stepped back hides the days ahead of it.
            exact = self.history.segments_of_untouched_days()
            days = {day for day, _ in exact if day <= local_day(self.clock)} - {*self.skipped[-1]}
            assert {key: stored[key] for key in stored if key[0] in days} == {
                key: exact[key] for key in exact if key[0] in days
            }

    def _log(self, views):
        self.history.commit(self._insert(lambda text, values: self.app.run(text, *values), views))

    def _insert(self, execute, views):
        rows = [Row(next(self.ids), time, agent) for time, agent in views]
        for row in rows:
            row.customer = row.id % 4 or None
        ids = [row.id for row in rows], [row.customer for row in rows]
        execute(INSERT, [*ids, *map(list, zip(*views, strict=True))])
        return rows

    def _delete(self, rows):
        self.app.run("delete from viewlog where view_id = any(%s)", [row.id for row in rows])


class OldApplication(Application):
    """It begins with weeks of history, of which loads skip most."""

    def __init__(self, server, folder, skipped):
        super().__init__(server, folder)
        self.skipped = skipped

    @initialize(
        start=st.sampled_from(STARTS),
        retention=st.sampled_from([None, 25]),
        segments=st.booleans(),
        has_key=st.booleans(),
    )
    def begin(self, start, retention, segments, has_key):
        if has_key:
            self.app.run(KEY)
        super().begin(start - timedelta(days=30), retention, segments)
        self.traffic(30 * 24, FIREFOX, then_load=True)

    @rule(days=st.integers(3, 29), agent=AGENTS)
    def back_dated_row(self, days, agent):
        self._log([(self.clock - timedelta(days=days), agent)])
        self.traffic(24, agent, then_load=True)

    @rule(age=st.integers(10, 30))
    def purge_some_days(self, age):
        age = max(age, self.history.retention_days or 0)
        cutoff = self.clock - timedelta(days=age, hours=1)
        old = [row for row in self.history.held if row.time < cutoff]
        self._delete(old)
        self.history.purge(old, cutoff, is_ordered=True)
        self.load()


def _by_day(counts):
    return Counter(day for day, _ in counts.elements())


@pytest.mark.slow
def test_no_history_breaks_a_promise(server, tmp_path):
    run_histories(lambda: Application(server, tmp_path), examples=12, steps=25)


@pytest.mark.slow
def test_no_history_breaks_a_promise_when_loads_skip_days(server, tmp_path, monkeypatch):
    skipped = spy_on_skipped_days(monkeypatch)
    for name, days in (("RECENT", 2), ("BEFORE_PURGE", 1)):
        monkeypatch.setattr(census_plan, name, timedelta(days=days))
    monkeypatch.setattr(census_plan, "CYCLE_DAYS", 12)

    run_histories(lambda: OldApplication(server, tmp_path, skipped), examples=5, steps=15)

    assert sum(map(bool, skipped)) > 5
