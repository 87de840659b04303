-- The days on which an agent has gained rows, though it has lost some on one of the :erased days
-- within a week. One row per day.
with fallen as (
    select
        useragent_id,
        array_agg(day) as days
    from pg_temp.changes
    where held < held_before and day = any(:erased::date[])
    group by useragent_id
)

select distinct changes.day
from pg_temp.changes
inner join fallen on changes.useragent_id = fallen.useragent_id
where
    changes.held > changes.held_before
    and daterange(changes.day - 7, changes.day + 7, '[]') @> any(fallen.days)
