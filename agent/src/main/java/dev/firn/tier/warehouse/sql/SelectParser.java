package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.SYNTAX;
import static dev.firn.tier.warehouse.sql.Obstacle.TOO_COMPLEX;

import dev.firn.sql.Dialect;
import dev.firn.sql.Tokens;
import dev.firn.tier.warehouse.sql.Expr.Name;
import dev.firn.tier.warehouse.sql.Select.Derived;
import dev.firn.tier.warehouse.sql.Select.Ending;
import dev.firn.tier.warehouse.sql.Select.From;
import dev.firn.tier.warehouse.sql.Select.Item;
import dev.firn.tier.warehouse.sql.Select.Join;
import dev.firn.tier.warehouse.sql.Select.Named;
import dev.firn.tier.warehouse.sql.Select.Sort;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses the clauses of a query. A {@code WITH} query is put in wherever it is named. */
final class SelectParser {
  static final int MAX_RELATIONS = 32;

  /** Without {@code AS}, these go on with the expression or are an error. */
  private static final Set<String> NO_BARE_LABELS =
      Dialect.words(
          """
          at between char character day escape filter hour minute month operator over precision
          second uescape varying within without year
          """);

  private final Cursor in;
  private final Depth depth = new Depth();
  private final ExpressionParser expressions;
  private final Map<String, Derived> withQueries = new HashMap<>();
  private final Map<String, Integer> relationsInWithQueries = new HashMap<>();
  private final Set<String> unusedWithQueries = new HashSet<>();
  private final Set<String> tables = new LinkedHashSet<>();
  private int relations;

  SelectParser(Tokens tokens, boolean masked) {
    in = new Cursor(tokens);
    expressions = new ExpressionParser(in, depth, this::select, masked);
  }

  Query query() {
    if (in.take("with")) {
      SYNTAX.unless(!in.peek(0).is("recursive"));
      do {
        withQuery();
      } while (in.take(","));
    }
    Select select = select();
    Ending ending = ending();
    in.take(";");
    SYNTAX.unless(in.isAtEnd() && unusedWithQueries.isEmpty());
    return new Query(select, ending, tables, in.placeholders(), expressions.sawBackslash());
  }

  private void withQuery() {
    String name = in.name();
    List<String> columns = columnNames();
    in.expect("as", "(");
    SYNTAX.unless(withQueries.put(name, new Derived(in.closed(select()), name, columns)) == null);
    unusedWithQueries.add(name);
    // They count wherever it is named, or queries that name each other could grow exponentially.
    relationsInWithQueries.put(name, relations);
    relations = 0;
  }

  private Select select() {
    return depth.deeper(this::clauses);
  }

  private Select clauses() {
    in.expect("select");
    boolean distinct = in.take("distinct");
    List<Item> items = in.commaList(this::item);
    in.expect("from");
    List<From> from = in.commaList(this::joins);
    Expr where = in.take("where") ? expressions.whole() : null;
    List<Expr> groupBy = in.take("group", "by") ? in.commaList(expressions::whole) : List.of();
    Expr having = in.take("having") ? expressions.whole() : null;
    return new Select(distinct, items, from, where, groupBy, having);
  }

  private Item item() {
    if (in.take("*")) {
      return new Item(new Name("", ""), null);
    }
    if (in.peek(1).is(".") && in.peek(2).is("*")) {
      Name star = new Name(in.name(), "");
      in.expect(".", "*");
      return new Item(star, null);
    }
    Expr expr = expressions.whole();
    if (in.take("as")) {
      return new Item(expr, in.label());
    }
    boolean labelled = in.isAtName() && !NO_BARE_LABELS.contains(in.peek(0).keyword());
    return new Item(expr, labelled ? in.name() : null);
  }

  private From joins() {
    From left = relation();
    for (String kind = joinKind(); kind != null; kind = joinKind()) {
      From right = relation();
      SYNTAX.unless(in.take("on") != kind.equals("cross"));
      left = new Join(kind, left, right, kind.equals("cross") ? null : expressions.whole());
    }
    return left;
  }

  private @Nullable String joinKind() {
    for (String side : List.of("left", "right")) {
      if (in.take(side, "join") || in.take(side, "outer", "join")) {
        return side;
      }
    }
    if (in.take("cross", "join")) {
      return "cross";
    }
    return in.take("join") || in.take("inner", "join") ? "inner" : null;
  }

  private From relation() {
    TOO_COMPLEX.unless(++relations <= MAX_RELATIONS);
    if (in.take("(")) {
      if (!in.peek(0).is("select")) {
        From nested = in.closed(joins());
        SYNTAX.unless(nested instanceof Join);
        return nested;
      }
      Select select = in.closed(select());
      in.take("as");
      return new Derived(select, in.name(), columnNames());
    }
    String first = in.name();
    String second = in.take(".") ? in.label() : null;
    String alias = in.take("as") || in.isAtName() ? in.name() : second == null ? first : second;
    Derived with = second == null ? withQueries.get(first) : null;
    if (with != null) {
      unusedWithQueries.remove(first);
      relations += relationsInWithQueries.getOrDefault(first, 0);
      TOO_COMPLEX.unless(relations <= MAX_RELATIONS);
      return new Derived(with.select(), alias, with.columns());
    }
    String name = quoted(first) + (second == null ? "" : "." + quoted(second));
    tables.add(name);
    return new Named(name, alias);
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  private List<String> columnNames() {
    return in.take("(") ? in.closed(in.commaList(in::name)) : List.of();
  }

  private Ending ending() {
    List<Sort> orderBy = in.take("order", "by") ? in.commaList(this::sort) : List.of();
    Expr limit = limit();
    Expr offset = null;
    if (in.take("offset")) {
      offset = expressions.constant();
      takeRows();
    }
    return new Ending(orderBy, limit == null ? limit() : limit, offset);
  }

  private @Nullable Expr limit() {
    if (in.take("limit")) {
      return expressions.constant();
    }
    if (!in.take("fetch", "first") && !in.take("fetch", "next")) {
      return null;
    }
    Expr count = expressions.constant();
    SYNTAX.unless(takeRows() && in.take("only"));
    return count;
  }

  private boolean takeRows() {
    return in.take("rows") || in.take("row");
  }

  private Sort sort() {
    Expr expr = expressions.whole();
    boolean descending = !in.take("asc") && in.take("desc");
    boolean nullsFirst = in.take("nulls", "first") || (!in.take("nulls", "last") && descending);
    return new Sort(expr, descending, nullsFirst);
  }
}
