-- Whether a range has any view by people. One row.
select (
    select daily.period_start
    from report.class_views_by_day as daily
    inner join report.agent_classes as classes on daily.class_id = classes.class_id
    where
        daily.period_start between :first_day and :last_day
        and report.is_named(daily.source, :source)
        and classes.is_person
        and :segment::text[] is null
    -- The order makes it use the index. For `exists`, it would scan the table up to the range.
    order by daily.period_start
    limit 1
) is not null or exists (
    select 1
    from report.part_counts(:first_day, :last_day, null, :source, false, :segment, null) as rolled
    inner join report.agent_classes as classes on rolled.class_id = classes.class_id
    where classes.is_person and :segment::text[] is not null
) as has_people
