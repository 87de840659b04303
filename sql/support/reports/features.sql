-- Each feature's share of people's views, and its change in percentage points on the like days of
-- the range and of the period before. One row per feature.
with listed as materialized (
    select * from report.features
    where kind = 'web-feature' or (:keys and kind <> 'set')
),

-- Given a subquery as an argument, a function would be planned without knowing the range.
asked as (
    select array_agg(feature) as ids from listed
),

counts as materialized (
    select counts.* from asked
    cross join
        report.compared_feature_views(
            asked.ids, :first_day, :last_day, :days, :previous_days, :source, :segment
        ) as counts
),

compared as (
    select
        *,
        -- Shown beside a share from other days, this one would be mistaken for a change.
        case when later_total = total then report.percent(earlier_supported, earlier_total)
        end as previous_share,
        report.percent(
            later_supported::numeric * earlier_total - earlier_supported::numeric * later_total,
            later_total::numeric * earlier_total
        ) as change,
        case array[
            supported * 100.0 >= :minimum::numeric * total,
            later_supported * 100.0 >= :minimum::numeric * later_total,
            earlier_supported * 100.0 >= :minimum::numeric * earlier_total
        ]
            when array[true, true, false] then 'up'
            when array[false, false, true] then 'down'
        end as crossed
    from counts
)

select
    listed.feature,
    listed.name,
    listed.baseline,
    compared.supported,
    compared.partial,
    compared.unsupported,
    compared.unknown,
    compared.total,
    report.percent(compared.supported, compared.total) as supported_share,
    compared.previous_share,
    compared.crossed,
    compared.change
from compared
inner join listed on compared.feature = listed.feature
where compared.crossed is not null or not :crossed
order by compared.crossed is null asc, compared.supported desc, listed.feature asc
