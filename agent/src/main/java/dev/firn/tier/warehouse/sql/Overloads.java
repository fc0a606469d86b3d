package dev.firn.tier.warehouse.sql;

import static java.util.stream.Collectors.joining;

import java.util.stream.Stream;

/**
 * Finds definitions that PostgreSQL might prefer to the built-in ones that are translated. The
 * result cache admits immutable code that is compiled or part of an extension, as it never has to
 * know what that code computes.
 */
public final class Overloads {
  /**
   * Gives a row if there is any. It must run under the application's search path, with the names of
   * the functions that the query calls. The {@code %} of pg_trgm is on text, and no remainder.
   */
  public static final String SQL =
      """
      with known as (select oid from pg_catalog.pg_type where oid in ($types) or typtype = 'p')
      select 1 from pg_catalog.pg_proc
      where oid >= 16384 and proname = any(?::pg_catalog.name[])
        and (proargtypes[0] in (select oid from known) or provariadic <> 0)
        and pg_catalog.pg_function_is_visible(oid)
      union all
      select 1 from pg_catalog.pg_operator
      where oid >= 16384
        and (oprname in ('=', '<>', '<', '<=', '>', '>=', '~~', '!~~', '~~*', '!~~*',
                         '||', '+', '-', '*', '/')
          or (oprname = '%' and oprright <> 25))
        and (oprleft = 0 or oprleft in (select oid from known))
        and oprright in (select oid from known) and pg_catalog.pg_operator_is_visible(oid)
      union all
      select 1 from pg_catalog.pg_cast
      where oid >= 16384 and castfunc <> 0 and castsource in (20, 21, 23) and casttarget in (25, 1043)
      union all
      select 1 from pg_catalog.pg_type
      where oid >= 16384 and typname in (select typname from pg_catalog.pg_type where oid in ($types))
        and pg_catalog.pg_type_is_visible(oid)"""
          .replace(
              "$types",
              Stream.of(Type.values())
                  .map(type -> String.valueOf(type.oid))
                  .collect(joining(", ")));

  private Overloads() {}
}
