-- The tables that some names lead to, then their partitions and heirs, then their columns.
-- It runs under the application's search path, to find each name as the application would.
with recursive named as (
  select said, c.oid
  from pg_catalog.unnest(?::pg_catalog.text[]) said
    join pg_catalog.pg_class c on c.oid = pg_catalog.to_regclass(said)::pg_catalog.oid
  where relkind in ('r', 'p', 'm')
), family as (
  select said, oid from named
  union
  select said, inhrelid from family join pg_catalog.pg_inherits on inhparent = oid
), members as (
  select said, oid, pg_catalog.concat(nspname, '.', relname) as name,
    pg_catalog.concat(pg_catalog.quote_ident(nspname), '.', pg_catalog.quote_ident(relname)) as sql,
    size,
    case when relpages > 0 and reltuples > 0 then reltuples / relpages * size / 8192
      else size / 100 end as tuples
  from family join pg_catalog.pg_class using (oid)
    join (select oid as relnamespace, nspname from pg_catalog.pg_namespace) n using (relnamespace),
    pg_catalog.pg_relation_size(oid) size
)
select what, said, name, detail, first, second, position, readable from (
  select 1, 'table', said, name, sql, tuples::pg_catalog.int8, size::pg_catalog.int8, 0, true
  from named join (select said, oid, name, sql from members) own using (said, oid)
    join (select said, pg_catalog.sum(tuples) tuples, pg_catalog.sum(size) size
          from members group by said) whole using (said)
  union all
  select 2, 'member', said, name, null, 0, 0, 0, true from members
  union all
  select 3, 'column', said, attname::pg_catalog.text, %s, atttypid::pg_catalog.int8, atttypmod, attnum,
    pg_catalog.has_column_privilege(oid, attnum, 'select')
  from named join pg_catalog.pg_attribute on attrelid = oid
  where attnum > 0 and not attisdropped
) facts (step, what, said, name, detail, first, second, position, readable)
order by step, position
