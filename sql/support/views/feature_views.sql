-- People's views by how well they support each feature, of one source or all. One row per feature,
-- or none if the range has no views. An id that is not in the data is unknown for every view.
-- The classes in without_classes are left out.
create or replace function report.feature_views(
    feature_ids text[],
    first_day date,
    last_day date,
    only_source text default null,
    only_segments text[] default null,
    without_classes integer[] default null
)
returns table (
    feature text,
    supported bigint,
    partial bigint,
    unsupported bigint,
    unknown bigint,
    total bigint
)
language sql stable parallel safe
as $$
    select feature, supported, partial, unsupported, unknown, total
    from report.compared_feature_views(
        feature_ids, first_day, last_day, null, null, only_source, only_segments, without_classes
    )
$$
