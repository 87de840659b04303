"""Keep a closed connection's session for the next one, as a pooler would.

A small load spends more on starting its four sessions and filling their caches than on its work.
Only this process's direct connections as the owner are kept: a subprocess, a proxy and another role
get new ones.
"""

import os
from collections import defaultdict
from contextlib import suppress

import psycopg
from psycopg.pq import ExecStatus, PGconn, TransactionStatus

IDLE_NAME = "kept by the tests"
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


class Sessions:
    """`connect` takes the place of `psycopg.connect`."""

    def __init__(self):
        # By database URL, then by the connection's parameters.
        self._idle = {}
        # A forked child must not talk through its parent's sockets.
        os.register_at_fork(after_in_child=self._idle.clear)

    def keep_for(self, url):
        self._idle[_address(url)] = defaultdict(list)

    def end(self, url):
        for sessions in self._idle.pop(_address(url), {}).values():
            for session, _ in sessions:
                session.finish()

    def connect(self, url="", *, autocommit=False, prepare_threshold=5, **parameters):
        options = {"autocommit": autocommit, "prepare_threshold": prepare_threshold}
        address = _address(url, **parameters)
        if address not in self._idle:
            return psycopg.Connection.connect(url, **options, **parameters)
        variables = [(name, os.environ[name]) for name in os.environ if name.startswith("PG")]
        idle = self._idle[address][repr((url, parameters, variables))]
        session, rules = _take(idle)
        if session:
            connection = KeptConnection(session)
            connection.autocommit, connection.prepare_threshold = options.values()
        else:
            connection = KeptConnection.connect(url, **options, **parameters)
            rules = _ask(connection.pgconn, RULES)

        def keep(session):
            if is_kept := address in self._idle and all(_ask(session, each) for each in LEAVE):
                idle.append((session, rules))
            return is_kept

        connection.keep = keep
        return connection


def _address(url, **parameters):
    given = psycopg.conninfo.conninfo_to_dict(url) | parameters
    return tuple(given.get(key) for key in ("host", "port", "user", "dbname"))


def _take(idle):
    with suppress(IndexError):
        while True:
            session, rules = idle.pop()
            if _ask(session, b"reset application_name; " + RULES) == rules:
                return session, rules
            session.finish()
    return None, None


def _ask(session, statement):
    """The statement's first value, True if it has none, or False if it failed."""
    try:
        result = session.exec_(statement)
    except psycopg.OperationalError:
        return False
    has_value = result.ntuples and result.get_value(0, 0)
    return result.status != ExecStatus.FATAL_ERROR and (has_value or True)
