-- Store days in a source's ledger, given as one array for each column.
insert into warehouse.days (
    source_id, day, events, source_rows, last_time, closed, whole, checksum, first_time, hours,
    hour_checksums
)
select
    :source_id as source_id,
    given.day,
    given.events,
    given.source_rows,
    given.last_time,
    given.closed,
    given.whole,
    given.checksum,
    given.first_time,
    string_to_array(given.hours, ',')::bigint[] as hours,
    string_to_array(given.hour_checksums, ',')::bigint[] as hour_checksums
from
    unnest(
        :day::date[],
        :events::bigint[],
        :source_rows::bigint[],
        :last_time::timestamptz[],
        :closed::boolean[],
        :whole::boolean[],
        :checksum::bigint[],
        :first_time::timestamptz[],
        :hours::text[],
        :hour_checksums::text[]
    ) as given (
        day, events, source_rows, last_time, closed, whole, checksum, first_time, hours,
        hour_checksums
    )
on conflict (source_id, day) do update
    set
        events = excluded.events,
        source_rows = excluded.source_rows,
        last_time = excluded.last_time,
        closed = excluded.closed,
        whole = excluded.whole,
        checksum = excluded.checksum,
        first_time = excluded.first_time,
        hours = excluded.hours,
        hour_checksums = excluded.hour_checksums
