-- Give all that is known of one source's files to another. Its next load joins their intervals.
with files as (  -- noqa: ST03
    update warehouse.files set source_id = :into_id
    where source_id = :from_id
    returning id
),

intervals as (  -- noqa: ST03
    update warehouse.file_coverage set source_id = :into_id
    where source_id = :from_id
    returning first_time
),

losses as (  -- noqa: ST03
    update warehouse.file_losses set source_id = :into_id
    where source_id = :from_id
    returning name
),

answers as (  -- noqa: ST03
    update warehouse.file_answers set source_id = :into_id
    where source_id = :from_id
    returning name
),

passed_over as (  -- noqa: ST03
    update warehouse.sources
    set days_passed_over = sources.days_passed_over || other.days_passed_over
    from warehouse.sources as other
    where sources.id = :into_id and other.id = :from_id
    returning sources.id
)

insert into warehouse.file_hours as kept (source_id, hour, records)
select
    :into_id as source_id,
    hour,
    records
from warehouse.file_hours
where source_id = :from_id
on conflict (source_id, hour) do update set records = kept.records + excluded.records
