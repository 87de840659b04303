-- The counts by day and agent through DuckDB's PostgreSQL scanner, with no keys or enrichment.
create temporary table counts as
select
    useragent,
    (viewtime at time zone 'UTC')::date as usage_date,
    count(*) as usage_count
from app.viewlog
group by useragent, usage_date;

create temporary table agents as
select
    row_number() over () as id,
    distinct_agents.useragent as ua_string
from (select distinct counts.useragent from counts) as distinct_agents;

create table app.useragents as select * from agents;  -- noqa: AM04

create table app.daily_use as
select
    agents.id as useragent_id,
    counts.usage_date,
    counts.usage_count
from counts
inner join agents on counts.useragent = agents.ua_string;
