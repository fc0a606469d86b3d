package dev.firn.tier.warehouse.sql;

import java.util.Locale;
import java.util.regex.Pattern;

/**
 * How a column's text compares.
 *
 * @param locale the provider's letter, then the locales for order and for case, with colons between
 */
public record Collation(long oid, boolean deterministic, String locale) {
  private static final long DEFAULT = 100;
  private static final Pattern BYTEWISE = Pattern.compile("b:.*|c:(c|posix):.*");

  /** Older C libraries put some letters beyond ASCII elsewhere. */
  private static final Pattern BYTEWISE_IN_ASCII = Pattern.compile("c:c\\.utf-?8:.*");

  /** In Turkish and its kin, the capital of i is not I. */
  private static final Pattern DOTLESS_I = Pattern.compile(":(tr|tur|az|crh|tt|ku)");

  /**
   * A PostgreSQL expression for {@link #parse}. Catalog columns that only some versions have are
   * read through JSON.
   *
   * @param oid an expression for a collation's OID, such as {@code a.attcollation}
   */
  public static String sql(String oid) {
    return """
        (select pg_catalog.concat_ws(' ', firn_c.oid, firn_c.collisdeterministic::text,
          case when firn_c.collprovider = 'd'
          then pg_catalog.concat_ws(':', coalesce(firn_j.d ->> 'datlocprovider', 'c'),
            firn_j.d ->> 'datlocale', firn_j.d ->> 'daticulocale', firn_d.datcollate, firn_d.datctype)
          else pg_catalog.concat_ws(':', firn_c.collprovider,
            firn_j.c ->> 'colllocale', firn_j.c ->> 'colliculocale', firn_c.collcollate, firn_c.collctype) end)
        from pg_catalog.pg_collation firn_c, pg_catalog.pg_database firn_d,
          lateral (select pg_catalog.to_jsonb(firn_c) c, pg_catalog.to_jsonb(firn_d) d) firn_j
        where firn_c.oid = %s and firn_d.datname = pg_catalog.current_database())"""
        .formatted(oid);
  }

  public static Collation parse(String text) {
    String[] parts = text.split(" ", 3);
    return new Collation(
        Long.parseLong(parts[0]), parts[1].equals("true"), parts[2].toLowerCase(Locale.ROOT));
  }

  boolean isDefault() {
    return oid == DEFAULT;
  }

  /** Whether it orders by code point, as the engine does. */
  boolean isBytewise(boolean ascii) {
    return BYTEWISE.matcher(locale).matches()
        || (ascii && BYTEWISE_IN_ASCII.matcher(locale).matches());
  }

  boolean foldsAsciiPlainly() {
    return !DOTLESS_I.matcher(locale).find();
  }
}
