-- Runs on the source: the highest key within :range, among the table's last rows. One row.
-- Filtering first would read the whole of every partition that has no row in the range.
with last_rows as (
    select
        :"key" as row_key,
        :"range" as is_in_range
    from :"relation"
    where :"key" is not null
    order by row_key desc
    limit 1000
)

select max(row_key) as highest
from last_rows
where is_in_range
