-- The views that would lose their string or their hints if staged counts replaced these days. One
-- row per day with a loss. part_days has each part's day.
with staged as materialized (
    select
        -- Matched by the plain string's digest, since these hints may not be stored yet.
        sha256(convert_to(split_part(agent, :mark, 1), 'UTF8')) as digest,
        strpos(agent, :mark) > 0 as has_hints,
        parts,
        views
    from pg_temp.staged_counts
),

recounted as materialized (
    select
        (:part_days::date[])[counts.part] as day,
        useragents.id as string_id,
        sum(counts.views) as views,
        sum(counts.views) filter (where staged.has_hints) as hinted
    from staged
    inner join warehouse.useragents on staged.digest = useragents.digest
    cross join lateral unnest(staged.parts, staged.views) as counts (part, views)
    where (:part_days::date[])[counts.part] = any(:days::date[])
    group by day, useragents.id
),

stored as materialized (
    select
        agent_views.day,
        coalesce(useragents.string_id, useragents.id) as string_id,
        sum(agent_views.views) as views,
        sum(agent_views.views) filter (where useragents.string_id is not null) as hinted
    from warehouse.agent_views
    inner join warehouse.useragents on agent_views.useragent_id = useragents.id
    where agent_views.source_id = :source_id and agent_views.day = any(:days::date[])
    group by agent_views.day, coalesce(useragents.string_id, useragents.id)
),

by_string as (
    select
        stored.day,
        greatest(
            stored.views - coalesce(recounted.views, 0),
            stored.hinted - coalesce(recounted.hinted, 0)
        ) as lost
    from stored
    left join recounted on stored.day = recounted.day and stored.string_id = recounted.string_id
)

select
    day,
    sum(lost)::bigint as lost
from by_string
where lost > 0
group by day
