-- The least that a load could cost: one plain scan of the two columns that it needs.
select
    count(useragent) as agents,
    max(viewtime) as last_time
from viewlog
