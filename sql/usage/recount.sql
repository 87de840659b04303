-- Runs on the source: the views in the time ranges between pairs of edges. One row per agent and
-- segment, which are sent as bytes, since they may not be valid text.
select
    substring(convert_to(coalesce(agent, ''), getdatabaseencoding()) for :longest_agent) as bytes,
    array_agg(bucket / 2 + :first_part::integer)::text as time_ranges,
    array_agg(views)::text as views,
    convert_to(segment, getdatabaseencoding()) as segment_bytes
from :"slices" as counts  -- noqa: AL05
group by agent, segment
