-- A source's files that may have lines between two times. One row per file. One with no first time
-- is taken to span a month at most.
select
    files.id,
    files.skipped
from warehouse.files
where
    files.source_id = :source_id
    and files.last_time >= :first_time
    and coalesce(files.first_time, files.last_time - interval '32 days') <= :last_time
order by files.last_time, files.id
