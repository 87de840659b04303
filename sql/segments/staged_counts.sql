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

agents as materialized (
    select
        counted.id,
        counted.digest
    from :"counted_agents" as counted
)

select
    agents.id as useragent_id,
    staged.segment,
    staged.parts,
    staged.views
from staged
inner join agents on staged.digest = agents.digest
