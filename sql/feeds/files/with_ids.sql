-- The files that have these ids. One row per file.
select
    files.*,  -- noqa: AM04
    sources.name as source
from warehouse.files
inner join warehouse.sources on files.source_id = sources.id
where files.id = any(:ids::bigint[])
