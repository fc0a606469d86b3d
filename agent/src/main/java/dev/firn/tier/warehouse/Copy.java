package dev.firn.tier.warehouse;

import static java.util.stream.Collectors.joining;

import dev.firn.cache.Basis;
import dev.firn.model.WarehouseStats.TableCopy;
import dev.firn.tier.warehouse.sql.Bounds;
import dev.firn.tier.warehouse.sql.Column;
import dev.firn.tier.warehouse.sql.Scan;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Some columns of a table, as one snapshot saw them. Its rows never change. */
final class Copy {
  /** DuckDB's row group, for which it keeps each column's minimum and maximum. */
  static final int ROWS_PER_BLOCK = 122_880;

  /** DuckDB's vector. Each row holds the number of its stripe, so that one can be read alone. */
  static final int ROWS_PER_STRIPE = 2_048;

  static final String STRIPE = "firn_stripe";
  static final String TABLE = "t";

  /** Planning and reading a stripe on its own takes as long as scanning this many. */
  private static final int STRIPES_PER_SEEK = 32;

  private static final int FEW_SEEKS = 4;
  private static final int MOST_SEEKS = 100;

  final Engine engine;
  final String database;
  final String table;
  final Basis basis;
  final long rows;

  /** Its snapshot was taken before this moment. */
  final long finishedAt = System.nanoTime();

  final Map<AccessPath.Target, AccessPath> paths = new ConcurrentHashMap<>();
  volatile long lastUsed = finishedAt;

  private final Set<Column> columns;
  private final Map<Column, Bounds> bounds;
  private final Map<AccessPath.Target, Integer> searches = new ConcurrentHashMap<>();

  /**
   * @param bounds of each column but those that held a value which the engine cannot
   */
  Copy(Engine engine, Order order, String database, long rows, Map<Column, Bounds> bounds) {
    this.engine = engine;
    this.database = database;
    this.table = order.relation().name();
    this.basis = order.basis();
    this.columns = Set.copyOf(order.columns());
    this.rows = rows;
    this.bounds = bounds;
  }

  static long blocksOf(long rows) {
    return (rows + ROWS_PER_BLOCK - 1) / ROWS_PER_BLOCK;
  }

  static long blocksOf(BitSet stripes) {
    return stripes.stream()
        .map(stripe -> stripe / (ROWS_PER_BLOCK / ROWS_PER_STRIPE))
        .distinct()
        .count();
  }

  int stripes() {
    return (int) ((rows + ROWS_PER_STRIPE - 1) / ROWS_PER_STRIPE);
  }

  String relation() {
    return database + '.' + TABLE;
  }

  Set<Column> columns() {
    return columns;
  }

  boolean fits(Set<Column> wanted) {
    return bounds.keySet().containsAll(wanted);
  }

  /** Those that are here get their bounds. */
  List<Column> measured(List<Column> all) {
    return all.stream().map(this::measured).toList();
  }

  private Column measured(Column column) {
    Bounds known = bounds.get(column);
    return known == null ? column : column.with(known);
  }

  /** Counts a search, and returns how many there have been. */
  int searched(AccessPath.Target target) {
    return searches.merge(target, 1, Integer::sum);
  }

  /** The stripes that may hold a match; null unless they are few. */
  @Nullable BitSet stripesFor(Scan scan, Statement statement) throws SQLException, IOException {
    BitSet candidates = new BitSet();
    candidates.set(0, stripes());
    for (Scan.Search search : scan.searches()) {
      AccessPath path = paths.get(AccessPath.Target.of(search));
      if (path != null) {
        path.narrow(candidates, search.terms(), statement);
      }
    }
    int affordable = Math.min(MOST_SEEKS, Math.max(FEW_SEEKS, stripes() / STRIPES_PER_SEEK));
    int count = candidates.cardinality();
    return count == stripes() || count > affordable ? null : candidates;
  }

  String relationOf(BitSet stripes, Set<Column> wanted) {
    String list =
        wanted.stream().map(column -> ", " + column.engineName()).collect(joining("", STRIPE, ""));
    // DuckDB would test a list of stripes only after it had read their whole blocks.
    String select = "SELECT " + list + " FROM " + relation() + " WHERE ";
    StringJoiner union = new StringJoiner(" UNION ALL ", "(", ")");
    stripes.stream().forEach(stripe -> union.add(select + STRIPE + " = " + stripe));
    return union.setEmptyValue("(" + select + "false)").toString();
  }

  long bytes() {
    long inPaths = paths.values().stream().mapToLong(AccessPath::bytes).sum();
    return engine.file(database).toFile().length() + inPaths;
  }

  /** A query that is still reading it either finishes or fails. */
  void delete() throws SQLException, IOException {
    for (AccessPath path : paths.values()) {
      path.delete();
    }
    engine.drop(database);
  }

  TableCopy report() {
    List<String> searchable =
        paths.keySet().stream().map(target -> target.column().name()).distinct().sorted().toList();
    List<String> names = columns.stream().map(Column::name).sorted().toList();
    return new TableCopy(table, names, rows, bytes(), 1, searchable);
  }
}
