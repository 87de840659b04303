-- Runs on the source: whether a session of another program is in a transaction. One row.
-- Every role may read these columns, unlike a session's state.
select count(*) > 0 as has_others
from pg_catalog.pg_locks
inner join pg_catalog.pg_stat_activity on pg_locks.pid = pg_stat_activity.pid
where
    pg_locks.locktype = 'virtualxid'
    and pg_stat_activity.datname = current_database()
    -- Autovacuum has no role.
    and pg_stat_activity.usesysid is not null
    and pg_stat_activity.application_name not like 'usage-warehouse%'
