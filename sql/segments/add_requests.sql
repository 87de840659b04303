-- Add a log's staged lines to the breakdown, as usage/add_requests.sql adds them to the facts.
with lines as (
    select
        staged.useragent_id,
        staged.segment,
        unnest(staged.parts) as part,
        unnest(staged.views[1:1]) as others,
        unnest(staged.views[2:2]) as served,
        unnest(staged.views[3:3]) as cached,
        unnest(staged.views[4:4]) as assets
    from :"staged_counts" as staged
),

summed as (
    select
        useragent_id,
        segment,
        (:part_days::date[])[part] as day,
        (:part_days::date[])[part] <> all(:days_without_kinds::date[]) as has_kinds,
        sum(others + served + cached + assets) as requests,
        sum(served + cached) as pages
    from lines
    where (:part_days::date[])[part] is not null and others + served + cached + assets > 0
    group by useragent_id, segment, day, has_kinds
)

insert into warehouse.segment_views (source_id, day, useragent_id, segment, views, requests, pages)
select
    :source_id as source_id,
    day,
    useragent_id,
    segment,
    case when has_kinds and :unit = 'pages' then pages else requests end as views,
    case when has_kinds then requests end as requests,
    case when has_kinds then pages end as pages
from summed
order by day, useragent_id
on conflict (source_id, day, useragent_id, segment) do update
    set
        views = segment_views.views + excluded.views,
        requests = segment_views.requests + excluded.requests,
        pages = segment_views.pages + excluded.pages
