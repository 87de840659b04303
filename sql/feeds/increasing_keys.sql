-- Runs on the source: the columns of :table that a sequence fills in the order of insertion, that
-- lead an index, and that this role may read. One row per column.
with filled as (
    -- Identity columns.
    select
        refobjsubid as column_number,
        objid as sequence_id
    from pg_catalog.pg_depend
    where
        refobjid = :table::regclass and classid = 'pg_catalog.pg_class'::regclass and deptype = 'i'
    union
    select
        pg_attrdef.adnum as column_number,
        pg_depend.refobjid as sequence_id
    from pg_catalog.pg_attrdef
    inner join pg_catalog.pg_depend on pg_attrdef.oid = pg_depend.objid
    where
        pg_attrdef.adrelid = :table::regclass
        and pg_depend.classid = 'pg_catalog.pg_attrdef'::regclass
        and pg_get_expr(pg_attrdef.adbin, pg_attrdef.adrelid) ~ '^nextval\([^()]*\)$'
)

select pg_attribute.attname as name
from filled
inner join pg_catalog.pg_sequence on filled.sequence_id = pg_sequence.seqrelid
inner join pg_catalog.pg_attribute on filled.column_number = pg_attribute.attnum
where
    pg_attribute.attrelid = :table::regclass
    and pg_attribute.atttypid = any('{smallint, integer, bigint}'::regtype[])
    and has_column_privilege(pg_attribute.attrelid, pg_attribute.attnum, 'select')
    -- Otherwise each session, or each node of Citus, takes its numbers from a block of its own.
    and (pg_sequence.seqincrement, pg_sequence.seqcache, pg_sequence.seqcycle) = (1, 1, false)
    and to_regclass('pg_catalog.pg_dist_partition') is null
    and exists (
        select from pg_catalog.pg_index
        where
            pg_index.indrelid = pg_attribute.attrelid
            and pg_index.indkey[0] = pg_attribute.attnum
            and pg_index.indpred is null
            and pg_index_column_has_property(pg_index.indexrelid, 1, 'orderable')
    )
order by pg_attribute.attnum
