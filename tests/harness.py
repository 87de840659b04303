"""A user's set-up in miniature: an application, a warehouse, settings, and the `etl` command."""

import io
import json
import os
import re
import signal
import subprocess
import sys
import time
import uuid
from collections import Counter
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import cached_property
from pathlib import Path
from unittest import mock
from zoneinfo import ZoneInfo

import psycopg
import pytest

from etl import cli
from etl.config import Settings, read_settings
from etl.config.web_service import is_loopback
from etl.db.warehouse import open_for_writing
from etl.operations import load, timezone
from etl.operations.runs import Runner

CHROME = (
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/141.0.0.0 Safari/537.36"
)
FIREFOX = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10.14; rv:109.0) Gecko/20100101 Firefox/115.0"
IPHONE = (
    "Mozilla/5.0 (iPhone; CPU iPhone OS 16_3 like Mac OS X) AppleWebKit/605.1.15 "
    "(KHTML, like Gecko) Version/16.3 Mobile/15E148 Safari/604.1"
)
IE8 = "Mozilla/4.0 (compatible; MSIE 8.0; Windows NT 5.1; Trident/4.0)"
GOOGLEBOT = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"
VIEWLOG = """create table viewlog (
    view_id serial, user_id integer, client_id integer, data_type varchar(50),
    viewtime timestamptz, useragent text)"""
# The time zone of `at` and `counts`. A test that changes it must set the warehouse's too.
ZONE = "UTC"
TEST_PROCESS = os.getpid()
ETL = str(Path(sys.executable).with_name("etl"))


def day(number):
    """Day 1 is 2025-03-01."""
    return date(2025, 3, 1) + timedelta(days=number - 1)


def at(number, clock="12:00"):
    """A time of that day, on the clocks of ZONE."""
    local = datetime.fromisoformat(f"{day(number)}T{clock}").replace(tzinfo=ZoneInfo(ZONE))
    return local.astimezone(UTC)


def wait_until(condition, seconds=60):
    limit = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < limit, "the condition never came true"
        time.sleep(0.02)
    return result


def require_loopback(url):
    """No test may reach a real web service. A job's own error handling cannot swallow this."""
    if not is_loopback(url):
        pytest.fail("a web service needs a base_url on loopback")


def _new_name(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:12]}"


class Database:
    def __init__(self, url):
        self.url = url

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def connect(self, **options):
        return psycopg.connect(self.url, **{"autocommit": True, **options})

    @cached_property
    def _session(self):
        return self.connect(client_encoding="UTF8", prepare_threshold=None)

    def run(self, statement, *values):
        """The statement's rows, if it has any."""
        cursor = self._session.execute(statement, values or None)
        return cursor.fetchall() if cursor.description else None

    def value(self, statement, *values):
        return self.run(statement, *values)[0][0]

    def close(self):
        if session := self.__dict__.pop("_session", None):
            session.close()


class App(Database):
    """An application with a view log. It keeps its own count of every view that it ever logged."""

    def __init__(self, url):
        super().__init__(url)
        self.logged = []
        self.run(VIEWLOG)

    def log(self, when, agent=CHROME, times=1, user=1, connection=None):
        (connection or self._session).execute(
            "insert into viewlog (user_id, client_id, viewtime, useragent) "
            "select %s, 7, %s, %s from generate_series(1, %s)",
            (user, when, agent, times),
        )
        self.logged += [(when, agent)] * times

    def log_days(self, first, last):
        """Six views a day from three agents, between 06:00 and 18:00."""
        for number in range(first, last + 1):
            self.log(at(number, "06:00"), CHROME, 3)
            self.log(at(number, "12:00"), FIREFOX, 2)
            self.log(at(number, "18:00"), IPHONE)

    def publish_statistics(self):
        """A session may otherwise hold back its counts of inserts and deletes for ten seconds."""
        # A forked command shares the session's socket with the test.
        if "_session" in self.__dict__ and os.getpid() == TEST_PROCESS:
            with suppress(psycopg.Error):
                self.run("select pg_stat_force_next_flush()")

    def purge(self, before):
        self.run("delete from viewlog where viewtime < %s", before)

    def counts(self, zone=None):
        """Views by day and agent, counted in Python."""
        return Counter(
            (when.astimezone(ZoneInfo(zone or ZONE)).date(), "" if agent in (None, "-") else agent)
            for when, agent in self.logged
        )


class Server(Database):
    """A PostgreSQL server on which tests make databases."""

    def __init__(self, url):
        super().__init__(url)
        for setting in ("fsync", "full_page_writes", "autovacuum"):
            self.run(f"alter system set {setting} = off")
        self.run("select pg_reload_conf()")

    def url_of(self, name, role=None):
        url = re.sub(r"(://[^/]*)/[^?]*", rf"\1/{name}", self.url, count=1)
        return re.sub(r"://[^@]*@", f"://{role}@", url, count=1) if role else url

    def reserve(self, options=""):
        """The name for a database that `create` may be asked for later."""
        return _new_name("test")

    def create(self, options="", name=None):
        name = name or self.reserve(options)
        # By default, every page of the template would go through the write-ahead log.
        self.run(f"create database {name} {options} strategy file_copy")
        return name

    def release(self, name, *, may_be_in_use=False):
        self.run(f"drop database if exists {name} with (force)")

    @cached_property
    def warehouse_template(self):
        """A database with the schema, which is quicker to copy than to migrate.

        The first test process to need it makes it for all.
        """
        name = "warehouse_template"
        with self.connect() as lock:
            lock.execute("select pg_advisory_lock(hashtext(%s))", [name])
            if not self.run("select 1 from pg_database where datname = %s", name):
                draft = _new_name("draft")
                self.run(f"create database {draft} strategy file_copy")
                with open_for_writing(Settings(warehouse={"url": self.url_of(draft)})) as warehouse:
                    list(load.upkeep(Runner(warehouse, "upgrade")))
                    with warehouse.writing() as connection:
                        connection.exec_driver_sql("truncate warehouse.runs restart identity")
                self.run(f"alter database {draft} rename to {name}")
        return name


@dataclass
class Finished:
    code: int
    out: str
    err: str

    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


class Project:
    """`settings` is the content of etl.toml, which is written before each command.

    `app` and `warehouse` are made once the test, or the settings of a command, name them. Nothing
    that a test does to them reaches another: see tests/reuse.py. With no server, a project has
    no databases and no settings.
    """

    def __init__(self, server, folder):
        self.server, self.folder = server, folder
        self._databases, self._processes = {}, []
        if server is None:
            self.settings = None
            return
        # Make the template now, before a test can patch the code that makes it.
        self._copy = f"template {server.warehouse_template}"
        self._names = {"app": server.reserve(), "warehouse": server.reserve(self._copy)}
        self.settings = {
            "warehouse": {"url": server.url_of(self._names["warehouse"])},
            "sources": {"app": {"url": server.url_of(self._names["app"])}},
        }

    def __enter__(self):
        return self

    def __exit__(self, *_):
        is_running = any(process.poll() is None for process in self._processes)
        for database in self._databases.values():
            database.close()
        for name in {*self._databases, *self._names.values()}:
            self.server.release(name, may_be_in_use=is_running)

    @cached_property
    def app(self):
        return self.new_database(kind=App, name=self._names["app"])

    @cached_property
    def warehouse(self):
        return self.new_database(self._copy, name=self._names["warehouse"])

    @property
    def source(self):
        """The settings of source `app`."""
        return self.settings["sources"]["app"]

    def new_database(self, options="", kind=Database, name=None):
        name = self.server.create(options, name)
        self._databases[name] = database = kind(self.server.url_of(name))
        database.name = name
        return database

    def new_app(self, options=""):
        return self.new_database(options, App)

    def new_role(self, database):
        """A new role with no rights, and its URL for that database."""
        role = _new_name("role")
        self.server.run(f"create role {role} login")
        return role, self.server.url_of(database.name, role)

    def use_warehouse(self, database):
        self.warehouse = database
        self.settings["warehouse"] = {"url": database.url}

    def write_settings(self):
        """With `settings = None`, the test writes the file itself or has none."""
        if self.settings is not None:
            text = "".join(f"{key} = {_toml(value)}\n" for key, value in self.settings.items())
            for database, name in self._names.items():
                if name in text:
                    getattr(self, database)
            (self.folder / "etl.toml").write_text(text)
        for database in list(self._databases.values()):
            if isinstance(database, App):
                database.publish_statistics()

    def read_settings(self):
        self.write_settings()
        return read_settings(self.folder / "etl.toml")

    def etl(self, *arguments, env=None):
        """Run the command in this process, which spares each test a second of imports."""
        self.write_settings()
        out, err = (io.TextIOWrapper(io.BytesIO(), write_through=True) for _ in range(2))
        handler = signal.getsignal(signal.SIGTERM)
        with (
            chdir(self.folder),
            mock.patch.dict(os.environ, env or {}),
            mock.patch.multiple(sys, argv=["etl", *map(str, arguments)], stdin=io.StringIO()),
            redirect_stdout(out),
            redirect_stderr(err),
        ):
            try:
                cli.main()
            except SystemExit as stop:
                code = stop.code
            finally:
                signal.signal(signal.SIGTERM, handler)
        return Finished(code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())

    def start(self, *arguments, env=None, program=ETL):
        """Start the command as a process of its own."""
        self.write_settings()
        settings = self.settings or {}
        for service in (settings.get("remote"), settings.get("reach", {}).get("maxmind")):
            if service is not None:
                require_loopback(service.get("base_url", ""))
        process = subprocess.Popen(
            [program, *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self._processes.append(process)
        return process

    @contextmanager
    def serving(self, *arguments, command="serve", **options):
        """Run a server on a free port, and yield its URL, which ends with a slash.

        What it printed until then is in `printed`.
        """
        port = () if "--port" in arguments else ("--port", "0")
        with self.start(command, *port, *arguments, **options) as process:
            try:
                self.printed, url = "", None
                for line in process.stdout:
                    self.printed += line
                    if url := re.search(r"http://\S+/", line):
                        break
                assert url, process.stderr.read()
                yield url[0]
            finally:
                process.terminate()

    def load(self, now=None, only=None):
        """Load as if it were `now`, and return each job's outcome by source. A failure raises."""
        settings = self.read_settings()
        with open_for_writing(settings) as warehouse:
            runner = Runner(warehouse, "load", now=now and now.astimezone(UTC))
            timezone.settle(runner)
            runs = list(load.load(runner, load.plan(settings, only)))
        for run in runs:
            if isinstance(run.result, Exception):
                raise run.result
        # A job's own run comes before that of its checks.
        return {run.job.source or run.job.subject: run.result for run in reversed(runs)}

    def report(self, name, *options):
        return self.etl("report", name, *options, "--format", "json").json()

    def counts(self, source="app"):
        """Views by day and agent. Also asserts that the facts, ledger and roll-ups agree."""
        facts = self.warehouse.run(
            "select usage_date, ua_string, usage_count from report.dailyuseragentuse "
            "join report.useragents on id = useragent_id where source = %s and usage_count > 0",
            source,
        )
        by_day = Counter()
        for when, _, views in facts:
            by_day[when] += views
        for view in ("days", "daily_usage"):
            query = f"select day, sum(views) from report.{view} where source = %s and views > 0"
            assert dict(self.warehouse.run(f"{query} group by day", source)) == by_day, view
        for period in ("week", "month"):
            query = f"select sum(views) from report.class_views_by_{period} where source = %s"
            assert (self.warehouse.value(query, source) or 0) == by_day.total(), period
        # A string has a row for each set of hints.
        by_string = Counter()
        for when, agent, views in facts:
            by_string[when, agent] += views
        return by_string

    def alerts(self):
        """The open alerts, oldest first."""
        columns = ["id", "subject", "source", "kind", "first_day", "last_day", "message", "remedy"]
        query = f"select {', '.join(columns)} from report.alerts where accepted_at is null"
        rows = self.warehouse.run(f"{query} order by id")
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def states(self, source="app"):
        """Each day's state, by the day's number."""
        rows = self.warehouse.run("select day, state from report.days where source = %s", source)
        return {(when - day(0)).days: state for when, state in sorted(rows)}


def _toml(value):
    if isinstance(value, dict):
        pairs = (f"{json.dumps(key)} = {_toml(each)}" for key, each in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(str(value) if isinstance(value, Path) else value, ensure_ascii=False)
