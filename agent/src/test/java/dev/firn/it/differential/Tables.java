package dev.firn.it.differential;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Generated tables, all with the same columns. One holds extremes, and one is empty. */
final class Tables {
  /** As often as queries should pick each. */
  static final List<String> NAMES =
      List.of("few", "few", "few", "many", "many", "many", "wild", "wild", "empty");

  /** Columns that the warehouse must leave to the database, for all or for some operations. */
  private static final String AWKWARD =
      "free numeric, broken numeric(5,2), worded text collate \"en-x-icu\", ancient date";

  private Tables() {}

  static void create(Connection connection, long seed) throws SQLException {
    Dice dice = new Dice(seed);
    String columns =
        Stream.of(Kind.values()).flatMap(kind -> kind.columns.stream()).collect(joining(", "));
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          """
          create function fitted(value text, sample anyelement, type text) returns anyelement as $$
          begin
            execute format('select %L::%s', value, type) into sample;
            return sample;
          exception when data_exception then return null;
          end $$ language plpgsql""");
      for (Map.Entry<String, Integer> size :
          new TreeMap<>(Map.of("few", 9, "many", 40, "wild", 25, "empty", 0)).entrySet()) {
        String table = size.getKey();
        statement.execute("drop table if exists " + table);
        statement.execute(
            "create table %s (id integer primary key, %s, %s)".formatted(table, columns, AWKWARD));
        for (int id = 1; id <= size.getValue(); id++) {
          statement.execute(
              "insert into %s values (%s, %s)"
                  .formatted(table, id, row(dice, table.equals("wild"))));
        }
        statement.execute(
            """
            update %s set positive = abs(positive / 2) + 1, code = substr(md5(code), 1, 2) || 'aB',
              free = price / 3, broken = case when id = 2 then 'NaN' else share end, worded = body,
              ancient = case when id = 3 then '0044-03-15 BC' else born end"""
                .formatted(table));
      }
      statement.execute("drop function fitted; analyze few, many, wild, empty");
    }
  }

  static Stream<String> copyable() {
    Stream<String> typed =
        Stream.of(Kind.values()).flatMap(kind -> kind.columns.stream()).map(Kind::nameOf);
    return Stream.concat(typed, Stream.of("worded"));
  }

  /** A value that its column cannot hold becomes a null. */
  private static String row(Dice dice, boolean wild) {
    List<String> cells = new ArrayList<>();
    for (Kind kind : Kind.values()) {
      for (String column : kind.columns) {
        String type = column.substring(column.indexOf(' ') + 1);
        String value = dice.oneIn(7) ? "null" : Constants.quoted(dice.value(kind, wild));
        cells.add("fitted(%s, null::%s, '%s')".formatted(value, type, type));
      }
    }
    return String.join(", ", cells);
  }
}
