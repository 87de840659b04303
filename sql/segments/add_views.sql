-- Add staged counts to the breakdown. part_days has each part's day, or null to leave the part out.
insert into warehouse.segment_views (source_id, day, useragent_id, segment, views)
select
    :source_id as source_id,
    (:part_days::date[])[counts.part] as day,
    matched.useragent_id,
    matched.segment,
    sum(counts.views) as views
from :"staged_counts" as matched
cross join lateral unnest(matched.parts, matched.views) as counts (part, views)
where (:part_days::date[])[counts.part] is not null
group by day, matched.useragent_id, matched.segment
order by day, matched.useragent_id
on conflict (source_id, day, useragent_id, segment) do update
    set views = segment_views.views + excluded.views
