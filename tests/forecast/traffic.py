"""Users who trail Chrome's releases by fixed delays, so that their future can be counted."""

import csv
from collections import Counter
from datetime import date, timedelta
from functools import cache

from tests.harness import CHROME, GOOGLEBOT
from tests.support.traffic import IE11

# Popover came with Chrome 116, and field-sizing with 123.
RELEASES = """
    96 2021-11-15  97 2022-01-04  98 2022-02-01  99 2022-03-01  100 2022-03-29  101 2022-04-26
    102 2022-05-24  103 2022-06-21  104 2022-08-02  105 2022-09-02  106 2022-09-27  107 2022-10-25
    108 2022-11-29  109 2023-01-10  110 2023-02-07  111 2023-03-07  112 2023-04-04  113 2023-05-02
    114 2023-05-30  115 2023-07-18  116 2023-08-15  117 2023-09-12  118 2023-10-10  119 2023-10-31
    120 2023-12-05  121 2024-01-23  122 2024-02-20  123 2024-03-19  124 2024-04-16  125 2024-05-14
""".split()  # noqa: SIM905
RELEASED = dict(zip(map(int, RELEASES[::2]), map(date.fromisoformat, RELEASES[1::2]), strict=True))
# A hundred users, of whom the slowest is 300 days behind.
DELAYS = [round(300 * (user / 99) ** 3) for user in range(100)]
FIRST, LAST = date(2023, 3, 1), date(2024, 5, 31)


def days(first=FIRST, last=LAST):
    return [first + timedelta(days=n) for n in range((last - first).days + 1)]


@cache
def newest(day):
    return max(version for version, out in RELEASED.items() if out <= day)


def versions(day):
    return Counter(newest(day - timedelta(days=delay)) for delay in DELAYS)


def first_day_with(version, users):
    return next(
        day for day in days() if sum(n for v, n in versions(day).items() if v >= version) >= users
    )


def chrome(day, each=10):
    return {CHROME.replace("141", str(v)): each * users for v, users in versions(day).items()}


def ie_views(day):
    """They halve in 120 days, and are a third as many at weekends."""
    return round(300 * 0.5 ** ((day - FIRST).days / 120) / (3 if day.weekday() > 4 else 1))


def office(day):
    """Rows of agent, views and segment."""
    rows = [(agent, views, "Acme") for agent, views in chrome(day).items()]
    return [*rows, (IE11, ie_views(day), "Bank"), (GOOGLEBOT, 500, "Acme")]


def load(project, source, rows):
    path = project.folder / f"{source}.csv"
    with path.open("w", newline="") as file:
        header = ["day", "agent", "views", "segment"][: len(rows[0])]
        csv.writer(file).writerows([header, *rows])
    others = project.warehouse.run("select source from report.sources")
    distinct = [f"--distinct-from={name}" for (name,) in others]
    finished = project.etl("import", path, "--source", source, *distinct)
    assert finished.code == 0, finished.err
