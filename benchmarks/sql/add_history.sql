-- Copy the last 90 days' facts and ledger back in time, under the agents of that earlier time.
with renamed as (
    select
        recent.id as recent_id,
        earlier.id as earlier_id
    from unnest(:recent::bytea[], :earlier::bytea[]) as pairs (recent, earlier)
    inner join warehouse.useragents as recent on pairs.recent = recent.digest
    inner join warehouse.useragents as earlier on pairs.earlier = earlier.digest
),

ledger as (
    insert into warehouse.days (source_id, day, events, source_rows, last_time, closed, whole)
    select
        source_id,
        day - :days_back::integer as day,
        events,
        -- The source has long since purged these days.
        0 as source_rows,
        last_time - make_interval(days => :days_back) as last_time,
        true as closed,
        true as whole
    from warehouse.days
    where day >= :first_day
)

insert into warehouse.agent_views (source_id, day, useragent_id, views)
select
    agent_views.source_id,
    agent_views.day - :days_back::integer as day,
    renamed.earlier_id,
    agent_views.views
from warehouse.agent_views
inner join renamed on agent_views.useragent_id = renamed.recent_id
where agent_views.day >= :first_day
order by day, renamed.earlier_id
