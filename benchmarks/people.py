"""What counting people adds to a load, and what it asks of the source's memory."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, time, timedelta
from pathlib import Path

import psycopg
from psycopg.sql import Identifier

from benchmarks import traffic
from benchmarks.lab import Lab, require, show, statements, timed
from benchmarks.loads import DAYS, FIRST_DAY, TODAY

USERS = 20_000
SOURCE = "members"
LAST_WEEK = f"last_day = {TODAY - timedelta(days=8)}"
COUNTS = "select count(*) from report.loads where command = 'people'"
LAST_COUNT = (
    "select extract(epoch from finished_at - started_at)::float8 from report.loads "
    "where command = 'people' order by id desc limit 1"
)


def run(lab: Lab) -> None:
    # USERS is for 10,000,000 views, so scale it to the views asked for.
    users, visitors = max(USERS * lab.views // 10_000_000, 1), lab.views // 5
    _fill(lab, users, visitors)
    lab.create("behind")
    _load(lab, "behind", "user_id", LAST_WEEK)
    first = lab.execute("behind", LAST_COUNT)[0][0]

    def weekly(column: str | None) -> float:
        lab.create("weekly", like="behind")
        return _load(lab, "weekly", column)

    seconds = lab.in_turn(
        {
            "scan": lambda: timed(lambda: lab.run(SOURCE, "scan")),
            "without": lambda: weekly(None),
            "with": lambda: weekly("user_id"),
            "job": lambda: lab.execute("weekly", LAST_COUNT)[0][0],
            "idle without": lambda: _load(lab, "weekly", None),
            "idle": lambda: _load(lab, "weekly", "user_id"),
        }
    )
    require(lab.execute("weekly", COUNTS) == [(2,)], "nothing new starts no count")
    people = _verified(lab, "user_id")

    def line(label: str, taken: float, remark: str = "") -> None:
        show(label, f"{taken:.2f} s", f"{taken / seconds['scan']:.1f}x the scan{remark}")

    print(f"{lab.views:,} views in {DAYS} days, with {people:,.0f} people in the last 30")
    show("One plain scan", f"{seconds['scan']:.2f} s")
    line("Weekly load without people", seconds["without"])
    line("What people add to it", seconds["with"] - seconds["without"])
    line("The job alone", seconds["job"])
    line("What they add with nothing new", seconds["idle"] - seconds["idle without"])
    line(f"The first count, of {DAYS - 7} days", first)

    with _source_memory(lab) as peaks:
        _load(lab, "weekly", "client_id")
    people = _verified(lab, "client_id")
    line(
        f"All {DAYS} days, with {people:,.0f} people in the last 30",
        lab.execute("weekly", LAST_COUNT)[0][0],
        f", {max(peaks):.0f} MB on the source" if any(peaks) else "",
    )
    lab.drop(SOURCE)


def _fill(lab: Lab, users: int, visitors: int) -> None:
    lab.create(SOURCE)
    lab.run(SOURCE, "create_view_log")
    # A hash join of one batch keeps the rows in order of time, with no sort.
    lab.execute(
        SOURCE,
        "select setseed(0.5); set work_mem = '256MB'; set enable_mergejoin = off; "
        + statements("fill_people"),
        views=lab.views,
        users=users,
        visitors=visitors,
        agents=lab.agents,
        useragents=traffic.agents(lab.agents),
        first_time=datetime.combine(FIRST_DAY, time.min, UTC),
        days=DAYS,
    )
    lab.execute(SOURCE, "vacuum (freeze, analyze) viewlog")


def _load(lab: Lab, warehouse: str, column: str | None, more: str = "") -> float:
    return lab.etl(
        "load", warehouse=warehouse, source=SOURCE, user_column=column, more=more
    ).seconds


def _verified(lab: Lab, column: str) -> float:
    """The number of people in the default range, checked against the source's distinct users."""
    days = {"first_day": TODAY - timedelta(days=30), "last_day": TODAY - timedelta(days=1)}
    query = "select sum(amount) from report.class_counts(:first_day, :last_day, null, null, true)"
    [(people,)] = lab.execute("weekly", query, **days)
    query = "select ua_string from report.useragents where agent_kind not in ('bot', 'tool')"
    agents = [agent for (agent,) in lab.execute("weekly", query)]
    distinct = lab.run(SOURCE, "distinct_people", user=Identifier(column), agents=agents, **days)
    require(distinct == [(people,)], "the weights add up to count(distinct)")
    return float(people)


@contextmanager
def _source_memory(lab: Lab) -> Iterator[list[float]]:
    """Samples of the private megabytes of all our processes on the source, if it is local."""
    peaks, done = [0.0], threading.Event()

    def megabytes(pid: int) -> float:
        with suppress(OSError):
            if found := re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
                return int(found[1]) / 1000
        return 0

    def sample() -> None:
        query = (
            "select pid from pg_stat_activity "
            "where datname = current_database() and pid <> pg_backend_pid()"
        )
        with psycopg.connect(lab.url(SOURCE), autocommit=True) as connection:
            while not done.wait(0.1):
                peaks.append(sum(megabytes(pid) for (pid,) in connection.execute(query)))

    thread = threading.Thread(target=sample)
    thread.start()
    try:
        yield peaks
    finally:
        done.set()
        thread.join()
