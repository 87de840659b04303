-- Whether a file from one of these paths was counted in full beside one from another path, for more
-- than the moments of a rotation. One row.
select exists(
    select from warehouse.files as own
    inner join warehouse.files as other
        on
            own.source_id = other.source_id
            and own.first_time < other.last_time - interval '1 minute'
            and own.last_time > other.first_time + interval '1 minute'
    where
        own.source_id = :source_id
        and own.path = any(:paths::bytea[])
        and other.path <> all(:paths::bytea[])
        and not (own.is_copy or other.is_copy)
) as ran_beside_another
