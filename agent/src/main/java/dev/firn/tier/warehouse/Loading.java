package dev.firn.tier.warehouse;

import static java.util.stream.Collectors.joining;

import dev.firn.model.WarehouseStats.TableCopy;
import dev.firn.tier.warehouse.sql.Bounds;
import dev.firn.tier.warehouse.sql.Column;
import dev.firn.vendor.postgres.feed.Replication;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The making of one copy. */
final class Loading {
  private static final int BYTES_BETWEEN_CHECKS = 1 << 20;
  private static final double NEARLY_DONE = 0.99;

  private final Engine engine;
  private final Order order;
  private final String database;
  private final Runnable check;
  private final BinaryColumn[] columns;

  private volatile @Nullable Replication source;
  private volatile long rows;
  private long databaseNanos;

  /**
   * @param check is run now and then, and throws to stop the work
   */
  Loading(Engine engine, Order order, String database, Runnable check) {
    this.engine = engine;
    this.order = order;
    this.database = database;
    this.check = check;
    columns = order.columns().stream().map(BinaryColumn::new).toArray(BinaryColumn[]::new);
  }

  Copy run() throws Throwable {
    check.run();
    engine.create(database);
    try (Connection target = engine.connect()) {
      String relation = database + '.' + Copy.TABLE;
      String definitions =
          order.columns().stream()
              .map(column -> ", " + column.engineName() + ' ' + column.engineType())
              .collect(joining("", Copy.STRIPE + " INTEGER", ""));
      Engine.execute(target, "CREATE TABLE " + relation + " (" + definitions + ")");
      // In one transaction, full blocks are compressed and written once, as they come.
      Engine.execute(target, "BEGIN");
      try (AutoCloseable appender = DuckDb.appender(target, database, Copy.TABLE)) {
        transfer(new Appender(appender));
      }
      Engine.execute(target, "COMMIT");
      Engine.execute(target, "CHECKPOINT " + database);
      check.run();
      Map<Column, Bounds> bounds = new HashMap<>();
      for (BinaryColumn each : columns) {
        if (each.fits()) {
          bounds.put(each.column, Bounds.measure(target, relation, each.column));
        }
      }
      return new Copy(engine, order, database, rows, bounds);
    } catch (Throwable e) {
      engine.drop(database);
      throw e;
    }
  }

  private void transfer(Appender appender) throws Throwable {
    long start = System.nanoTime();
    try (Replication connection = order.login().open()) {
      source = connection;
      check.run();
      Export export = new Export(connection, order);
      long count = 0;
      int unchecked = 0;
      for (ByteBuffer row = export.next(); row != null; row = export.next()) {
        append(row, (int) (count++ / Copy.ROWS_PER_STRIPE), appender);
        unchecked += row.limit();
        if (unchecked > BYTES_BETWEEN_CHECKS) {
          unchecked = 0;
          rows = count;
          check.run();
        }
      }
      rows = count;
    } finally {
      source = null;
      databaseNanos = System.nanoTime() - start;
    }
  }

  private void append(ByteBuffer row, int stripe, Appender appender) throws Throwable {
    appender.beginRow();
    appender.putInt(stripe);
    for (BinaryColumn column : columns) {
      column.append(row, appender);
    }
    appender.endRow();
  }

  /** Ends a wait for the server. */
  void abort() {
    Replication connection = source;
    if (connection != null) {
      connection.abort();
    }
  }

  long rows() {
    return rows;
  }

  /** How long it kept one of the server's processes. */
  long databaseNanos() {
    return databaseNanos;
  }

  TableCopy report() {
    double progress = Math.min(NEARLY_DONE, (double) rows / Math.max(1, order.relation().rows()));
    List<String> names = order.columns().stream().map(Column::name).sorted().toList();
    long bytes = engine.file(database).toFile().length();
    return new TableCopy(order.relation().name(), names, rows, bytes, progress, List.of());
  }
}
