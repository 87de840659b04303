"""Keep a closed connection's session for the next one, as a pooler would.

A small load spends more on starting its four sessions and filling their caches than on its work.
Only this process's direct connections as the owner are kept: a subprocess, a proxy and another role
get new ones.
"""

import os
import threading
from typing import NamedTuple

import psycopg
from psycopg.pq import ExecStatus, PGconn, TransactionStatus

IDLE_NAME = "kept by the tests"
MOST_IDLE = 16
# What a server applies only when a session starts. A change in it makes a kept session stale.
RULES = b"""select row(datname, datallowconn, datconnlimit, datacl, array(
        select setconfig::text from pg_catalog.pg_db_role_setting
        where setdatabase in (0, d.oid) and setrole in (0, session_user::regrole)))
    from pg_catalog.pg_database as d where datname = current_database()"""
# As at the end of a session, locks and temporary tables go, and statistics are published.
LEAVE = (
    b"discard all",
    f"set application_name = '{IDLE_NAME}'; select pg_stat_force_next_flush()".encode(),
)


class KeptConnection(psycopg.Connection):
    def close(self):
        session = self.pgconn
        if session.transaction_status in (TransactionStatus.INTRANS, TransactionStatus.INERROR):
            _ask(session, b"rollback")
        if session.transaction_status == TransactionStatus.IDLE and self.keep(session):
            # Any later use of this object fails, as it should.
            self.pgconn = PGconn.connect_start(b"closed")
        super().close()


class Idle(NamedTuple):
    address: tuple
    parameters: str
    session: PGconn
    rules: bytes


class Sessions:
    """`connect` takes the place of `psycopg.connect`."""

    def __init__(self):
        self._addresses, self._idle, self._lock = set(), [], threading.RLock()
        # A forked child must not talk through its parent's sockets.
        os.register_at_fork(after_in_child=self._addresses.clear)

    def keep_for(self, url):
        self._addresses.add(_address(url))

    def end(self, url):
        self._addresses.discard(address := _address(url))
        while idle := self._take(lambda each: each.address == address):
            idle.session.finish()

    def connect(self, url="", *, autocommit=False, prepare_threshold=5, **parameters):
        options = {"autocommit": autocommit, "prepare_threshold": prepare_threshold}
        address = _address(url, **parameters)
        if address not in self._addresses:
            return psycopg.Connection.connect(url, **options, **parameters)
        variables = [(name, os.environ[name]) for name in os.environ if name.startswith("PG")]
        given = repr((url, parameters, variables))
        while idle := self._take(lambda each: each.parameters == given):
            if _ask(idle.session, b"reset application_name; " + RULES) == idle.rules:
                connection, rules = KeptConnection(idle.session), idle.rules
                connection.autocommit, connection.prepare_threshold = options.values()
                break
            idle.session.finish()
        else:
            connection = KeptConnection.connect(url, **options, **parameters)
            rules = _ask(connection.pgconn, RULES)
        connection.keep = lambda session: self._keep(Idle(address, given, session, rules))
        return connection

    def _keep(self, idle):
        if idle.address not in self._addresses or not all(_ask(idle.session, q) for q in LEAVE):
            return False
        with self._lock:
            self._idle.append(idle)
            if len(self._idle) > MOST_IDLE:
                self._idle.pop(0).session.finish()
        return True

    def _take(self, is_wanted):
        with self._lock:
            if idle := next(filter(is_wanted, reversed(self._idle)), None):
                self._idle.remove(idle)
        return idle


def _address(url, **parameters):
    given = psycopg.conninfo.conninfo_to_dict(url) | parameters
    return tuple(given.get(key) for key in ("host", "port", "user", "dbname"))


def _ask(session, statement):
    """The statement's first value, True if it has none, or False if it failed."""
    try:
        result = session.exec_(statement)
    except psycopg.OperationalError:
        return False
    has_value = result.ntuples and result.get_value(0, 0)
    return result.status != ExecStatus.FATAL_ERROR and (has_value or True)
