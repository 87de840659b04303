-- Store the snapshot's segments for these days, which have just been cleared.
with held as materialized (
    select * from pg_temp.segment_snapshot
    where day = any(:days::date[]) and segment is not null
),

agents as materialized (
    select
        counted.id,
        counted.digest
    from :"counted_agents" as counted
),

matched as (
    select
        held.day,
        agents.id as useragent_id,
        held.segment,
        held.views
    from held
    inner join agents on held.digest = agents.digest
)

insert into warehouse.segment_views (source_id, day, useragent_id, segment, views)
select
    :source_id as source_id,
    day,
    useragent_id,
    segment,
    sum(views) as views
from matched
group by day, useragent_id, segment
order by day, useragent_id
