package dev.firn.it.differential;

import java.util.List;

/** A family of types, with its columns in each generated table and the values that they hold. */
@SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable.
enum Kind {
  INTEGER(
      "i2 smallint, i4 integer, i8 bigint, positive integer",
      "0|1|-1|2|3|5|7|-7|10|100|-128|9999|10000",
      "32767|-32768|2147483647|-2147483648|46341|9223372036854775807|-9223372036854775808|9007199254740993"),
  DECIMAL(
      "price numeric(12,2), fine numeric(20,5), share numeric(4,4), vast numeric(38,1)",
      "0|0.00|1|1.0|-1.5|0.5|2.5|0.05|0.0001|0.3333|-0.125|7|99.995|100.10|9999|10000.00|12345.678",
      "9999999999.99|-9999999999.99|999999999999999.99999|0.00001|-0.9999|1e-7|1e3|9999999999999999999999999999999999999.9"),
  FLOAT(
      "f4 real, f8 double precision",
      "0|1|-1|0.1|0.5|2.5|100.1|1e6|123456.7|1e15|0.0001|0.00001|NaN",
      "Infinity|-Infinity|1e23|2e23|5e-324|1.7976931348623157e308|16777217|3.4028235e38|1.4e-45|0.30000000000000004"),
  TEXT(
      "body text, title varchar(12), code text",
      "|a|A|ab|a |aB|b| a|abc|a_c|a%|B|z|10|9|it's",
      "é|É|e\u0301|ß|😀|\uFFFD|a\\b|\\|a\tb|a\nb|a\u00a0b|İ|日本語|?|--|$1|\"|a\u007f|ÿ"),
  PADDED("tag char(5), letter char(1)", "|a|A|ab|a |b| a|abc|z", "é|😀|a\t|a\\|abcde"),
  DATE(
      "born date, due date",
      "2024-02-29|2024-01-31|2023-12-31|2024-01-01|2000-01-01|1969-12-31|2021-01-03|2024-03-31",
      "0001-01-01|9999-12-31|1582-10-10|1900-02-28|infinity|-infinity"),
  TIMESTAMP(
      "seen timestamp",
      "2024-02-29 00:00:00|2024-01-31 23:59:59.999999|2024-01-01 00:00:00|1969-12-31 23:59:59.5|2024-03-31 01:30:00|2000-01-01 12:00:00.12",
      "0001-01-01 00:00:00|9999-12-31 23:59:59.999999|1582-10-10 10:10:10|infinity|-infinity"),
  TIMESTAMPTZ(
      "sent timestamptz",
      "2024-02-29 00:00:00+00|2024-01-01 05:30:00+05:30|2023-12-31 23:00:00-02|2024-03-31 01:30:00.25+00|1969-12-31 23:59:59+00",
      "0001-01-02 00:00:00+00|9999-12-30 23:59:59.999999+00|infinity|-infinity"),
  BOOLEAN("flag boolean", "true|false", "t|f"),
  UUID(
      "token uuid",
      "00000000-0000-0000-0000-000000000000|7fffffff-ffff-ffff-ffff-ffffffffffff|80000000-0000-0000-8000-000000000000",
      "FFFFFFFF-FFFF-FFFF-FFFF-FFFFFFFFFFFF|80000000-0000-0000-7000-000000000001");

  /** Each a name and a type. */
  final List<String> columns;

  final List<String> tame;
  final List<String> wild;

  Kind(String columns, String tame, String wild) {
    this.columns = List.of(columns.split(", ", -1));
    this.tame = List.of(tame.split("\\|", -1));
    this.wild = List.of(wild.split("\\|", -1));
  }

  static String nameOf(String column) {
    return column.substring(0, column.indexOf(' '));
  }
}
