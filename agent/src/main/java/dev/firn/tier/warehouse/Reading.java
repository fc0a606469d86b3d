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
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/** The copies that one query reads, by the names that it gives their tables. */
final class Reading {
  private static final int SEARCHES_BEFORE_PATH = 3;

  record Result(Cells cells, Set<Integer> unsorted, WarehouseVisit visit) {}

  private final Topic topic;
  private final Warehouse warehouse;
  private final Miss miss;
  private final Function<Map<String, Table>, Translation> translator;
  private final Map<String, Demand> demands = new HashMap<>();

  /** At first a guess, which as a rule spares a second translation. */
  private final Map<String, Copy> copies = new HashMap<>();

  private Translation translation;

  /** Throws if the query is not for the engine. */
  Reading(
      Topic topic,
      Warehouse warehouse,
      Miss miss,
      Function<Map<String, Table>, Translation> translator) {
    this.topic = topic;
    this.warehouse = warehouse;
    this.miss = miss;
    this.translator = translator;
    topic.relations.forEach(
        (name, relation) ->
            copies.compute(
                name, (unused, none) -> warehouse.stockOf(miss, relation).copyWith(Set.of())));
    translation = translator.apply(tables());
  }

  /** Throws unless every table has a copy, and registers the demand for those that have none. */
  void findCopies(Inquiry inquiry) throws SQLException {
    for (Scan scan : translation.scans()) {
      Demand demand = demands.computeIfAbsent(scan.table().name(), this::newDemand);
      scan.columns().forEach(column -> demand.columns().add(unmeasured(column)));
    }
    Map<String, Copy> guessed = Map.copyOf(copies);
    List<Demand> unmet = meetDemands();
    if (unmet.isEmpty()) {
      if (!copies.equals(guessed)) {
        translation = translator.apply(tables());
      }
      return;
    }
    topic.lacking = Demand.parts(unmet);
    List<Hindrance> hindrances = new ArrayList<>();
    for (Demand demand : unmet) {
      hindrances.add(demand.register(warehouse, miss, inquiry));
    }
    throw hindrances.stream().max(Hindrance::compareTo).orElseThrow().exception();
  }

  private Demand newDemand(String name) {
    Relation relation = topic.relation(name);
    return new Demand(relation, warehouse.stockOf(miss, relation), new HashSet<>());
  }

  private List<Demand> meetDemands() {
    copies.clear();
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
  private Map<String, Table> tables() {
    Map<String, Table> tables = new HashMap<>();
    topic.relations.forEach(
        (name, relation) -> {
          Copy copy = copies.get(name);
          List<Column> columns = relation.columns();
          tables.put(name, new Table(name, copy == null ? columns : copy.measured(columns)));
        });
    return tables;
  }

  /** The OIDs of the result's columns. */
  List<Integer> types() {
    return translation.types();
  }

  /**
   * Copies come from different snapshots. They show one state of the database only if a probe that
   * was sent after all of them found no change to any, whatever the staleness bound.
   */
  void prove() throws SQLException {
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

  Task<Result> start() {
    long maxBytes = miss.maxResultBytes();
    Set<Engine> engines = new HashSet<>();
    copies.values().forEach(copy -> engines.add(copy.engine));
    // Across a suspend, the same name could stand for another copy.
    Hindrance.NOT_COPIED.unless(engines.size() == 1);
    return engines.iterator().next().submit(statement -> read(maxBytes, statement));
  }

  private Result read(long maxBytes, Statement statement) throws SQLException, IOException {
    IdentityHashMap<Scan, String> relations = new IdentityHashMap<>();
    long blocks = 0;
    long sought = 0;
    boolean seeksOnly = true;
    for (Scan scan : translation.scans()) {
      Copy copy = copy(scan.table().name());
      BitSet stripes = copy.stripesFor(scan, statement);
      relations.put(
          scan, stripes == null ? copy.relation() : copy.relationOf(stripes, scan.columns()));
      seeksOnly &= stripes != null;
      sought += stripes == null ? 0 : Copy.blocksOf(stripes);
      blocks += Copy.blocksOf(copy.rows);
    }
    String sql = translation.sql(relations::get, maxBytes);
    try (ResultSet rows = statement.executeQuery(sql)) {
      long scanned =
          seeksOnly ? sought : Math.min(blocks, DuckDb.blocksScanned(statement.getConnection()));
      Cells cells = translation.render(rows, maxBytes);
      return new Result(cells, translation.unsorted(), new WarehouseVisit(null, blocks, scanned));
    }
  }

  /** Credits the copies, and orders access paths for searches that minimum and maximum did not. */
  void served(Result result, long savedNanos) {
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
