"""A log that stops naming users is in doubt, unless they have gone home."""

from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest

from etl.config.online import OnlineSettings
from etl.subjects.online import watch
from etl.subjects.online.matchers import matcher_for

REQUEST = 'Started GET "/" for 192.0.2.3\n{}Completed 200 OK in 5ms\n'
UNNAMED = REQUEST.format("")


def requests(users):
    return "".join(REQUEST.format(f"x-turnstile|ios|192.0.2.3|{n}\n") for n in range(users))


@pytest.fixture
def doubts(monkeypatch):
    """Write a text to b.log every 15 seconds, beside a sound a.log, and list the doubts."""
    clock, ticks = SimpleNamespace(), count(15, 15)
    monkeypatch.setattr(watch, "time", clock)
    follower = SimpleNamespace(has_files=True, is_missing_some=False)
    logs = watch._Logs(follower, matcher_for(OnlineSettings(), print), print)

    def write(text):
        def blocks():
            for name, each in (("b.log", text), ("a.log", requests(12))):
                follower.path = Path(name)
                yield each.encode()

        now = next(ticks)
        clock.monotonic, follower.blocks = lambda: now, blocks
        logs.read()
        return logs.buffer.lost_at == now

    return lambda text, times=1: [write(text) for _ in range(times)]


def test_a_log_whose_tokens_stop_is_in_doubt_until_it_names_a_user(doubts, capsys):
    assert not any(doubts(requests(30), 5))
    assert all(doubts(UNNAMED * 30, 20))
    assert "b.log" in capsys.readouterr().out
    assert all(doubts(UNNAMED, 100))
    assert not any(doubts(requests(1)))


def test_a_far_quieter_night_is_a_true_zero(doubts):
    assert not any(doubts(requests(30), 5) + doubts(UNNAMED * 3, 200))


def test_a_night_as_busy_as_the_day_is_a_true_zero_if_users_left_a_few_at_a_time(doubts):
    for users in (30, 10, 4):
        assert not any(doubts(UNNAMED * 100 + requests(users), 5))
    assert not any(doubts(UNNAMED * 100, 200))


def test_a_usual_gap_between_users_is_no_doubt(doubts):
    doubts(requests(1))
    for _ in range(10):
        assert not any(doubts(UNNAMED * 50, 3) + doubts(requests(5)))
