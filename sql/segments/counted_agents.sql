-- The agents that a source has facts of on these days. One row per agent.
-- By way of the facts, since Citus cannot join a temporary table to the agents alone.
select
    useragents.id,
    useragents.digest
from warehouse.useragents
where useragents.id in (
    select agent_views.useragent_id from warehouse.agent_views
    where agent_views.source_id = :source_id and agent_views.day = any(:days::date[])
)
