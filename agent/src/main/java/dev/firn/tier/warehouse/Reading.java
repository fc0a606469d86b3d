package dev.firn.tier.warehouse;

import dev.firn.cache.Miss;
import dev.firn.model.WarehouseVisit;
import dev.firn.tier.warehouse.sql.Cells;
import dev.firn.tier.warehouse.sql.Column;
import dev.firn.tier.warehouse.sql.Scan;
import dev.firn.tier.warehouse.sql.Table;
import dev.firn.tier.warehouse.sql.Translation;
import dev.firn.vendor.postgres.Inquiry;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The copies that one query reads, by the names that it gives their tables. */
final class Reading {
  private static final int SEARCHES_BEFORE_PATH = 3;

  record Result(Cells cells, WarehouseVisit visit) {}

  private final Map<String, Demand> demands = new HashMap<>();
  private final Map<String, Copy> copies = new HashMap<>();

  private Reading() {}

  /** Throws unless every table has a copy, and registers the demand for those that have none. */
  static Reading of(Translation draft, Topic topic, Warehouse warehouse, Miss miss, Inquiry inquiry)
      throws SQLException {
    Reading reading = new Reading();
    for (Scan scan : draft.scans()) {
      Relation relation = topic.relation(scan.table().name());
      Stock stock = warehouse.stockOf(miss, relation);
      reading
          .demands
          .computeIfAbsent(
              scan.table().name(), name -> new Demand(relation, stock, new HashSet<>()))
          .columns()
          .addAll(scan.columns());
    }
    List<Demand> unmet = reading.findCopies();
    if (unmet.isEmpty()) {
      return reading;
    }
    topic.lacking = Demand.parts(unmet);
    List<Hindrance> hindrances = new ArrayList<>();
    for (Demand demand : unmet) {
      hindrances.add(demand.register(warehouse, miss, inquiry));
    }
    throw hindrances.stream().max(Hindrance::compareTo).orElseThrow().exception();
  }

  private List<Demand> findCopies() {
    List<Demand> unmet = new ArrayList<>();
    demands.forEach(
        (name, demand) -> {
          Copy copy = demand.stock().copyWith(demand.columns());
          if (copy == null) {
            unmet.add(demand);
          } else {
            Hindrance.UNFIT_VALUE.unless(copy.fits(demand.columns()));
            copies.put(name, copy);
          }
        });
    return unmet;
  }

  static Column unmeasured(Column column) {
    return new Column(
        column.name(),
        column.type(),
        column.modifier(),
        column.collation(),
        column.engineName(),
        null);
  }

  /** The tables, with the bounds of what their copies hold. */
  Map<String, Table> tables() {
    Map<String, Table> tables = new HashMap<>();
    demands.forEach(
        (name, demand) -> {
          List<Column> columns = demand.relation().columns();
          tables.put(name, new Table(name, columns.stream().map(copy(name)::measured).toList()));
        });
    return tables;
  }

  /**
   * Copies come from different snapshots. They show one state of the database only if a probe that
   * was sent after all of them found no change to any, whatever the staleness bound.
   */
  void prove(Miss miss) throws SQLException {
    for (Copy copy : copies.values()) {
      Hindrance.UNPROVEN.unless(miss.proveSince(copy.finishedAt));
      boolean holds = miss.holds(copy.basis);
      Hindrance.TABLE_CHANGED.unless(copy.basis.isSettled());
      Hindrance.UNPROVEN.unless(holds);
    }
    for (Copy copy : copies.values()) {
      Hindrance.TABLE_CHANGED.unless(copy.basis.isSettled());
    }
  }

  Task<Result> start(Translation translation, long maxBytes) {
    Set<Engine> engines = new HashSet<>();
    copies.values().forEach(copy -> engines.add(copy.engine));
    // Across a suspend, the same name could stand for another copy.
    Hindrance.NOT_COPIED.unless(engines.size() == 1);
    return engines.iterator().next().submit(statement -> read(translation, maxBytes, statement));
  }

  private Result read(Translation translation, long maxBytes, Statement statement)
      throws SQLException, IOException {
    IdentityHashMap<Scan, String> relations = new IdentityHashMap<>();
    long blocks = 0;
    for (Scan scan : translation.scans()) {
      Copy copy = copy(scan.table().name());
      relations.put(scan, copy.relationFor(scan, statement));
      blocks += Copy.blocksOf(copy.rows);
    }
    String sql = translation.sql(relations::get, maxBytes);
    try (ResultSet rows = statement.executeQuery(sql)) {
      long scanned = Math.min(blocks, DuckDb.blocksScanned(statement.getConnection()));
      Cells cells = translation.render(rows, maxBytes);
      return new Result(cells, new WarehouseVisit(null, blocks, scanned));
    }
  }

  /** Credits the copies, and orders access paths for searches that minimum and maximum did not. */
  void served(Translation translation, Result result, long savedNanos, Warehouse warehouse) {
    Demand.parts(List.copyOf(demands.values()))
        .forEach((stock, part) -> stock.saved((long) (part * savedNanos)));
    boolean scannedMuch = result.visit().blocksScanned() > translation.scans().size();
    for (Scan scan : translation.scans()) {
      Copy copy = copy(scan.table().name());
      copy.lastUsed = System.nanoTime();
      boolean gains = warehouse.atAnyCost || (scannedMuch && copy.rows > Copy.ROWS_PER_BLOCK);
      for (Scan.Search search : scan.searches()) {
        AccessPath.Target target = AccessPath.Target.of(search);
        if (gains && AccessPath.helps(search) && copy.searched(target) == SEARCHES_BEFORE_PATH) {
          warehouse.orderPath(copy, target);
        }
      }
    }
  }

  private Copy copy(String name) {
    return Objects.requireNonNull(copies.get(name));
  }
}
