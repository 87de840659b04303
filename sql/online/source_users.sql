-- Runs on the source: who has viewed in the window. One row per user and agent, which leave as
-- bytes, since they may not be valid text.
with visits as (
    select
        :"user"::text collate "C" as user_id,
        :"agent" as agent,
        max(:"time") as last_time
    from :"relation"
    where :"in_window" and :"user" is not null
    group by 1, 2
)

select
    convert_to(user_id, getdatabaseencoding()) as user_id,
    substring(convert_to(coalesce(agent, ''), getdatabaseencoding()) for :longest_agent) as agent,
    greatest(0, extract(epoch from :clock - last_time))::float as seconds_ago
from visits
