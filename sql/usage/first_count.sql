-- Runs on the source: the census and the count by agent, in one pass. One row per bin of time,
-- with its row_count; and one per agent, with its views on each day that lies between two edges.
select
    substring(convert_to(coalesce(agent, ''), getdatabaseencoding()) for :longest_agent) as bytes,
    array_agg(day_number)::text as day_numbers,
    array_agg(views)::text as views,
    sum(views) filter (where is_census)::bigint as row_count,
    min(first_time) filter (where isfinite(bin)) as first_time,
    max(last_time) filter (where isfinite(bin)) as last_time,
    sum(checksum) filter (where is_census)::bigint as checksum,
    bin = 'infinity' as is_future
from :"slices" as counts  -- noqa: AL05
where is_census or day_number between 1 and :days
group by agent, is_census, bin
