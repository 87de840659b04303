-- The state of each source, as recorded and as corrected by :known, a JSON list of what the caller
-- knows from the settings and the sources. One row per subject and source that is not retired, or
-- has an open alert.
with known as (
    select given.*
    from
        jsonb_to_recordset(:known::jsonb) as given (
            subject text,
            source text,
            next_due timestamptz,
            overdue_at timestamptz,
            longest_gap interval,
            retention interval,
            oldest_held timestamptz,
            asked_at timestamptz
        )
    where not exists (
        select from report.sources
        where
            sources.subject = given.subject
            and sources.source = given.source
            and sources.retired_at is not null
    )
),

alerted as (
    select
        subject,
        source,
        count(*) as alerts
    from report.alerts
    where accepted_at is null
    group by subject, source
),

-- No load of these is due, and a file that was refused has changed nothing.
imported as (
    select
        sources.subject,
        sources.source,
        (
            select max(loads.finished_at) from report.loads
            where
                loads.command = 'import'
                and loads.source = sources.source
                and loads.status = 'succeeded'
        ) as last_success
    from report.sources
    where sources.is_import and sources.retired_at is null
),

others as (
    select
        alerted.alerts,
        imported.last_success,
        coalesce(alerted.subject, imported.subject) as subject,
        coalesce(alerted.source, imported.source) as source
    from alerted
    full join imported on alerted.subject = imported.subject and alerted.source = imported.source
),

merged as (
    select
        recorded.loaded_until,
        recorded.last_failure,
        recorded.failed_command,
        recorded.failure,
        known.longest_gap,
        known.retention,
        coalesce(recorded.last_success, others.last_success) as last_success,
        coalesce(:now::timestamptz, now()) as clock,
        coalesce(recorded.subject, known.subject, others.subject) as subject,
        coalesce(recorded.source, known.source, others.source) as source,
        coalesce(recorded.subject, known.subject) is not null as is_expected,
        coalesce(others.alerts, 0) as open_alerts,
        coalesce(recorded.failed, false) as failed,
        coalesce(recorded.running, false) as running,
        coalesce(known.next_due, recorded.next_due) as next_due,
        coalesce(known.overdue_at, recorded.overdue_at) as overdue_at,
        coalesce(known.oldest_held, recorded.oldest_held) as oldest_held,
        coalesce(
            known.asked_at - known.oldest_held, recorded.loaded_until - recorded.oldest_held
        ) as held
    from report.load_status as recorded
    full join known
        on
            recorded.subject = known.subject
            and coalesce(recorded.source, '') = coalesce(known.source, '')
    full join others
        on
            coalesce(recorded.subject, known.subject) = others.subject
            and coalesce(recorded.source, known.source, '') = coalesce(others.source, '')
),

-- How long the source keeps a row. Until a purge is seen, what it holds is only a lower bound.
keeping as (
    select
        merged.*,
        case
            when merged.retention < merged.held then 'setting'
            when report.purge_has_begun(merged.source, merged.oldest_held) then 'observed'
            when merged.retention is not null then 'setting'
            when merged.held is not null then 'at least'
        end as purge_basis
    from merged
),

deadlines as (
    select
        keeping.*,
        keeping.loaded_until
        + case keeping.purge_basis when 'setting' then keeping.retention else keeping.held end
            as purge_at,
        -- Nothing loads the demo again.
        not warehouse.is_demo
        and keeping.is_expected
        and coalesce(keeping.clock > keeping.overdue_at, not keeping.running) as overdue,
        not warehouse.is_demo and keeping.purge_basis <> 'at least' as may_lose_rows,
        warehouse.timezone
    from keeping
    cross join report.warehouse
),

judged as (
    select
        *,
        coalesce(source, subject) as label,
        coalesce(
            may_lose_rows and purge_at <= greatest(clock, next_due, loaded_until + longest_gap),
            false
        ) as at_risk
    from deadlines
)

select
    judged.subject,
    judged.source,
    judged.last_success,
    judged.last_failure,
    judged.next_due,
    judged.running,
    judged.failed,
    judged.overdue,
    judged.at_risk,
    judged.oldest_held,
    case
        when judged.purge_at is not null
            then trunc(greatest(extract(epoch from judged.purge_at - judged.clock), 0) / 86400, 2)
    end as days_until_purge,
    judged.purge_basis,
    ledger.complete_days,
    ledger.open_days,
    ledger.partial_days,
    ledger.missing_days,
    nullif(
        concat_ws(
            ' ',
            case
                when judged.failed and judged.failed_command = 'check'
                    then format('The latest load of %s did not pass its checks.', judged.label)
                when judged.failed then format('The latest load of %s failed.', judged.label)
                when judged.overdue and judged.last_success is null
                    then format('No load of %s has run yet.', judged.label)
                when judged.overdue
                    then format(
                        'The load of %s is overdue: it was due on %s.',
                        judged.label,
                        (judged.next_due at time zone judged.timezone)::date
                    )
            end,
            case
                when judged.at_risk and judged.purge_at <= judged.clock
                    then format('Rows of %s may be purged before they are loaded.', judged.label)
                when judged.at_risk
                    then format('Loads of %s are too rare to beat its purge.', judged.label)
            end,
            case
                when judged.open_alerts = 1 then format('An alert about %s is open.', judged.label)
                when judged.open_alerts > 1
                    then format('%s alerts about %s are open.', judged.open_alerts, judged.label)
            end
        ),
        ''
    ) as problem,
    judged.failure,
    judged.open_alerts
from judged
left join lateral (
    select
        count(*) filter (where days.state = 'complete') as complete_days,
        count(*) filter (where days.state = 'open') as open_days,
        count(*) filter (where days.state = 'partial') as partial_days,
        count(*) filter (where days.state = 'missing') as missing_days
    from report.days
    where days.source = judged.source
) as ledger on judged.subject = 'usage'
order by judged.subject, judged.source
