-- A source's files that have any of these runs of requests. One row per file.
select
    files.*,  -- noqa: AM04
    sources.name as source
from warehouse.files
inner join warehouse.sources on files.source_id = sources.id
where files.source_id = :source_id and files.run_digests && :digests::bigint[]
order by files.id
