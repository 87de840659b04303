"""Random weeks of a site with steady traffic, in which a purge or a moving time has a pattern."""

from datetime import timedelta

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from etl.errors import EtlError
from tests.faults.helpers import run_histories
from tests.harness import CHROME, FIREFOX, IE8, Project, at
from tests.usage.test_census_plan import KEY
from tests.usage.test_deletions import PURGE_GUESTS, totals, traffic

GUESTS_KEPT, ROWS_KEPT = 3, 12
# After so many loads with no erasure between them, a selective purge has shown itself on the days
# of the first load too.
TELLING_LOADS = 5


class Site(RuleBasedStateMachine):
    """It is always late in the evening of `today`, and that day has been loaded."""

    def __init__(self, server, folder, purge):
        super().__init__()
        self.project, self.purge = Project(server, folder), purge
        self.project.source["user_column"] = False
        self.app, self.today, self.loads = self.project.app, 0, 0
        # The days on which late rows have met an erasure.
        self.muddled = set()

    def teardown(self):
        self.project.__exit__()

    @initialize(days=st.sampled_from([1, 4, 9]), has_key=st.booleans())
    def begin(self, days, has_key):
        if has_key:
            self.app.run(KEY)
        self.first_load = days
        self.days_pass(days)

    @rule(days=st.sampled_from([1, 1, 2, 7]))
    def days_pass(self, days):
        traffic(self.app, self.today + 1, self.today + days, guests=24)
        self.today += days
        if self.purge == "guests":
            self.app.run(PURGE_GUESTS, at(self.today - GUESTS_KEPT, "23:45"))
        elif self.purge == "oldest":
            self.app.purge(before=at(self.today - ROWS_KEPT, "09:00"))
        self._load()
        self.loads += 1

    @rule(user=st.integers(0, 9), ago=st.integers(0, 2), agent=st.sampled_from([CHROME, IE8]))
    def user_is_erased_and_then_rows_come_late(self, user, ago, agent):
        self._erase(user)
        self._load()
        self.app.log(at(max(self.today - ago, 1), "10:10"), agent, 3, user=99)
        self._load()

    @precondition(lambda self: self.today > 3)
    @rule(user=st.integers(0, 9), ago=st.integers(0, 2), late=st.sampled_from([1, 3]))
    def late_rows_take_the_place_of_an_erased_users(self, user, ago, late):
        self._erase(user)
        for hour in (user, user + 12):
            time = at(self.today - ago, f"{hour:02}:10")
            self.app.log(time, (CHROME, FIREFOX)[user % 2], late, user=99)
        self.muddled.add(self.today - ago)
        self._load()

    @rule(ahead=st.sampled_from([1, 20]))
    def clock_is_ahead_for_one_load(self, ahead):
        self.app.log(at(self.today + ahead, "10:10"), FIREFOX, user=99)
        self.project.load(at(self.today + ahead, "10:20"))
        self._load()

    @precondition(lambda self: self.today > 2)
    @rule()
    def clock_is_behind_for_one_load(self):
        self.project.load(at(self.today - 2))
        self._load()

    @rule(rows=st.sampled_from([1, 3, 30]), days=st.sampled_from([1, 3]))
    def times_move_forward_and_are_put_back(self, rows, days):
        move = "update viewlog set viewtime = viewtime + %s, data_type = %s where "
        some = """view_id in (select view_id from viewlog where viewtime between %s and %s
            order by view_id %% 7, view_id limit %s)"""
        times = at(self.today - days + 1, "00:00"), at(self.today, "23:50")
        self.app.run(move + some, timedelta(days=days), "moved", *times, rows)
        with pytest.raises(EtlError, match="move forward"):
            self.project.load(at(self.today + days, "23:50"))
        self.app.run(move + "data_type = 'moved'", timedelta(days=-days), None)
        assert self.project.etl("source", "confirm", "app").code == 0
        self._load()

    def _erase(self, user):
        self.app.run("delete from viewlog where user_id = %s", user)
        self.loads = 0

    def _load(self):
        self.project.load(at(self.today, "23:50"))
        stored, logged, states = self.project.counts(), self.app.counts(), self.project.states()
        assert stored <= logged, "a row counted twice"
        short = set(totals(logged - stored))
        complete = {number for number in states if states[number] == "complete"}
        assert all(number < self.today for number in complete), "the future is called complete"
        kinds = {alert["kind"] for alert in self.project.alerts()}
        if self.purge != "guests":
            assert (short - self.muddled, short & complete, kinds) == (set(), set(), set())
            assert complete - self.muddled == set(range(2, self.today)) - self.muddled
            return
        unknowable = range(self.first_load + 1) if self.loads < TELLING_LOADS else ()
        assert short & complete <= {*unknowable}
        if short - {1, *unknowable, *self.muddled}:
            assert "selective_purge" in kinds


@pytest.mark.parametrize("purge", [None, "oldest", "guests"])
@pytest.mark.slow
def test_no_weeks_of_a_site_lose_or_double_a_view_in_silence(server, tmp_path, purge):
    run_histories(lambda: Site(server, tmp_path, purge), examples=4, steps=10)
