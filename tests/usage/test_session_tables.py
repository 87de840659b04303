"""The session tables of common frameworks, filled with real traffic, as their sites would."""

import csv
import gzip
from collections import Counter
from datetime import datetime, timedelta
from typing import NamedTuple

import pytest

from etl.errors import EtlError
from tests.harness import CHROME, at


class Framework(NamedTuple):
    table: str
    # The columns of a session's token, first time, last time and agent.
    columns: str
    settings: dict
    # How it writes a time.
    time: str = "{} at time zone 'UTC'"


LARAVEL = "select to_timestamp(last_activity) as viewtime, user_agent as useragent from sessions"
FRAMEWORKS = {
    "Rails": Framework(
        """(id bigserial primary key, token varchar unique, ip_address varchar, user_agent varchar,
        created_at timestamp(6) not null, updated_at timestamp(6) not null)""",
        "token created_at updated_at user_agent",
        {"table": "sessions", "time_column": "updated_at", "agent_column": "user_agent"},
    ),
    "Django": Framework(
        """(session_key varchar(40) primary key, session_data text, user_agent varchar(300),
        created timestamptz, last_activity timestamptz not null)""",
        "session_key created last_activity user_agent",
        {"table": "sessions", "time_column": "last_activity", "agent_column": "user_agent"},
        "{}",
    ),
    "Laravel": Framework(
        """(id varchar(255) primary key, ip_address varchar(45), user_agent text, payload text,
        created integer, last_activity integer not null)""",
        "id created last_activity user_agent",
        {"query": LARAVEL},
        "extract(epoch from {})",
    ),
    "Prisma": Framework(
        """(id uuid primary key default gen_random_uuid(), token text unique, "userAgent" text,
        "createdAt" timestamp(3) not null, "updatedAt" timestamp(3) not null)""",
        'token "createdAt" "updatedAt" "userAgent"',
        {"table": "sessions", "time_column": "updatedAt", "agent_column": "userAgent"},
    ),
}


class Site:
    def __init__(self, project, framework):
        self.app, self.framework = project.app, framework
        self.app.run(f"create table sessions {framework.table}")
        project.source.update(framework.settings, user_column=False)

    def visit(self, visits):
        """Each is a session's token, time and agent."""
        token, first, last, agent = self.framework.columns.split()
        time = self.framework.time.format("%(time)s::timestamptz")
        upsert = f"""insert into sessions ({token}, {first}, {last}, {agent})
        values (%(token)s, {time}, {time}, %(agent)s)
        on conflict ({token}) do update set {last} = excluded.{last}"""
        with self.app._session.cursor() as cursor:
            names = ("token", "time", "agent")
            cursor.executemany(upsert, [dict(zip(names, each, strict=True)) for each in visits])

    def expire(self, before):
        last = self.framework.columns.split()[2]
        time = self.framework.time.format("%s::timestamptz")
        self.app.run(f"delete from sessions where {last} < {time}", before)


@pytest.fixture(params=FRAMEWORKS)
def site(request, project):
    return Site(project, FRAMEWORKS[request.param])


@pytest.fixture(scope="module")
def visits(shared_data):
    with gzip.open(shared_data / "viewlog.csv.gz", "rt") as file:
        rows = list(csv.reader(file))[1:2000]
    return sorted(
        ((user, datetime.fromisoformat(time), agent[:300]) for user, time, agent in rows),
        key=lambda visit: visit[1],
    )


def test_used_sessions_are_refused_before_their_first_load(project, site):
    site.visit([(str(number % 10), at(1, f"10:{number:02}"), CHROME) for number in range(30)])

    refused = project.etl("load")

    assert (refused.code, "20 updates to 10 inserts" in refused.err) == (1, True)
    assert project.counts() == Counter()
    assert project.etl("source", "confirm", "app").code == 0
    assert project.load(at(2))["app"].added == 10


@pytest.mark.parametrize("hours", [1, 6])
def test_sessions_that_expire_in_two_hours_never_count_twice(project, site, visits, hours):
    """The counters start at nothing, so they cannot warn before the first load."""
    now, step = visits[0][1] + timedelta(hours=3), timedelta(hours=hours)
    site.visit([visit for visit in visits if visit[1] <= now])
    site.app.publish_statistics()
    site.app.run("select pg_stat_reset_single_table_counters('sessions'::regclass)")
    project.load(now)
    counted = project.counts()

    site.visit([visit for visit in visits if now < visit[1] <= now + step])
    site.expire(now + step - timedelta(hours=2))

    with pytest.raises(EtlError, match="move forward"):
        project.load(now + step)
    assert project.counts() == counted


@pytest.mark.parametrize("name", ["Rails", "Prisma"])
def test_sessions_count_once_by_the_time_that_they_began(project, visits, name):
    site = Site(project, FRAMEWORKS[name])
    project.source["time_column"] = site.framework.columns.split()[1]
    start, step = visits[0][1] - timedelta(seconds=1), timedelta(hours=6)

    for now in (start + step * number for number in (1, 2, 3, 4)):
        site.visit([visit for visit in visits if now - step < visit[1] <= now])
        project.load(now)

    began = {token: (time.date(), agent) for token, time, agent in reversed(visits)}
    expected = Counter(day for day, _ in began.values())
    assert Counter(day for day, _ in project.counts().elements()) == expected
