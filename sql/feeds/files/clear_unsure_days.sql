-- Note that these days lack no line of the files that a reload has read afresh as another source.
update warehouse.files
set
    unsure_days = array(
        select unnest(unsure_days)
        except
        select unnest(:days::date[])
    )
where
    source_id = :source_id
    and unsure_days && :days::date[]
    and digest in (
        select fresh.digest from warehouse.files as fresh
        where fresh.source_id = :fresh_id
    )
