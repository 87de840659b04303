-- Mark a log's unproven views, and unmark those that no longer are. One row per day that changed.
-- etl/subjects/usage/unproven.py states the rule. Facts have changed from :first_day on, which can
-- alter the judgement of the six days before it, and on still earlier ones can only prove a string.
-- A first request has fewer hints than its assets, so a string is judged whatever its hints.
with seen as (
    select
        useragent_id,
        min(day) as first_day,
        min(day) filter (where assets > 0 or cached_pages > 0) as proven_on,
        max(day) filter (where requests is null) as last_day_without_kinds
    from warehouse.agent_views
    where source_id = :source_id
    group by useragent_id
),

agents as materialized (
    select
        seen.*,
        coalesce(useragents.string_id, useragents.id) as string_id
    from seen
    inner join warehouse.useragents on seen.useragent_id = useragents.id
),

strings as materialized (
    select
        agents.string_id,
        useragents.class_id,
        min(agents.first_day) as first_day,
        min(agents.proven_on) as proven_on,
        max(agents.last_day_without_kinds) as last_day_without_kinds
    from agents
    inner join warehouse.useragents on agents.string_id = useragents.id
    group by agents.string_id, useragents.class_id
),

-- The browsers that are expected to fetch assets, unlike apps and text browsers.
classes as materialized (
    select
        id as class_id,
        agent_kind,
        (report.version_key(browser_version))[1] as version,
        concat_ws(' ', browser_name, os_name, device_type) as product
    from warehouse.agent_classes
    where agent_kind in ('browser', 'unknown') and browser_name <> all(:text_browsers::text[])
),

browsers as materialized (
    select
        agents.useragent_id,
        agents.string_id,
        strings.proven_on
    from agents
    inner join strings on agents.string_id = strings.string_id
    inner join classes on strings.class_id = classes.class_id
    where classes.agent_kind = 'browser'
),

by_string as materialized (
    select
        agent_views.day,
        browsers.proven_on,
        sum(agent_views.pages)::bigint as pages,
        sum(agent_views.assets)::bigint as assets
    from warehouse.agent_views
    inner join browsers on agent_views.useragent_id = browsers.useragent_id
    where agent_views.source_id = :source_id and agent_views.day >= :first_day::date - 12
    group by agent_views.day, browsers.string_id, browsers.proven_on
),

daily as materialized (
    select
        day,
        sum(pages) as pages,
        sum(assets) as assets,
        coalesce(sum(pages) filter (where assets > 0), 0) as pages_with_assets,
        count(*) filter (where assets > 0) as with_assets,
        count(*) filter (where assets = 1) as with_one_asset,
        sum(pages) filter (where proven_on <= day) as proven_pages
    from by_string
    where pages > 0
    group by day
),

ledger as materialized (
    select days.day
    from warehouse.days
    where days.source_id = :source_id and days.unit = 'pages' and days.day >= :first_day::date - 6
),

-- Looking both ways keeps the days before a move to a CDN from deciding those after, and the
-- reverse.
weeks as (
    select
        ledger.day,
        sum(daily.assets) >= sum(daily.pages)
        and sum(daily.pages_with_assets) >= 0.2 * sum(daily.pages)
        and sum(daily.with_one_asset) <= 1 + 0.1 * sum(daily.with_assets)
        -- One day's assets must not decide the next day, on which people fetched none.
        and count(*) filter (
            where steps.step <= 1 and daily.proven_pages >= greatest(50, 10 * daily.assets)
        ) = 0 as serves_assets
    from ledger
    cross join (values (-1), (1)) as directions (direction)
    cross join generate_series(0, 6) as steps (step)
    left join daily on ledger.day + directions.direction * steps.step = daily.day
    group by ledger.day, directions.direction
),

telling_days as materialized (
    select day
    from weeks
    group by day
    having coalesce(:serves_assets, count(*) filter (where serves_assets) = 2)
),

proven_versions as (
    select
        classes.product,
        classes.version,
        min(strings.proven_on) as proven_on
    from strings
    inner join classes on strings.class_id = classes.class_id
    where strings.proven_on is not null and classes.version is not null
    group by classes.product, classes.version
),

-- When a browser that could update to each class was first proven, and when a newer one was.
updates as materialized (
    select
        classes.class_id,
        min(proven.proven_on) filter (where classes.version - proven.version in (0, 1)) as near_on,
        min(proven.proven_on) filter (where proven.version < classes.version) as older_on,
        min(proven.proven_on) filter (where proven.version > classes.version) as newer_on
    from classes
    left join proven_versions as proven on classes.product = proven.product
    group by classes.class_id
),

doubted as materialized (
    select
        agents.useragent_id,
        coalesce(strings.last_day_without_kinds + :cache_days, '-infinity') as after_day
    from agents
    inner join strings on agents.string_id = strings.string_id
    inner join updates on strings.class_id = updates.class_id
    where
        strings.proven_on is null
        and (
            strings.first_day > updates.near_on
            or (
                strings.first_day > updates.older_on
                and strings.first_day <= coalesce(updates.newer_on, 'infinity')
            )
        ) is not true
),

wrong as materialized (
    select
        agent_views.day,
        agent_views.useragent_id
    from warehouse.agent_views
    left join doubted on agent_views.useragent_id = doubted.useragent_id
    left join telling_days on agent_views.day = telling_days.day
    where
        agent_views.source_id = :source_id
        and (agent_views.unproven or agent_views.day >= :first_day::date - 6)
        and agent_views.unproven <> coalesce(
            agent_views.pages > 0
            and agent_views.day > doubted.after_day
            and (telling_days.day is not null or agent_views.day < :first_day::date - 6),
            false
        )
),

changed as (
    update warehouse.agent_views set unproven = not agent_views.unproven
    from wrong
    where
        agent_views.source_id = :source_id
        and agent_views.day = wrong.day
        and agent_views.useragent_id = wrong.useragent_id
    returning agent_views.day
)

select distinct day from changed
