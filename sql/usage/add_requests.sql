-- Add a log's staged lines to the facts. A part has a day, or null to leave it out.
-- A day that was begun without kinds goes on without them, and in requests.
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
    returning day, useragent_id, views, requests, pages, cached_pages, assets, unproven
),

lines as (
    select
        useragents.id as useragent_id,
        unnest(staged.parts) as part,
        unnest(staged.views[1:1]) as others,
        unnest(staged.views[2:2]) as served,
        unnest(staged.views[3:3]) as cached,
        unnest(staged.views[4:4]) as assets,
        unnest(staged.views[5:5]) as filtered_assets
    from staged
    inner join warehouse.useragents on staged.digest = useragents.digest
),

together as (
    select
        (:part_days::date[])[part] as day,
        useragent_id,
        others + served + cached + assets as requests,
        served + cached as pages,
        cached as cached_pages,
        assets + filtered_assets as assets,
        false as unproven
    from lines
    where (:part_days::date[])[part] is not null
    union all
    select
        day,
        useragent_id,
        coalesce(requests, views) as requests,
        pages,
        cached_pages,
        assets,
        unproven
    from taken_out
    -- Few rows merge, so summing them in order is far quicker than by a hash.
    order by day, useragent_id
),

summed as (
    select
        day,
        useragent_id,
        day <> all(:days_without_kinds::date[]) as has_kinds,
        sum(requests)::bigint as requests,
        sum(pages)::bigint as pages,
        sum(cached_pages)::bigint as cached_pages,
        sum(assets)::bigint as assets,
        bool_or(unproven) as unproven
    from together
    group by day, useragent_id
)

insert into warehouse.agent_views (
    source_id, day, useragent_id, views, requests, pages, cached_pages, assets, unproven
)
select
    :source_id as source_id,
    day,
    useragent_id,
    case when has_kinds and :unit = 'pages' then pages else requests end as views,
    case when has_kinds then requests end as requests,
    case when has_kinds then pages end as pages,
    case when has_kinds then cached_pages end as cached_pages,
    case when has_kinds then assets end as assets,
    unproven
from summed
where has_kinds or requests > 0
order by day, useragent_id
