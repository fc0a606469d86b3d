package dev.firn.tier.warehouse.sql;

import java.util.Set;

/** What a connection's settings change in the meaning of a query or in the text of its result. */
public record SessionSettings(
    boolean utf8,
    boolean standardStrings,
    boolean utc,
    boolean exactFloats,
    int version,
    Collation collation) {
  private static final Set<String> UTC = Set.of("UTC", "Etc/UTC", "GMT", "Etc/GMT", "UCT", "Zulu");

  /** Gives the row for {@link #of}, which holds until the connection's state changes. */
  public static final String SQL =
      """
      select pg_catalog.current_setting('server_encoding'),
        pg_catalog.current_setting('standard_conforming_strings'),
        pg_catalog.current_setting('TimeZone'), pg_catalog.current_setting('extra_float_digits'),
        pg_catalog.current_setting('server_version_num'),
      """
          + Collation.sql("100");

  public static SessionSettings of(String[] row) {
    return new SessionSettings(
        row[0].equals("UTF8"),
        row[1].equals("on"),
        UTC.contains(row[2]),
        Integer.parseInt(row[3]) > 0,
        Integer.parseInt(row[4]) / 10_000,
        Collation.parse(row[5]));
  }
}
