"""Random years of a site whose loads skip old days, with rows back-dated into all of them."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from tests.faults.helpers import run_histories
from tests.harness import IE8, Project, at
from tests.usage.test_census_plan import KEY, evening, log_days, spy_on_skipped_days

FIRST_LOAD = 430
GAPS = st.sampled_from([1, 7, 7, 14, 80])


class Site(RuleBasedStateMachine):
    """It is always the evening of `today`, after that day's purge and load."""

    def __init__(self, server, folder, has_key):
        super().__init__()
        self.project = Project(server, folder)
        self.project.source["user_column"] = False
        self.app, self.today, self.oldest = self.project.app, FIRST_LOAD, 1
        if has_key:
            self.app.run(KEY)

    def teardown(self):
        self.project.__exit__()

    @initialize(kept=st.sampled_from([None, 430]), is_stated=st.booleans())
    def begin(self, kept, is_stated):
        self.kept = kept
        if kept and is_stated:
            self.project.source["retention_days"] = kept
        log_days(self.app, 1, self.today)
        self.project.load(evening(self.today))
        self.purge_takes_a_back_dated_row_without_warning(7, 30)

    @rule(gap=GAPS, ages=st.lists(st.sampled_from([3, 90, 91, 119, 200, 340]), max_size=3))
    def days_pass(self, gap, ages):
        before, self.today = self.today, self.today + gap
        log_days(self.app, before + 1, self.today)
        if self.kept:
            self._purge(self.today - self.kept)
        for number in {self.today - age for age in ages if self.today - age > self.oldest}:
            self.app.log(at(number, "12:10"), IE8)
        self._load()

    @rule(gap=GAPS, days=st.sampled_from([30, 100]))
    def purge_takes_a_back_dated_row_without_warning(self, gap, days):
        cut = min(self.oldest + gap + days, self.today - 100)
        self.days_pass(gap, [self.today + gap - cut + 1])
        self._purge(cut)
        self._load()

    @rule(user=st.sampled_from([4, 8]))
    def user_is_erased(self, user):
        self.app.run("delete from viewlog where user_id = %s and view_id %% 5 = 0", user)
        self._load()

    @rule()
    def counters_are_reset_after_a_back_dated_row(self):
        self.app.log(at(max(self.today - 150, self.oldest + 1), "12:20"), IE8)
        self.app.run("select pg_stat_force_next_flush()")
        self.app.run("select pg_stat_reset()")
        self._load()

    def _purge(self, oldest):
        self.oldest = max(self.oldest, oldest)
        self.app.purge(before=at(self.oldest, "00:00"))

    def _load(self):
        self.project.load(evening(self.today))
        assert self.project.counts() == self.app.counts()
        states = self.project.states()
        assert {states[number] for number in range(3, self.today)} == {"complete"}
        assert self.project.alerts() == []


@pytest.mark.parametrize("has_key", [False, True])
def test_no_years_of_a_site_lose_a_back_dated_row(server, tmp_path, monkeypatch, has_key):
    skipped = spy_on_skipped_days(monkeypatch)

    run_histories(lambda: Site(server, tmp_path, has_key), examples=3, steps=5)

    assert any(skipped)
