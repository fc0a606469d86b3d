package dev.firn.it.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Generates one query: joins, subqueries, grouping, order and limits around {@link Terms}. */
final class Generator {
  private static final Map<Kind, List<String>> AWKWARD =
      Map.of(
          Kind.DECIMAL,
          List.of("free", "broken"),
          Kind.TEXT,
          List.of("worded"),
          Kind.DATE,
          List.of("ancient"));

  private final Dice dice;
  private final Constants constants;
  private final List<String> withQueries = new ArrayList<>();
  private int aliases;

  /** A {@code FROM} list, and a column of any kind from it. */
  private record Source(String sql, Function<Kind, String> columns) {}

  private Generator(long shapeSeed, long valueSeed) {
    dice = new Dice(shapeSeed);
    constants = new Constants(dice, new Dice(valueSeed));
  }

  /** Queries with the same first seed differ only in their constants. */
  static Trial trial(long shapeSeed, long valueSeed) {
    return new Generator(shapeSeed, valueSeed).query();
  }

  private Trial query() {
    Source source = source();
    Terms rows = terms(source.columns);
    List<String> items = new ArrayList<>();
    String grouping = "";
    boolean grouped = dice.oneIn(2);
    Terms results = grouped ? terms(rows::aggregate) : rows;
    if (grouped && !dice.oneIn(3)) {
      grouping = " group by " + dice.some(2, () -> key(rows, items));
    }
    if (grouped && dice.oneIn(4)) {
      grouping +=
          " having "
              + (dice.oneIn(5) ? subquery(results, terms(this::constant)) : results.condition(0));
    }
    for (int more = 1 + dice.below(3); more > 0; more--) {
      Kind kind = rows.kind();
      String item =
          !grouped && dice.oneIn(15) ? scalar(kind, rows) : results.of(kind, grouped ? 1 : 2);
      items.add(item + " as c" + (items.size() + 1));
    }
    String select = (dice.oneIn(8) ? "select distinct " : "select ") + String.join(", ", items);
    String body = select + " from " + source.sql + where(rows) + grouping;
    List<Integer> sortedBy = new ArrayList<>();
    String order = dice.oneIn(2) ? "" : order(items.size(), results, sortedBy);
    String with = withQueries.isEmpty() ? "" : "with " + String.join(", ", withQueries) + " ";
    return constants.finish(with + body + order, sortedBy, !dice.oneIn(8));
  }

  private String constant(Kind kind) {
    return constants.of(kind);
  }

  private String key(Terms rows, List<String> items) {
    String key = rows.of(rows.kind(), 1);
    items.add(key + " as c" + (items.size() + 1));
    return dice.of(
        key, "c" + items.size(), String.valueOf(items.size()), String.valueOf(items.size()));
  }

  private String order(int columns, Terms results, List<Integer> sortedBy) {
    List<String> keys = new ArrayList<>();
    // A key that is not shown leaves the order open, unless all that is shown follows it.
    if (dice.oneIn(5)) {
      keys.add(results.of(results.kind(), 1) + dice.of("", " desc"));
    }
    int first = dice.below(columns);
    for (int i = keys.isEmpty() && dice.oneIn(3) ? 1 : columns; i > 0; i--) {
      int position = 1 + (first + i) % columns;
      sortedBy.add(position);
      keys.add(
          dice.of("", "c")
              + position
              + dice.of("", " asc", " desc")
              + dice.of("", "", " nulls first", " nulls last"));
    }
    String window =
        switch (dice.below(7)) {
          case 0 -> " limit " + constants.small(0, 9);
          case 1 -> " limit " + constants.small(1, 5) + " offset " + constants.small(0, 5);
          case 2 ->
              " offset " + constants.small(0, 3) + dice.of("", " rows fetch first 3 rows only");
          default -> "";
        };
    return " order by " + String.join(", ", keys) + window;
  }

  private String where(Terms rows) {
    return switch (dice.below(8)) {
      case 0, 1 -> "";
      case 2 -> " where " + subquery(rows, rows);
      case 3 -> " where " + rows.condition(0) + dice.of(" and ", " or ") + subquery(rows, rows);
      default -> " where " + rows.condition(1);
    };
  }

  private String subquery(Terms subjects, Terms outer) {
    Kind kind = subjects.kind();
    if (dice.oneIn(3)) {
      return subjects.of(kind, 0) + subjects.comparison() + scalar(kind, outer);
    }
    Source source = table();
    Terms inner = terms(source.columns);
    String rest = " from " + source.sql + correlation(inner, outer) + ")";
    String not = dice.of("", "not ");
    return dice.oneIn(2)
        ? not + "exists (select " + dice.of("*", "1") + rest
        : subjects.of(kind, 1) + " " + not + "in (select " + inner.of(inner.akin(kind), 1) + rest;
  }

  private String scalar(Kind kind, Terms outer) {
    Source source = table();
    Terms inner = terms(source.columns);
    String value =
        dice.oneIn(12) ? inner.of(kind, 0) : terms(inner::aggregate).of(kind, dice.below(2));
    return "(select " + value + " from " + source.sql + correlation(inner, outer) + ")";
  }

  private String correlation(Terms inner, Terms outer) {
    return switch (dice.below(5)) {
      case 0 -> "";
      case 1 -> " where " + inner.condition(0);
      case 2 -> " where " + link(inner, outer) + dice.of(" and ", " or ") + inner.condition(0);
      case 3 -> " where " + link(inner, outer) + " and " + link(inner, outer);
      default -> " where " + link(inner, outer);
    };
  }

  private String link(Terms left, Terms right) {
    Kind kind = left.kind();
    return left.of(kind, 0)
        + (dice.oneIn(4) ? left.comparison() : " = ")
        + right.of(left.akin(kind), 0);
  }

  private Source source() {
    Source source = relation();
    for (int joins = dice.oneIn(3) ? (dice.oneIn(5) ? 2 : 1) : 0; joins > 0; joins--) {
      Source left = source;
      Source right = relation();
      Function<Kind, String> both = kind -> (dice.oneIn(2) ? left : right).columns.apply(kind);
      String on =
          link(terms(left.columns), terms(right.columns))
              + (dice.oneIn(3) ? " and " + terms(both).condition(0) : "");
      String join =
          dice.of(" join ", " inner join ", " left join ", " left outer join ", " right join ");
      source =
          new Source(
              left.sql
                  + (joins == 1 && dice.oneIn(12)
                      ? ", " + right.sql
                      : join + right.sql + " on " + on),
              both);
    }
    return source;
  }

  /** A subquery has a column for each kind, of which two are computed. */
  private Source relation() {
    Source table = table();
    if (!dice.oneIn(8)) {
      return table;
    }
    Terms rows = terms(table.columns);
    boolean grouped = dice.oneIn(2);
    List<String> items = new ArrayList<>();
    for (Kind kind : Kind.values()) {
      boolean number = kind == Kind.INTEGER || kind == Kind.DECIMAL;
      items.add(
          (number && grouped ? rows.aggregate(kind) : rows.of(kind, number ? 1 : 0))
              + " as of_"
              + kind);
    }
    String query =
        "(select "
            + String.join(", ", items)
            + " from "
            + table.sql
            + (grouped ? " group by 3, 4, 5, 6, 7, 8, 9, 10)" : ")");
    String alias = "q" + aliases++;
    boolean named = dice.oneIn(3);
    if (named) {
      withQueries.add(alias + " as " + query);
    }
    return new Source(named ? alias : query + " " + alias, kind -> alias + ".of_" + kind);
  }

  private Source table() {
    String alias = "t" + aliases++;
    return new Source(dice.of(Tables.NAMES) + " " + alias, kind -> alias + "." + column(kind));
  }

  private String column(Kind kind) {
    return AWKWARD.containsKey(kind) && dice.oneIn(40)
        ? dice.of(AWKWARD.get(kind))
        : Kind.nameOf(dice.of(kind.columns));
  }

  private Terms terms(Function<Kind, String> columns) {
    return new Terms(dice, constants, columns);
  }
}
