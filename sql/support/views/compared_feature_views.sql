-- The rows of feature_views, with the supported and total views of two lists of days, such as those
-- of a comparison. A list without views has a null total. The three periods are summed together,
-- because finding the features' version ranges is most of the work.
create or replace function report.compared_feature_views(
    feature_ids text[],
    first_day date,
    last_day date,
    later_days date[],
    earlier_days date[],
    only_source text default null,
    only_segments text[] default null,
    without_classes integer[] default null
)
returns table (
    feature text,
    supported bigint,
    partial bigint,
    unsupported bigint,
    unknown bigint,
    total bigint,
    later_supported bigint,
    later_total bigint,
    earlier_supported bigint,
    earlier_total bigint
)
language sql stable parallel safe
as $$
    with engines as materialized (
        select
            compat_browser,
            report.version_key(judged_version) as version_key,
            compat_version is null as is_floor,
            sum(views) filter (where period = 'range')::bigint as views,
            sum(views) filter (where period = 'later')::bigint as later,
            sum(views) filter (where period = 'earlier')::bigint as earlier
        from (
            select 'range' as period, * from report.engine_views(
                first_day, last_day, null, only_source, only_segments, null, without_classes
            )
            union all
            select 'later', * from report.engine_views(
                null, null, null, only_source, only_segments, later_days, without_classes
            )
            where later_days is not null
            union all
            select 'earlier', * from report.engine_views(
                null, null, null, only_source, only_segments, earlier_days, without_classes
            )
            where earlier_days is not null
        ) as periods
        group by compat_browser, compat_version, judged_version
    ),

    totals as materialized (
        select sum(views)::bigint as views, sum(later)::bigint as later, sum(earlier)::bigint as earlier
        from engines
    ),

    asked as materialized (
        select given.feature, features.support_id
        from (select distinct unnest(feature_ids) as feature) as given
        left join report.features on given.feature = features.feature
    ),

    timelines as materialized (
        select members.*
        from report.support_timelines as members
        where members.support_id in (select support_id from asked)
    ),

    -- Features share timelines, so each is summed once. A floor counts only in a supported range
    -- that has no end.
    ranges as materialized (
        select *, level = 'supported' and until is null as with_floors
        from report.timeline_ranges
        where timeline_id in (select timeline_id from timelines) and level <> 'unknown'
    ),

    -- Ranges share their ends too. A range's views are those from its start on, less those from its
    -- end on.
    versions as (
        select *, 0 as views, 0 as later, 0 as earlier
        from (
            select compat_browser, with_floors, since as version from ranges
            union
            select compat_browser, with_floors, until from ranges where until is not null
        ) as ends
        union all
        select compat_browser, with_floors, version_key, views, later, earlier
        from engines
        cross join (values (true), (false)) as sums (with_floors)
        where version_key is not null and (with_floors or not is_floor)
    ),

    onwards as materialized (
        select
            compat_browser,
            with_floors,
            version,
            coalesce(sum(sum(views)) over newer, 0)::bigint as views,
            coalesce(sum(sum(later)) over newer, 0)::bigint as later,
            coalesce(sum(sum(earlier)) over newer, 0)::bigint as earlier
        from versions
        group by compat_browser, with_floors, version
        window newer as (partition by compat_browser, with_floors order by version desc)
    ),

    in_ranges as materialized (
        select
            ranges.timeline_id,
            ranges.level,
            starts.views - coalesce(stops.views, 0) as views,
            starts.later - coalesce(stops.later, 0) as later,
            starts.earlier - coalesce(stops.earlier, 0) as earlier
        from ranges
        inner join onwards as starts
            on ranges.compat_browser = starts.compat_browser
            and ranges.with_floors = starts.with_floors
            and ranges.since = starts.version
        left join onwards as stops
            on ranges.compat_browser = stops.compat_browser
            and ranges.with_floors = stops.with_floors
            and ranges.until = stops.version
        where starts.views + starts.later + starts.earlier > 0
    ),

    by_support as (
        select
            timelines.support_id,
            sum(views) filter (where level = 'supported') as supported,
            sum(views) filter (where level = 'partial') as partial,
            sum(views) filter (where level = 'unsupported') as unsupported,
            sum(views) as known,
            sum(later) filter (where level = 'supported') as later,
            sum(earlier) filter (where level = 'supported') as earlier
        from timelines
        inner join in_ranges on timelines.timeline_id = in_ranges.timeline_id
        group by timelines.support_id
    )

    select
        asked.feature,
        coalesce(by_support.supported, 0)::bigint,
        coalesce(by_support.partial, 0)::bigint,
        coalesce(by_support.unsupported, 0)::bigint,
        ((select views from totals) - coalesce(by_support.known, 0))::bigint,
        (select views from totals),
        coalesce(by_support.later, 0)::bigint,
        (select later from totals),
        coalesce(by_support.earlier, 0)::bigint,
        (select earlier from totals)
    from asked
    left join by_support on asked.support_id = by_support.support_id
    where (select views from totals) is not null
$$
