-- Runs on the source: the functions that the text :relation or a view among :tables may call,
-- directly or not. They are found by name, since a function's calls are not catalogued. One row.
with recursive functions as (
    select
        pg_proc.oid as function_id,
        lower(pg_proc.proname) as word
    from pg_catalog.pg_proc
    where
        -- PostgreSQL's own thousands have lower ids, so the index skips them.
        pg_proc.oid >= 16384
        and pg_proc.prokind = 'f'
        and pg_proc.pronamespace <> 'pg_catalog'::regnamespace
),

texts (function_id, body) as (
    select
        0::oid as function_id,
        :relation::text as body
    union
    select
        0::oid as function_id,
        pg_get_viewdef(pg_class.oid) as body
    from pg_catalog.pg_class
    where pg_class.oid = any(:tables::text[]::regclass[]) and pg_class.relkind = 'v'
    union
    select
        functions.function_id,
        pg_get_functiondef(functions.function_id) as body
    from texts
    cross join lateral regexp_matches(texts.body, '("[^"]+"|[\w$]+)\s*\(', 'g') as calls
    inner join functions on functions.word = lower(btrim(calls[1], '"'))
)

select
    coalesce(array_agg(pg_proc.proowner::bigint) filter (where pg_proc.prosecdef), '{}') as owners,
    coalesce(bool_or(pg_proc.proconfig::text like '%row_security=%'), false) as sets_row_security
from texts
inner join pg_catalog.pg_proc on texts.function_id = pg_proc.oid and pg_proc.oid >= 16384
