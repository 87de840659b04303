-- Runs on the source: the rows up to key :last_key whose time the last load could not have counted.
-- One row.
-- noqa: disable=RF02
select
    count(*) filter (where :"is_new") as with_new_times,
    -- A restore gives the highest keys out again, but none below a row that it has kept.
    count(*) filter (
        where :"is_surely_new" and :"key" < (
            select max(:"key") from :"relation"
            where :"key" <= :last_key and not :"is_new"
        )
    ) as surely_old,
    count(*) filter (where :"is_undated") as undated
from :"relation"
where :"key" <= :last_key and (:"is_new" or :"is_undated")
