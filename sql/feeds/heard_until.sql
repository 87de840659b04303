-- The time up to which a source has every row: its clock, or a standby's last replayed commit.
-- One row.
select
    case
        when not pg_is_in_recovery() or pg_last_xact_replay_timestamp() > :now then :now
        else pg_last_xact_replay_timestamp()
    end as heard_until
