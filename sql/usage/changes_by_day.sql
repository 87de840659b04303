-- How the agents' rows have changed in the time ranges that were counted before. One row per day.
-- etl.subjects.usage.load_rule.Change describes the columns.
select
    day,
    sum(greatest(held - held_before, 0))::bigint as risen,
    sum(greatest(held_before - held, 0))::bigint as fallen,
    bool_or(held > held_before and not is_blank) as has_named_rise,
    bool_or(held <> stored) as differs,
    sum(greatest(least(held, stored) - held_before, 0))::bigint as refilled,
    count(*) filter (where least(held, stored) > held_before) as refilled_agents
from pg_temp.changes
group by day
