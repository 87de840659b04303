"""A connection that is cut, or a source that hangs, costs one load of one source."""

import threading

import pytest

from etl.db import connections
from etl.feeds.table import snapshot, watchdog
from tests.faults.helpers import (
    add_gate,
    assert_next_load_is_exact,
    gate_shut,
    statuses,
    waiters,
)
from tests.faults.proxy import READY_FOR_QUERY, carries
from tests.harness import at


def log_many_agents(app):
    """Enough of them that the recount arrives in many pieces."""
    agents = [f"Agent/{number} {'x' * 100}" for number in range(2500)]
    app.run(
        "insert into viewlog (viewtime, useragent) select %s, unnest(%s::text[])", at(2), agents
    )
    app.logged += [(at(2), agent) for agent in agents]


def cut_after(pieces):
    """A hook that cuts the connection once that many pieces with agents in them have passed."""
    passed = []

    def hook(data):
        if carries(data, "Agent/"):
            if len(passed) == pieces:
                raise ConnectionResetError
            passed.append(data)

    return hook


@pytest.mark.parametrize("side", ["source", "warehouse"])
def test_connection_cut_while_counts_cross_it(project, app, proxy_to, side):
    app.log_days(1, 1)
    source, warehouse = proxy_to(app), proxy_to(project.warehouse)
    project.source["url"], project.settings["warehouse"]["url"] = source.url, warehouse.url
    project.load()
    before = project.counts()
    log_many_agents(app)
    if side == "source":
        source.on_reply = cut_after(25)
    else:
        warehouse.on_request = cut_after(5)

    load = project.start("load")
    said = load.communicate(timeout=60)[1]

    assert (load.returncode, len(said.splitlines())) == (1, 1)
    assert said.startswith("Reading source app" if side == "source" else "Writing to the warehouse")
    assert project.counts() == before
    assert statuses(project) == ["succeeded", "failed"]
    source.on_reply = warehouse.on_request = lambda _: None
    assert_next_load_is_exact(project)


def test_commit_whose_reply_is_lost_counts_once(project, app, proxy_to):
    app.log_days(1, 3)
    proxy = proxy_to(project.warehouse)
    project.settings["warehouse"]["url"] = proxy.url

    def lose_the_reply(data):
        if b"COMMIT" in data and project.warehouse.value("select count(*) from report.days"):
            proxy.on_reply = lambda _: None
            raise ConnectionResetError

    proxy.on_reply = lose_the_reply

    assert project.etl("load").code == 1
    assert statuses(project) == ["succeeded"]
    assert_next_load_is_exact(project)


def hang_before_handshake(proxy):
    proxy.on_reply = lambda _: proxy.closed.wait()


def hang_from(sign, passing):
    """Every connection goes silent at the first reply that has `sign` in it, or just after."""

    def arrange(proxy):
        def hook(data):
            if carries(data, sign):
                hang_before_handshake(proxy)
                if not passing:
                    proxy.closed.wait()

        proxy.on_reply = hook

    return arrange


@pytest.mark.parametrize(
    ("hang", "complaint"),
    [
        (hang_before_handshake, "Cannot connect to source app: connection timeout expired"),
        (hang_from(READY_FOR_QUERY, passing=True), "Source app took the connection, but gave no"),
        (hang_from("Mozilla", passing=False), "Source app stopped answering"),
    ],
    ids=["before the handshake", "after the handshake", "in mid-read"],
)
def test_hung_source_is_given_up_and_the_others_load(
    project, app, proxy_to, monkeypatch, hang, complaint
):
    shop = project.new_app()
    app.log_days(1, 2)
    shop.log_days(3, 5)
    proxy = proxy_to(app)
    project.source["url"] = proxy.url
    project.settings["sources"]["shop"] = {"url": shop.url}
    hang(proxy)

    with monkeypatch.context() as shorter:
        # The settings are the default ones. Only the built-in waits, of minutes, are shortened.
        shorter.setitem(connections.DEFAULTS, "connect_timeout", "2")
        shorter.setattr(snapshot, "SECONDS_FOR_FIRST_ANSWER", 2.5)
        shorter.setattr(watchdog, "LONGEST_SILENCE", 2.5)
        finished = project.etl("load")

    assert finished.code == 1
    assert complaint in finished.err
    assert project.counts("shop") == shop.counts()
    proxy.on_reply = lambda _: None
    assert_next_load_is_exact(project)
    assert statuses(project) == ["failed", "succeeded"]


def test_slow_source_that_is_alive_is_waited_for(project, app, monkeypatch):
    app.log_days(1, 2)
    add_gate(project)
    monkeypatch.setattr(watchdog, "LONGEST_SILENCE", 2)

    with gate_shut(app) as gate:
        threading.Timer(3, gate.rollback).start()
        assert_next_load_is_exact(project)


def test_source_that_overruns_its_timeout_is_cut(project, app):
    add_gate(project)
    app.log_days(1, 2)
    project.source["timeout_seconds"] = 0.5

    with gate_shut(app):
        finished = project.etl("load")

    assert finished.code == 1
    assert "raise its timeout_seconds" in finished.err


def test_reader_ended_by_the_sources_administrator(project, app, start):
    app.log_days(1, 2)
    add_gate(project)

    with gate_shut(app):
        load = start("load")
        app.run("select pg_terminate_backend(%s)", *waiters(app))
        code, said = load.finish()

    assert (code, project.counts()) == (1, {})
    assert said.startswith("Reading source app failed")
    assert_next_load_is_exact(project)
