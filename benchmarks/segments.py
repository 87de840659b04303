"""5,000 segments and a year of facts: a load with and without them, and 30-day reports."""

import statistics
from datetime import UTC, datetime, timedelta
from functools import partial

from benchmarks import traffic
from benchmarks.history import ask
from benchmarks.lab import Lab, require, show, timed
from etl.config import Settings
from etl.db.warehouse import open_for_reading

SEGMENTS, USERS = 5_000, 20_000
# DAYS are loaded, and then copied back in time COPIES times, to make a year.
DAYS, COPIES = 63, 5
TIMES = 7
SETTINGS = '[sources.app]\nurl = "{url}"\nretention_days = 400\n{more}\n'
OF_ALL = ("browsers", "trend by=day", "support feature=has")
OF_SEGMENTS = (
    *(f"{query} segment=Customer-7" for query in OF_ALL),
    "segments",
    "segments feature=has",
    "segments browser=IE",
    "devices per=segment",
    "browsers per=segment",
)


def run(lab: Lab) -> None:
    today = datetime.now(UTC).date()
    lab.create("customers")
    sizes = {"segments": SEGMENTS, "users": USERS, "agents": lab.agents, "days": DAYS}
    lab.run("customers", "fill_customers", **sizes, useragents=traffic.agents(lab.agents))
    [(rows,)] = lab.execute("customers", "select count(*) from viewlog")
    for name, more in (("unsegmented", ""), ("segmented", 'segment_column = "customer"')):
        lab.create(name)
        settings = lab.folder / f"{name}.toml"
        settings.write_text(SETTINGS.format(url=lab.url("customers"), more=more))
        for load in (f"First load of {rows:,} views", "Load with nothing new"):
            seconds = lab.etl("--config", str(settings), "load", warehouse=name).seconds
            show(f"{load}, {name}", f"{seconds:.2f} s")
        lab.run(name, "repeat_days", days=DAYS, copies=COPIES)
        lab.etl("db", "rebuild", warehouse=name)
        lab.execute(name, "vacuum analyze")
    [(facts,)] = lab.execute("segmented", "select count(*) from warehouse.segment_views")
    print(f"{facts:,} facts by segment on {DAYS * (COPIES + 1)} days")

    days = today - timedelta(days=30), today - timedelta(days=1)
    for name, queries in (("unsegmented", OF_ALL), ("segmented", (*OF_ALL, *OF_SEGMENTS))):
        of_name = Settings.model_validate({"warehouse": {"url": lab.url(name)}})
        with open_for_reading(of_name) as warehouse:
            for query in queries:
                report = partial(ask, warehouse, query, *days)
                seconds = statistics.median(timed(report) for _ in range(TIMES))
                show(f"{query}, {name}", f"{seconds * 1000:.0f} ms", f"{len(report()):,} rows")
            by_segment, [whole] = (ask(warehouse, each, *days) for each in ("segments", "totals"))
            require(sum(row.views for row in by_segment) == whole.people_views, "segments add up")
