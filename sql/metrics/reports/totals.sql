-- A metric's totals in a range, against the period before. One row per subject and breakdown with
-- events in either. A change compares only the pairs of days that are complete and of the current
-- query on both sides, and only if those are enough.
with sound as (
    select day from report.metric_days
    where metric = :name and state = 'complete' and not earlier_definition
),

pairs as (
    select
        later.day as later_day,
        earlier.day as earlier_day
    from sound as later
    inner join sound as earlier
        on later.day - report.days_back(:first_day, :last_day) = earlier.day
    where later.day between :first_day and :last_day
),

-- No row, if the pairs are too few. No earlier day is then summed, so each change is null.
fair as (
    select
        count(*) as compared_days,
        :first_day::date - report.days_back(:first_day, :last_day) as previous_first,
        :last_day::date - report.days_back(:first_day, :last_day) as previous_last
    from pairs
    having report.is_enough_to_compare(count(*), :first_day, :last_day)
),

chosen as (
    select
        rows.*,
        rows.day >= :first_day as is_inside,
        rows.day in (select pairs.later_day from pairs) as is_later,
        rows.day in (select pairs.earlier_day from pairs cross join fair) as is_earlier
    from
        report.metric_rows(
            :name,
            :first_day::date - report.days_back(:first_day, :last_day),
            :last_day,
            :subject,
            :only_names,
            :only_values,
            :sum_over,
            :labels
        ) as rows
),

figures as (
    select
        subject,
        breakdown,
        coalesce(sum(events) filter (where is_inside), 0)::bigint as events,
        sum(total) filter (where is_inside) as total,
        min(minimum) filter (where is_inside) as minimum,
        max(maximum) filter (where is_inside) as maximum,
        sum(valued_events) filter (where is_inside) as valued_events,
        coalesce(sum(events) filter (where is_later), 0) as later_events,
        sum(events) filter (where is_earlier) as earlier_events,
        coalesce(sum(total) filter (where is_later), 0) as later_total,
        sum(total) filter (where is_earlier) as earlier_total
    from chosen
    group by subject, breakdown
)

select
    figures.subject,
    figures.breakdown,
    figures.events,
    figures.total,
    figures.minimum,
    figures.maximum,
    report.metric_average(figures.total, figures.valued_events) as average,
    fair.compared_days,
    round(100 * figures.later_events / figures.earlier_events - 100, 4) as events_change,
    round(
        100 * (figures.later_total - figures.earlier_total) / nullif(abs(figures.earlier_total), 0),
        4
    ) as total_change,
    fair.previous_first,
    fair.previous_last
from figures
left join fair on true
where figures.events > 0 or figures.earlier_events > 0
order by figures.events desc, figures.subject collate "C" asc, figures.breakdown asc  -- noqa: RF02
limit :top
