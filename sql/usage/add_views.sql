-- Add staged counts to the facts. part_days has each part's day, or null to leave the part out.
-- A day's existing facts are deleted and reinserted: on a first load, an upsert would cost double.
with staged as materialized (
    select
        digest,
        parts,
        views
    from pg_temp.staged_counts
),

taken_out as (
    delete from warehouse.agent_views
    where source_id = :source_id and day = any(:days::date[])
    returning day, useragent_id, views
),

counts as (
    select
        useragents.id as useragent_id,
        unnest(staged.parts) as part,
        unnest(staged.views) as views
    from staged
    inner join warehouse.useragents on staged.digest = useragents.digest
),

together as (
    select
        (:part_days::date[])[part] as day,
        useragent_id,
        views
    from counts
    union all
    select
        day,
        useragent_id,
        views
    from taken_out
    -- Few rows merge, so summing them in order is far quicker than by a hash.
    order by day, useragent_id
)

insert into warehouse.agent_views (source_id, day, useragent_id, views)
select
    :source_id as source_id,
    day,
    useragent_id,
    sum(views) as views
from together
where day is not null
group by day, useragent_id
order by day, useragent_id
