package dev.firn.tier.warehouse;

import static java.util.stream.Collectors.joining;

import dev.firn.tier.warehouse.sql.Column;
import dev.firn.tier.warehouse.sql.Scan;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Tells which stripes of a copy may hold a value, or a substring. Its keys stand for whole values,
 * or for every run of five characters.
 */
final class AccessPath {
  private static final int GRAM = 5;
  private static final int MAX_TERMS = 100;
  private static final int MAX_GRAMS_SOUGHT = 32;

  // A look-up has one key and must miss thousands of stripes; a substring has several.
  private static final int BITS_PER_VALUE = 32;
  private static final int PROBES_PER_VALUE = 7;
  private static final int BITS_PER_GRAM = 4;
  private static final int PROBES_PER_GRAM = 2;

  /** A value that is in more of the stripes than one in this many is found as fast by a scan. */
  private static final int SELECTIVITY = 32;

  /** The commonest look-up is spared a query for its hash: an integer is its own key. */
  private static final Set<String> INTEGER_TYPES = Set.of("SMALLINT", "INTEGER", "BIGINT");

  private static final Pattern INTEGER =
      Pattern.compile("CAST\\('(-?\\d{1,18})' AS \\w*INT\\w*\\)");

  /** A column, and how it is searched. */
  record Target(Column column, boolean substring) {
    static Target of(Scan.Search search) {
      return new Target(Reading.unmeasured(search.column()), search.substring());
    }
  }

  private final Target target;
  private final StripeFilters filters;

  private AccessPath(Target target, StripeFilters filters) {
    this.target = target;
    this.filters = filters;
  }

  /** Whether a path could narrow this search down. */
  static boolean helps(Scan.Search search) {
    return search.substring()
        ? search.terms().stream().anyMatch(term -> term.length() >= GRAM)
        : search.terms().size() <= MAX_TERMS;
  }

  /**
   * Null if the column has too few different values.
   *
   * @param check is run now and then, and throws to stop the work
   */
  static @Nullable AccessPath build(Copy copy, Target target, Path file, Runnable check)
      throws SQLException, IOException {
    try (Connection connection = copy.engine.connect();
        Statement statement = connection.createStatement()) {
      String column = target.column.engineName();
      String grams = target.substring ? "avg(greatest(strlen(%s) - 4, 1))".formatted(column) : "1";
      double keysPerRow;
      try (ResultSet row =
          statement.executeQuery(
              "SELECT approx_count_distinct(%s), %s FROM %s"
                  .formatted(column, grams, copy.relation()))) {
        row.next();
        if (row.getLong(1) * copy.stripes() < SELECTIVITY * copy.rows && copy.stripes() > 1) {
          return null;
        }
        keysPerRow = Math.max(1, row.getDouble(2));
      }
      long keys = (long) (keysPerRow * Math.min(copy.rows, Copy.ROWS_PER_STRIPE));
      StripeFilters filters =
          target.substring
              ? new StripeFilters(file, keys * BITS_PER_GRAM, PROBES_PER_GRAM)
              : new StripeFilters(file, keys * BITS_PER_VALUE, PROBES_PER_VALUE);
      AccessPath path = new AccessPath(target, filters);
      try {
        path.fill(copy, statement, check);
        return path;
      } catch (Throwable e) {
        path.delete();
        throw e;
      }
    }
  }

  private void fill(Copy copy, Statement statement, Runnable check)
      throws SQLException, IOException {
    String column = target.column.engineName();
    String select =
        "SELECT %1$s, %2$s FROM %3$s WHERE %4$s IS NOT NULL AND %1$s BETWEEN "
            .formatted(
                Copy.STRIPE, target.substring ? column : keyOf(column), copy.relation(), column);
    for (int first = 0; first < copy.stripes(); first += StripeFilters.GROUP) {
      StripeFilters.Group group = filters.newGroup();
      // A few stripes at a time, since a whole result is held outside the engine's memory limit.
      for (int from = first; from < first + StripeFilters.GROUP; from += 8) {
        check.run();
        try (ResultSet rows = statement.executeQuery(select + from + " AND " + (from + 7))) {
          while (rows.next()) {
            add(rows, group);
          }
        }
      }
      filters.append(group);
    }
  }

  private void add(ResultSet row, StripeFilters.Group group) throws SQLException {
    int stripe = row.getInt(1);
    if (!target.substring) {
      group.add(stripe, row.getLong(2));
      return;
    }
    String text = row.getString(2);
    for (int at = 0; at + GRAM <= text.length(); at++) {
      group.add(stripe, gram(text, at));
    }
  }

  /** Takes out the stripes that cannot hold a match. */
  void narrow(BitSet stripes, List<String> terms, Statement statement)
      throws SQLException, IOException {
    if (target.substring) {
      long[] grams =
          terms.stream().flatMapToLong(AccessPath::grams).limit(MAX_GRAMS_SOUGHT).toArray();
      stripes.and(filters.withAll(grams));
    } else if (!terms.isEmpty() && terms.size() <= MAX_TERMS) {
      BitSet any = new BitSet();
      for (long key : keys(terms, statement)) {
        any.or(filters.withAll(key));
      }
      stripes.and(any);
    }
  }

  /** A literal that its cast changes equals no value of the column, so its key does not matter. */
  private long[] keys(List<String> literals, Statement statement) throws SQLException {
    String type = target.column.engineType();
    List<Matcher> integers = literals.stream().map(INTEGER::matcher).toList();
    if (INTEGER_TYPES.contains(type) && integers.stream().allMatch(Matcher::matches)) {
      return integers.stream().mapToLong(integer -> Long.parseLong(integer.group(1))).toArray();
    }
    String sql =
        literals.stream()
            .map(literal -> keyOf("TRY_CAST(" + literal + " AS " + type + ")"))
            .collect(joining(", ", "SELECT ", ""));
    try (ResultSet row = statement.executeQuery(sql)) {
      row.next();
      long[] keys = new long[literals.size()];
      for (int i = 0; i < keys.length; i++) {
        keys[i] = row.getLong(i + 1);
      }
      return keys;
    }
  }

  private String keyOf(String value) {
    boolean integer = INTEGER_TYPES.contains(target.column.engineType());
    return integer ? value : "(hash(" + value + ") >> 1)::BIGINT";
  }

  private static LongStream grams(String text) {
    return IntStream.rangeClosed(0, text.length() - GRAM).mapToLong(at -> gram(text, at));
  }

  private static long gram(String text, int at) {
    long key = 0;
    for (int i = at; i < at + GRAM; i++) {
      key = key * 4_099 + text.charAt(i);
    }
    return key;
  }

  long bytes() {
    return filters.bytes();
  }

  void delete() throws IOException {
    filters.delete();
  }
}
