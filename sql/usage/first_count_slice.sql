-- One slice of first_count.sql. One row per agent and day, and one per bin of time.
with viewed as (
    select
        :"agent" as agent,
        :"time" as occurred_at
    from :"relation"
    where :"slice"
    -- As in the census, this hides the statistics that would keep the planner from hashing.
    union all
    select
        :"agent" as agent,
        :"time" as occurred_at
    from :"relation"
    where false
),

binned as (
    select
        agent,
        occurred_at,
        width_bucket(occurred_at, :edges::timestamptz[]) as day_number,
        :"bin" as bin
    from viewed
)

select
    agent,
    day_number,
    bin,
    grouping(bin) = 0 as is_census,
    count(*) as views,
    min(occurred_at) as first_time,
    max(occurred_at) as last_time,
    sum(timestamp_hash(occurred_at at time zone interval '0')) as checksum
from binned
group by grouping sets ((agent, day_number), (bin))
