-- A source's alerts, open and accepted. One row per alert.
select
    id,
    kind,
    key,
    days,
    lower(days) as first_day,
    upper(days) - 1 as last_day,
    accepted_at
from warehouse.alerts
where subject = :subject and source is not distinct from :source
