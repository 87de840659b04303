-- Runs on the source: the server's counts of the writes to the tables that this transaction has
-- planned to read, and to their partitions. One row, or none if some writes are not counted here.
with recursive tree as (
    select relation as table_id
    from pg_catalog.pg_locks
    where pid = pg_backend_pid() and locktype = 'relation'
    union
    select pg_inherits.inhrelid as table_id
    from pg_catalog.pg_inherits
    inner join tree on pg_inherits.inhparent = tree.table_id
)

select
    -- A crash resets every statistic, and resetting a table's counts as a reset of its database's.
    -- A server that is started from a copy of its disk has the copy's counts.
    concat_ws(
        ' ',
        extract(epoch from pg_postmaster_start_time()),
        extract(epoch from pg_stat_get_bgwriter_stat_reset_time()),
        (
            select extract(epoch from pg_stat_get_db_stat_reset_time(pg_database.oid))
            from pg_catalog.pg_database
            where pg_database.datname = current_database()
        )
    ) as reset_at,
    bool_or(pg_class.relkind = 'v') as has_views,
    bool_or(pg_class.relhassubclass) as has_partitions,
    -- Every role may read these columns, unlike a session's state. Autovacuum has no role.
    exists(
        select from pg_catalog.pg_locks
        inner join pg_catalog.pg_stat_activity on pg_locks.pid = pg_stat_activity.pid
        where
            pg_locks.locktype = 'virtualxid'
            and pg_stat_activity.datname = current_database()
            and pg_stat_activity.usesysid is not null
            and pg_stat_activity.application_name not like 'usage-warehouse%'
    ) as may_be_held_back,
    jsonb_object_agg(
        pg_class.relfilenode,
        array[
            pg_stat_get_tuples_inserted(pg_class.oid),
            pg_stat_get_tuples_updated(pg_class.oid),
            pg_stat_get_tuples_deleted(pg_class.oid)
        ]
    ) filter (where pg_class.relkind = 'r') as by_file
from tree
inner join pg_catalog.pg_class on tree.table_id = pg_class.oid
inner join pg_catalog.pg_namespace on pg_class.relnamespace = pg_namespace.oid
where
    pg_class.relkind in ('r', 'p', 'v', 'm', 'f')
    and pg_namespace.nspname !~ '^pg_|^information_schema$'
having
    bool_or(pg_class.relkind = 'r')
    and bool_and(pg_class.relkind in ('r', 'p', 'v'))
    and current_setting('track_counts')::boolean
    and not pg_is_in_recovery()
    -- Older servers may drop a report, or hold it back for as long as a session is idle.
    and current_setting('server_version_num')::integer >= 150000
    -- Citus keeps the rows on its workers.
    and to_regclass('pg_catalog.pg_dist_partition') is null
