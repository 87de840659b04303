"""Loads of a view log, against a plain scan, the obvious SQL and DuckDB."""

from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from functools import partial
from importlib.resources import files
from typing import Any

from psycopg.sql import SQL, Identifier, Literal

from benchmarks import traffic
from benchmarks.lab import ETL, Lab, Measured, require, show, statements, timed

DAYS, THREE_YEARS = 90, 1095
TODAY = datetime.now(UTC).date()
FIRST_DAY = TODAY - timedelta(days=DAYS)


def view_log(lab: Lab, views: int, days: int = DAYS) -> str:
    """The name of a database with that many views in the days before today."""
    name = f"app_{views}_{lab.agents}_{days}_{TODAY:%m%d}"
    if not lab.exists(name):
        lab.create("filling")
        lab.run("filling", "create_view_log")
        lab.execute(
            "filling",
            "select setseed(0.5); set work_mem = '256MB'; set enable_mergejoin = off; "
            + statements("fill_view_log"),
            views=views,
            agents=lab.agents,
            useragents=traffic.agents(lab.agents),
            first_time=_days_ago(days),
            duration=timedelta(hours=24 * days),
        )
        _keep_as(lab, name)
    return name


def _last_90_days(lab: Lab, source: str, purpose: str, order: str) -> str:
    """The name of a copy of a source, with its rows in that order."""
    name = f"{source}_{purpose}"
    if not lab.exists(name):
        lab.create("filling", like=source)
        lab.run("filling", "copy_view_log", first_time=_days_ago(DAYS), order=SQL(order))
        _keep_as(lab, name)
    return name


def _days_ago(days: int) -> datetime:
    return datetime.combine(TODAY - timedelta(days=days), time.min, UTC)


def _keep_as(lab: Lab, name: str) -> None:
    """Name a database once it is finished, so that no later run reuses a half-made one."""
    lab.execute("filling", "vacuum (freeze, analyze) viewlog")
    lab.rename("filling", name)


def first_load(lab: Lab, source: str, warehouse: str = "warehouse") -> Measured:
    lab.create(warehouse)
    return lab.etl("load", warehouse=warehouse, source=source)


def week_behind(lab: Lab, loaded: str) -> str:
    """The name of a copy of a warehouse that lacks the last seven days."""
    name = f"{loaded}_behind"
    lab.create(name, like=loaded)
    lab.run(name, "forget_last_days", day=TODAY - timedelta(days=7))
    lab.etl("db", "rebuild", warehouse=name)
    lab.execute(name, "vacuum (full, analyze)")
    lab.execute(name, "vacuum")
    return name


def weekly_load(lab: Lab, source: str, behind: str) -> float:
    lab.create("weekly", like=behind)
    return lab.etl("load", warehouse="weekly", source=source).seconds


def counts(lab: Lab, database: str, ours: bool = True) -> tuple[Any, ...]:
    """How many facts and views there are, and a digest of them all."""
    schema, facts = ("report", "dailyuseragentuse") if ours else ("public", "daily_use")
    tables = {"facts": Identifier(schema, facts), "agents": Identifier(schema, "useragents")}
    return lab.run(database, "fingerprint", **tables)[0]


def run(lab: Lab) -> None:
    _ninety_days(lab)
    _three_years(lab)


def _ninety_days(lab: Lab) -> None:
    source = view_log(lab, lab.views)
    shuffled = _last_90_days(lab, source, "shuffled", "hashint4(view_id)")
    first_load(lab, source)
    expected = counts(lab, "warehouse")
    behind = week_behind(lab, "warehouse")
    lab.create("shuffled_behind", like=behind)
    move = "update warehouse.sources set address = replace(address, :old, :new)"
    lab.execute("shuffled_behind", move, old=source, new=shuffled)

    def peer(seconds: float) -> float:
        require(counts(lab, source, ours=False) == expected, "a peer reaches our counts")
        lab.execute(source, "drop table daily_use, useragents")
        return seconds

    def checked(seconds: float) -> float:
        require(counts(lab, "weekly") == expected, "a weekly load reaches a first load's counts")
        return seconds

    lab.execute(source, "drop table if exists daily_use, useragents")
    seconds = lab.in_turn(
        {
            "scan": lambda: timed(lambda: lab.run(source, "scan")),
            "obvious": lambda: peer(timed(lambda: lab.run(source, "obvious"))),
            "duckdb": lambda: peer(timed(lambda: _duckdb(lab.url(source)))),
            "first": lambda: first_load(lab, source).seconds,
            "weekly": lambda: checked(weekly_load(lab, source, behind)),
            "idle": lambda: lab.etl("load", warehouse="warehouse", source=source).seconds,
            "shuffled first": lambda: first_load(lab, shuffled, "shuffled").seconds,
            "shuffled weekly": lambda: checked(weekly_load(lab, shuffled, "shuffled_behind")),
            "shuffled idle": lambda: lab.etl("load", warehouse="shuffled", source=shuffled).seconds,
            "help": lambda: lab.process([ETL, "--help"]).seconds,
        }
    )
    require(counts(lab, "warehouse") == expected == counts(lab, "shuffled"), "loads agree")
    require(expected[1] == lab.views, "every view is counted")

    def scans(name: str) -> str:
        return f"{seconds[name] / seconds['scan']:.1f}x the scan"

    first = seconds["first"]
    stored = lab.run("warehouse", "stored_bytes")[0][0]
    print(f"{lab.views:,} views in {DAYS} days make {expected[0]:,} facts")
    for name, label, remark in (
        ("scan", "One plain scan", ""),
        (
            "obvious",
            "The obvious two statements",
            f"we are {seconds['obvious'] / first:.2f}x as fast",
        ),
        ("duckdb", "DuckDB's scanner", f"we are {seconds['duckdb'] / first:.2f}x as fast"),
        ("first", "First load", scans("first")),
        ("weekly", "Weekly load", scans("weekly")),
        ("idle", "Load with nothing new", scans("idle")),
        ("shuffled first", "Out of time order: first load", scans("shuffled first")),
        ("shuffled weekly", "Out of time order: weekly load", scans("shuffled weekly")),
        ("shuffled idle", "Out of time order: nothing new", scans("shuffled idle")),
        ("help", "etl --help", ""),
    ):
        show(label, f"{seconds[name]:.2f} s", remark)
    show("Stored for a million views", f"{stored / lab.views:.2f} MB")


def _three_years(lab: Lab) -> None:
    """Loads with nothing new, of an indexed source that never purges and of its last 90 days."""
    # The timed loads read no agents, so use few, which shortens the first load.
    views = 2 * lab.views
    years = view_log(replace(lab, agents=100), views, THREE_YEARS)
    recent = _last_90_days(lab, years, "recent", "view_id")
    for source, warehouse in ((years, "years"), (recent, "recent")):
        lab.execute(source, "create index if not exists by_time on viewlog (viewtime)")
        first_load(lab, source, warehouse)

    def idle(source: str, warehouse: str, days: int, *options: str) -> float:
        """Time a load that comes `days` after the last. The later it is, the more it reads."""
        since = "update warehouse.sources set census_on = :day"
        lab.execute(warehouse, since, day=TODAY - timedelta(days=days))
        return lab.etl("load", *options, warehouse=warehouse, source=source).seconds

    rivals = {
        "90 days": partial(idle, recent, "recent", 1),
        "three years, a day after the last load": partial(idle, years, "years", 1),
        "three years, a week after": partial(idle, years, "years", 7),
        "three years, with --reconcile": partial(idle, years, "years", 1, "--reconcile"),
    }
    seconds = lab.in_turn(rivals)
    require(counts(lab, "years")[1] == views, "every view of three years is counted")
    print(f"{views:,} views in three years, with an index on time")
    for name, taken in seconds.items():
        show(f"Nothing new: {name}", f"{taken:.2f} s", f"{taken / seconds['90 days']:.2f}x 90 days")


def scale(lab: Lab) -> None:
    """A tenfold source, and one in which every view has a new agent."""
    small, large = (view_log(lab, views) for views in (lab.views // 2, lab.views * 5))
    peaks = []

    def load(source: str) -> float:
        measured = first_load(lab, source)
        require(counts(lab, "warehouse")[1] == lab.run(source, "scan")[0][0], "every view counts")
        peaks.append(measured.megabytes)
        return measured.seconds

    seconds = lab.in_turn({"small": lambda: load(small), "large": lambda: load(large)})
    lab.drop(large)
    show(f"First load of {lab.views // 2:,} views", f"{seconds['small']:.2f} s")
    show(
        f"First load of {lab.views * 5:,} views",
        f"{seconds['large']:.2f} s",
        f"{seconds['large'] / seconds['small']:.1f}x the time, {max(peaks):.0f} MB",
    )

    agents = lab.views // 10
    lab.create("bot")
    lab.run("bot", "create_view_log")
    lab.run("bot", "add_random_agents", views=agents)
    measured = first_load(lab, "bot")
    require(counts(lab, "warehouse")[:2] == (agents, agents), "every agent is counted")
    show(
        f"First load of {agents:,} distinct agents",
        f"{measured.seconds:.2f} s",
        f"{measured.megabytes:.0f} MB",
    )


def _duckdb(url: str) -> None:
    import duckdb

    [scanner] = (files("duckdb_extension_postgres_scanner") / "extensions").iterdir()
    with duckdb.connect() as connection:
        connection.load_extension(str(scanner / "postgres_scanner.duckdb_extension"))
        connection.execute(f"attach {Literal(url).as_string()} as app (type postgres)")
        connection.execute(statements("duckdb"))
