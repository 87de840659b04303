-- A source's views on these days, by what their agents tell. One row per day, oldest first.
-- Days on which a log counted in another unit are left out, since they cannot be compared.
-- Materialised, or the planner, which takes new days for few, might sum again for each day.
with summed as materialized (
    select
        class_views.period_start as day,
        sum(class_views.views) filter (where classes.agent_kind in ('bot', 'tool')) as robots,
        sum(class_views.views) filter (
            where classes.agent_kind not in ('bot', 'tool') and classes.browser_name = 'Unknown'
        ) as unnamed
    from warehouse.class_views
    inner join warehouse.agent_classes as classes on class_views.class_id = classes.id
    where
        class_views.period = 'day'
        and class_views.period_start = any(:days::date[])
        and class_views.source_id = :source_id
        and (classes.agent_kind in ('bot', 'tool') or classes.browser_name = 'Unknown')
    group by class_views.period_start
),

blank as materialized (
    select
        agent_views.day,
        agent_views.views
    from warehouse.agent_views
    where
        agent_views.source_id = :source_id
        and agent_views.day = any(:days::date[])
        and agent_views.useragent_id = (
            select useragents.id from warehouse.useragents
            where useragents.digest = sha256('')
        )
)

select
    days.day,
    days.closed,
    days.events,
    coalesce(summed.robots, 0)::bigint as robots,
    coalesce(summed.unnamed, 0)::bigint as unnamed,
    coalesce(blank.views, 0) as blank
from warehouse.days
left join summed on days.day = summed.day
left join blank on days.day = blank.day
where
    days.source_id = :source_id
    and days.day = any(:days::date[])
    and (
        days.unit is null
        or days.unit = (
            select latest.unit from warehouse.days as latest
            where latest.source_id = :source_id and latest.unit is not null
            order by latest.day desc
            limit 1
        )
    )
order by days.day
