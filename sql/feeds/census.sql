-- How many rows a source holds, and from when to when. One row per bin of time.
with binned as (
    select
        occurred_at,
        place,
        :"bin" as bin
    from :"ranges" as times  -- noqa: AL05
)

select
    count(*) as row_count,
    case when isfinite(bin) then min(occurred_at) end as first_time,
    case when isfinite(bin) then max(occurred_at) end as last_time,
    sum(timestamp_hash(occurred_at at time zone interval '0')) as checksum,
    bin = 'infinity' as is_future,
    count(*) filter (where occurred_at = :counted_to) > 0 as has_last_counted,
    min(place) filter (where occurred_at > :counted_to)::text as first_new_place
from binned
group by bin
