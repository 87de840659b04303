-- The staged counts that have a segment, with their agents' ids. One row per staged row.
with staged as materialized (
    select
        digest,
        segment,
        parts,
        views
    from pg_temp.staged_counts
    where segment is not null
),

-- By way of the facts: Citus cannot join a temporary table to the agents alone.
agents as materialized (
    select
        useragents.id,
        useragents.digest
    from warehouse.useragents
    where useragents.id in (
        select agent_views.useragent_id from warehouse.agent_views
        where agent_views.source_id = :source_id and agent_views.day = any(:days::date[])
    )
)

select
    agents.id as useragent_id,
    staged.segment,
    staged.parts,
    staged.views
from staged
inner join agents on staged.digest = agents.digest
