package dev.firn.it.cache;

import dev.firn.it.harness.Vendor;
import java.util.List;

/** Column types, each with awkward values. A line is a type and its values, parted by bars. */
public final class Samples {
  public record Column(String type, List<String> values) {}

  private static final String COMMON =
      """
      smallint | 0 | -32768
      int | 1 | 2147483647
      bigint | 300 | -9223372036854775807
      decimal(20, 4) | 0.5 | -1234567890123456.789
      real | 0.1 | 1e30
      double precision | 0.1 | -1e300
      boolean | true | false
      char(5) | 'a' | ''
      varchar(40) | '12' | 'é😀' | ' true' | '2020-02-29 01:02:03'
      date | '2020-02-29' | '1582-10-10'
      time | '00:00:00' | '23:59:59'
      """;

  private static final String POSTGRES =
      """
      numeric | 'NaN' | 1e-20 | 'Infinity'
      float8 | 'NaN' | '-Infinity' | '-0'
      money | 1234.5 | -1
      bytea | '\\x00ff27' | ''
      date | 'infinity' | '0044-03-15 BC'
      time | '24:00:00' | '01:02:03.456789'
      timetz | '01:02:03.5+05:45'
      timestamp | '2021-03-14 02:30:00.123456' | '-infinity' | '1582-10-10'
      timestamptz | '2021-11-07 05:30:00.123456+00' | 'infinity'
      interval | '1 year 2 days 3.5 seconds'
      uuid | 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'
      json | '{"a":  1}'
      jsonb | '[1, null]'
      xml | '<a>b</a>'
      bit(1) | B'1'
      varbit | B'101'
      inet | '192.0.2.1/24'
      point | '(1,2)'
      box | '(1,2),(3,4)'
      int4range | '[1,3)'
      "char" | 'x'
      int[] | '{1,null}' | '{{1},{2}}' | '{}'
      text[] | '{"a,b",NULL}'
      bytea[] | array['\\x01'::bytea]
      timestamptz[] | '{2020-01-01 00:00+00}'
      mood | 'sad'
      u | row(1, 2)
      """;

  private static final String MYSQL =
      """
      tinyint(1) | 0 | 5
      bigint unsigned | 18446744073709551615
      bit(9) | b'100000001'
      year | 2020
      time(6) | '-838:59:59' | '01:02:03.456789'
      datetime(6) | '2021-03-14 02:30:00.123456'
      timestamp(6) null | '2021-11-07 05:30:00.123456'
      varbinary(9) | x'00ff27' | ''
      blob | x'00ff'
      text character set latin1 | 'é'
      json | '{"a":  1}'
      enum('sad', 'ok') | 'ok'
      set('a', 'b') | 'a,b'
      """;

  private static final String H2 =
      """
      decfloat | 'NaN' | 1e-20
      varbinary(9) | x'00ff27'
      time(9) with time zone | '01:02:03.5+05:45'
      timestamp(9) | '2021-03-14 02:30:00.123456789'
      timestamp with time zone | '2021-11-07 05:30:00.123456+01'
      interval day | interval '2' day
      uuid | 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'
      json | json '{"a":  1}'
      enum('sad', 'ok') | 'ok'
      int array | array[1, null]
      """;

  private static final String SQLITE =
      """
      blob | x'00ff27' | x'' | 1 | 1.5 | 'text'
      timestamp | '2021-03-14 02:30:00.123' | 1600000000000 | 2459000.5
      """;

  /** It hands out its tables' own bytes, so these are what a spoilt array would hold. */
  private static final String HSQLDB =
      """
      tinyint | 0 | -128
      varbinary(9) | x'3737'
      timestamp(9) | '2021-03-14 02:30:00.123456789'
      time with time zone | '01:02:03+05:45'
      timestamp with time zone | '2021-11-07 05:30:00.123456+01:00'
      uuid | '37373737-3737-3737-3737-373737373737'
      interval day | interval '2' day
      """;

  private static final String DERBY =
      """
      varchar(9) for bit data | x'00ff27'
      timestamp | '2021-03-14 02:30:00.123456789'
      """;

  private Samples() {}

  public static List<Column> of(Vendor vendor) {
    String own =
        switch (vendor) {
          case POSTGRES -> POSTGRES;
          case MARIADB, MYSQL -> MYSQL;
          case H2, H2_SERVER -> H2;
          case SQLITE -> SQLITE;
          case HSQLDB -> HSQLDB;
          case DERBY -> DERBY;
        };
    // HSQLDB knows that the calendar skipped that day.
    return ((vendor == Vendor.HSQLDB ? COMMON.replace("1582-10-10", "1582-10-04") : COMMON) + own)
        .lines()
        .map(line -> List.of(line.split(" \\| ")))
        .map(parts -> new Column(parts.get(0), parts.subList(1, parts.size())))
        .toList();
  }
}
