-- How far each of two sources' counts lie within the other's. One row per comparison and day.
-- etl.subjects.usage.coincidences.DayComparison describes the columns.
with facts as (
    select
        agent_views.*,
        useragents.class_id,
        -- One source may have hints that the other lacks.
        coalesce(useragents.string_id, useragents.id) as string_id
    from warehouse.agent_views
    inner join warehouse.useragents on agent_views.useragent_id = useragents.id
    where agent_views.source_id in (:source_id, :other_id) and agent_views.day = any(:days::date[])
),

counts as materialized (
    select
        day,
        min(class_id) as class_id,
        sum(coalesce(pages, views)) filter (where source_id = :source_id) as our_pages,
        sum(coalesce(pages, views)) filter (where source_id = :other_id) as their_pages,
        sum(coalesce(requests, views)) filter (where source_id = :source_id) as our_requests,
        sum(coalesce(requests, views)) filter (where source_id = :other_id) as their_requests
    from facts
    group by day, string_id
),

-- Either source may be the part, and a table may record a log's page views or all its requests.
pairs as (
    select
        counts.day,
        sides.*,
        least(sides.part, coalesce(sides.whole, 0)) as held
    from counts
    inner join warehouse.agent_classes as classes on counts.class_id = classes.id
    cross join
        lateral (
            values
            (1, counts.our_pages::bigint, counts.their_pages::bigint),
            (2, counts.their_pages::bigint, counts.our_pages::bigint),
            (3, counts.our_requests::bigint, counts.their_requests::bigint),
            (4, counts.their_requests::bigint, counts.our_requests::bigint)
        ) as sides (comparison, part, whole)
    where classes.agent_kind <> 'bot' or classes.browser_name = 'Forged browser'
),

-- A rare agent is in the less used half, and has at most a hundredth of the day. To share one says
-- little unless many agents have so few views that another site would lack them.
rarity as (
    select
        comparison,
        day,
        sum(whole) as views,
        least(1, 2 * avg((whole <= 3)::integer))::float as weight,
        least(percentile_disc(0.5) within group (order by whole), sum(whole) / 100) as rare_views
    from pairs
    where whole > 0
    group by comparison, day
)

select
    pairs.comparison,
    pairs.day,
    sum(pairs.part)::bigint as views,
    min(rarity.views)::bigint as whole_views,
    sum(pairs.held)::bigint as views_within,
    sum(case when pairs.part = pairs.whole then pairs.part else 0 end)::bigint as equal_views,
    count(*) filter (where pairs.part = pairs.whole) as equal_agents,
    count(*) filter (where pairs.part > pairs.held) as excess_agents,
    sum(
        case
            when pairs.whole <> pairs.part and pairs.whole <= rarity.rare_views
                then rarity.weight * pairs.held / pairs.part
            else 0
        end
    ) as rare_agents,
    sum((1 - pairs.held::float / pairs.part) ^ 2) as lacking_agents
from pairs
left join rarity on pairs.comparison = rarity.comparison and pairs.day = rarity.day
where pairs.part > 0
group by pairs.comparison, pairs.day
order by pairs.comparison, pairs.day
