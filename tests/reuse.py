"""Hand a test's databases on to the next test, emptied, if it changed nothing in them but rows."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from psycopg.errors import WrongObjectType

from tests.harness import Database, Server
from tests.sessions import IDLE_NAME, Sessions

# Temporary tables leave dead rows in the catalogs, which nothing vacuums.
MOST_USES = 40
TABLES = """select oid::regclass::text, relnamespace = 'pg_catalog'::regnamespace from pg_class
    where relkind = 'r' and not relisshared and relname <> 'pg_statistic'
        and relnamespace <> 'information_schema'::regnamespace"""
SEQUENCES = """select format('select setval(%L, %s, %L)', schemaname || '.' || sequencename,
    coalesce(last_value, start_value), last_value is not null) from pg_sequences"""
# The schemas of temporary tables stay behind, empty.
ROWS_OF = {"pg_namespace": "pg_namespace where nspname !~ '^pg_(toast_)?temp_'"}
FROM_OUTSIDE = f"""select
    row(datallowconn, datconnlimit, datacl, datdba, datistemplate)::text,
    shobj_description(oid, 'pg_database'),
    exists(select from pg_db_role_setting where setdatabase = d.oid),
    exists(select from pg_stat_activity where datid = d.oid and application_name <> '{IDLE_NAME}')
    from pg_database as d where datname = %s"""
WRITTEN = """select array(select oid::regclass::text from pg_class
    where oid = any(%s::regclass[]) and (reltuples >= 0 or pg_relation_size(oid) > 0))"""
# Every session has published its counters by now. If a test reset them, they prove nothing.
SUSPECTS = """select array(select name::text from unnest(%s::regclass[]) as name
    where pg_stat_get_tuples_inserted(name) + pg_stat_get_tuples_updated(name)
            + pg_stat_get_tuples_deleted(name) > 0
        or pg_stat_get_db_stat_reset_time((select oid from pg_database
            where datname = current_database())) is distinct from %s)"""
RESET_AT = "select stats_reset from pg_stat_database where datname = current_database()"
NOW = "select pg_current_xact_id()::xid::text"


def _count(database, tables, since):
    """Each table's rows, which a delete lowers, and those written since that transaction."""
    query = " union all ".join(
        f"select '{table}', count(*), "
        f"count(*) filter (where age(xmin) < (select age('{since}'::xid))) "
        f"from {ROWS_OF.get(table, table)}"
        for table in tables
    )
    return {table: counts for table, *counts in database.run(query) or ()}


class Original:
    """What a new database holds: catalogs and filled tables, which must not change, and empty
    tables, which can be emptied again.
    """

    def __init__(self, database):
        self.empty, fixed = [], []
        for table, is_catalog in database.run(TABLES):
            is_fixed = is_catalog or database.value(f"select exists(select from {table})")
            (fixed if is_fixed else self.empty).append(table)
        self._counts = _count(database, fixed, database.value(NOW))
        self._rewind = [statement for (statement,) in database.run(SEQUENCES)]

    def restore(self, database, since, reset_at):
        """False if more has changed since that transaction than the rows of the empty tables."""
        if not self.empty:
            # Each test's application gets a new table, with no statistics. A view of that name
            # stays, and is found below.
            with suppress(WrongObjectType):
                database.run("drop table if exists public.viewlog cascade")
        suspects = database.value(SUSPECTS, list(self._counts), reset_at)
        if not _count(database, suspects, since).items() <= self._counts.items():
            return False
        if written := database.value(WRITTEN, self.empty):
            database.run(f"truncate {', '.join(written)} cascade")
            database.run("delete from pg_statistic where starelid = any(%s::regclass[])", written)
        database.run("; ".join([*self._rewind, "select pg_stat_force_next_flush()"]))
        database.run("select pg_stat_reset()")
        return True


@dataclass
class Copy:
    options: str
    from_outside: list
    untouched_since: str
    reset_at: datetime | None = None
    uses: int = 0
    is_used: bool = False


class ReusingServer(Server):
    def __init__(self, url):
        super().__init__(url)
        self.sessions = Sessions()
        self._copies, self._originals = {}, {}
        self._spare = defaultdict(list)

    def reserve(self, options=""):
        return self._spare[options].pop() if self._spare[options] else super().reserve(options)

    def create(self, options="", name=None):
        name = name or self.reserve(options)
        if name not in self._copies:
            super().create(options, name)
            self._copies[name] = Copy(options, self.run(FROM_OUTSIDE, name), self.value(NOW))
            self.sessions.keep_for(self.url_of(name))
            if options not in self._originals:
                with Database(self.url_of(name)) as database:
                    self._originals[options] = Original(database)
        self._copies[name].uses += 1
        self._copies[name].is_used = True
        return name

    def release(self, name, *, may_be_in_use=False):
        if not (copy := self._copies.get(name)):
            return
        if not (may_be_in_use or copy.uses == MOST_USES) and self._restore(name, copy):
            self._spare[copy.options].append(name)
        else:
            del self._copies[name]
            self.sessions.end(self.url_of(name))
            super().release(name)

    def _restore(self, name, copy):
        if not copy.is_used:
            return True
        if self.run(FROM_OUTSIDE, name) != copy.from_outside:
            return False
        with Database(self.url_of(name)) as database:
            original = self._originals[copy.options]
            is_restored = original.restore(database, copy.untouched_since, copy.reset_at)
            copy.reset_at = database.value(RESET_AT)
        copy.untouched_since, copy.is_used = self.value(NOW), False
        return is_restored
