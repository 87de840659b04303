-- Have the server watch for our death until the transaction ends. This is one round trip, so its
-- values are literals. A server on Windows refuses the check, and one before 14 lacks it.
set local tcp_keepalives_idle = :"keepalives_idle";
set local tcp_keepalives_interval = :"keepalives_interval";
set local tcp_keepalives_count = :"keepalives_count";
savepoint connection_check;  -- noqa: PRS
select set_config('client_connection_check_interval', '500ms', true) as setting
where current_setting('client_connection_check_interval', true) is not null;
release savepoint connection_check
