-- A source's ledger. One row per day.
select
    day,
    events,
    source_rows,
    last_time,
    closed,
    whole,
    checksum,
    first_time,
    hours,
    hour_checksums
from warehouse.days
where source_id = :source_id
order by day
