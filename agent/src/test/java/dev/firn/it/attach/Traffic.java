package dev.firn.it.attach;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;

/**
 * Load in a child JVM, on threads, connections and statements that outlast every attach and detach.
 * Each thread writes a counter on one connection, and must read that very value on another.
 */
final class Traffic {
  private static final int THREADS = 2;
  private static final int READS_PER_WRITE = 20;
  private static final List<FutureTask<Integer>> workers = new ArrayList<>();
  private static volatile boolean stopped;

  private Traffic() {}

  static void start(Database db) throws SQLException {
    for (int i = 0; i < THREADS; i++) {
      String table = "counter" + i;
      Connection writer = db.connect();
      Connection reader = db.connect();
      Sql.run(writer, "create table " + table + " (n int)", "insert into " + table + " values (0)");
      workers.add(new FutureTask<>(() -> work(table, writer, reader)));
      Thread thread = new Thread(workers.get(i), "traffic");
      thread.setDaemon(true);
      thread.start();
    }
  }

  /** Returns the number of writes, or throws the first failure. */
  static int stop() throws Exception {
    stopped = true;
    int writes = 0;
    for (FutureTask<Integer> worker : workers) {
      writes += worker.get();
    }
    return writes;
  }

  private static int work(String table, Connection writer, Connection reader) throws Exception {
    String query = "select n from " + table;
    PreparedStatement write = writer.prepareStatement("update " + table + " set n = ?");
    PreparedStatement read = reader.prepareStatement(query);
    writer.setAutoCommit(false);
    int n = 0;
    while (!stopped) {
      Sql.bind(write, ++n).executeUpdate();
      writer.commit();
      for (int i = 0; i < READS_PER_WRITE; i++) {
        List<String> rows = i % 2 == 0 ? Sql.rows(read.executeQuery()) : Sql.rows(reader, query);
        if (!rows.equals(List.of(String.valueOf(n)))) {
          throw new AssertionError("Read " + rows + " after committing " + n);
        }
      }
      Thread.sleep(5);
    }
    return n;
  }
}
