"""Five years of history: reports on it, a weekly load into it, and readers during that load."""

import random
import re
import statistics
import subprocess
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from functools import partial
from hashlib import sha256
from typing import Any

import httpx

from benchmarks import loads, traffic
from benchmarks.lab import ETL, Lab, require, show, timed
from benchmarks.loads import DAYS, FIRST_DAY, TODAY
from etl.config import Settings
from etl.db.warehouse import Warehouse, open_for_reading
from etl.operations.catalog import REPORTS

QUARTERS = 20
OLDEST_DAY = FIRST_DAY - timedelta(days=DAYS * (QUARTERS - 1))
RANGES = 20
READERS = 20
QUERIES = (
    "browsers",
    "browsers versions=true",
    "systems versions=true",
    "devices by=month",
    "browsers by=week",
    "browsers by=day",
    "usagedata",
    "matrix",
    "comparison",
    "changes",
    "unknown",
    "trend by=month",
    "trend by=week",
    "trend by=day",
    "support feature=has",
    "support-browsers feature=has",
    "support-trend feature=has",
    "support-trend feature=has by=day",
    "baseline",
    "features",
)
WAITING = """select count(*) from pg_stat_activity
    where datname = current_database() and wait_event_type = 'Lock'"""


def run(lab: Lab) -> None:
    source = loads.view_log(lab, lab.views)
    loads.first_load(lab, source)
    _build(lab)
    settings = Settings.model_validate({"warehouse": {"url": lab.url("history")}})
    with open_for_reading(settings) as warehouse:
        _against_the_facts(lab, warehouse)
        _any_range(warehouse)
    behind = {name: loads.week_behind(lab, name) for name in ("warehouse", "history")}
    seconds = lab.in_turn(
        {name: partial(loads.weekly_load, lab, source, copy) for name, copy in behind.items()}
    )
    require(loads.counts(lab, "weekly") == loads.counts(lab, "history"), "loads agree")
    ratio = seconds["history"] / seconds["warehouse"]
    show(
        "Weekly load, five years stored",
        f"{seconds['history']:.2f} s",
        f"{ratio:.2f}x that with none",
    )
    _readers_during_a_load(lab, source, behind["history"])


def _build(lab: Lab) -> None:
    """Make the history by copying the last quarter's counts back, with older browsers."""
    lab.create("history", like="warehouse")
    recent = [sha256(agent.encode()).digest() for agent in traffic.agents(lab.agents)]
    for quarter in range(QUARTERS - 1, 0, -1):
        agents = traffic.agents(lab.agents, quarter)
        lab.run("history", "add_agents", useragents=agents)
        lab.run(
            "history",
            "add_history",
            recent=recent,
            earlier=[sha256(agent.encode()).digest() for agent in agents],
            days_back=DAYS * quarter,
            first_day=FIRST_DAY,
        )
    lab.etl("db", "rebuild", warehouse="history")
    lab.execute("history", "vacuum analyze")
    facts = lab.execute("history", "select count(*) from report.dailyuseragentuse")[0][0]
    print(f"{facts:,} facts from {OLDEST_DAY} to {TODAY}")


def ask(warehouse: Warehouse, query: str, first: date, last: date) -> list[Any]:
    """A report as the server runs it, notes included."""
    name, *pairs = query.split()
    report = REPORTS[name]
    given: dict[str, Any] = dict(pair.split("=") for pair in pairs)
    if "feature" in given:
        given["feature"] = [given["feature"]]
    options = report.options.parse(given | {"from": first, "to": last})
    with warehouse.reading() as connection:
        return list(report.run(connection, options).rows)


def _against_the_facts(lab: Lab, warehouse: Warehouse) -> None:
    first, last = OLDEST_DAY + timedelta(days=10), TODAY - timedelta(days=10)
    ours = partial(ask, warehouse, "browsers versions=true", first, last)
    plain = partial(lab.run, "history", "group_the_facts", first_day=first, last_day=last)
    require({row[:3] for row in ours()} == set(plain()), "roll-ups equal the facts")
    seconds = lab.in_turn({"ours": partial(timed, ours), "plain": partial(timed, plain)})
    show("Five years by grouping the facts", f"{seconds['plain'] * 1000:.0f} ms")
    ratio = seconds["plain"] / seconds["ours"]
    show(
        "Five years from the roll-ups", f"{seconds['ours'] * 1000:.0f} ms", f"{ratio:.0f}x as fast"
    )


def _any_range(warehouse: Warehouse) -> None:
    chance = random.Random(0)
    days = [OLDEST_DAY + timedelta(days=n) for n in range((TODAY - OLDEST_DAY).days)]
    ranges = [(days[0], days[-1]), *(sorted(chance.sample(days, 2)) for _ in range(RANGES - 1))]
    for query in QUERIES:
        seconds = [timed(partial(ask, warehouse, query, *each)) for each in ranges]
        p95 = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
        show(f"p95 of {query}", f"{p95 * 1000:.0f} ms", f"five years: {seconds[0] * 1000:.0f} ms")


def _readers_during_a_load(lab: Lab, source: str, behind: str) -> None:
    lab.create("weekly", like=behind)
    loaded = threading.Event()

    def read(url: str) -> Counter[int]:
        statuses: Counter[int] = Counter()
        with httpx.Client(timeout=60, trust_env=False) as client:
            while not loaded.is_set():
                statuses[client.get(f"{url}usagedata").status_code] += 1
        return statuses

    def count_waits() -> int:
        waits = 0
        while not loaded.wait(0.05):
            waits += lab.execute("weekly", WAITING)[0][0]
        return waits

    command, env = [ETL, "serve", "--port", "0"], lab.environment("weekly")
    with (
        subprocess.Popen(
            command, env=env, cwd=lab.folder, stdout=subprocess.PIPE, text=True
        ) as server,
        ThreadPoolExecutor(READERS + 1) as pool,
    ):
        try:
            assert server.stdout
            [url] = re.findall(r"http://\S+/", server.stdout.readline())
            readers = [pool.submit(read, url) for _ in range(READERS)]
            waits = pool.submit(count_waits)
            lab.etl("load", warehouse="weekly", source=source)
        finally:
            loaded.set()
            pool.shutdown()
            server.terminate()
    replies = sum((reader.result() for reader in readers), Counter[int]())
    show(
        f"{READERS} readers during a load",
        f"{replies.total():,} replies",
        f"{replies.total() - replies[200]} errors, {waits.result()} seen waiting for a lock",
    )
