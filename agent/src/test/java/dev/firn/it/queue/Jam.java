package dev.firn.it.queue;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Task;
import dev.firn.it.harness.Threads;
import java.sql.Connection;
import java.util.concurrent.Future;

/** Keeps a database's only place taken, by a statement that waits for a row lock. */
record Jam(Database db, Future<Integer> occupant) implements AutoCloseable {
  static final String LOCK = "update door set n = n + 1";

  static void createTables(Database db) throws Exception {
    db.outside(
        "create table door (n int)",
        "insert into door values (0)",
        "create table t (n int)",
        "insert into t values (1)");
  }

  static Jam of(Database db) throws Exception {
    db.outside("begin", LOCK);
    return new Jam(db, occupy(db));
  }

  static Future<Integer> occupy(Database db) throws Exception {
    return occupy(db, db.connect(), LOCK);
  }

  static Future<Integer> occupy(Database db, Connection connection, String sql) throws Exception {
    Future<Integer> occupant = Threads.start(() -> Sql.update(connection, sql));
    Await.until("the place to be taken", () -> gauge(db, "running") == 1);
    return occupant;
  }

  /** Starts a task, and returns once it waits in the queue. */
  static <T> Future<T> enqueue(Database db, Task.Returning<T> task) throws Exception {
    long before = gauge(db, "waiting");
    Future<T> future = Threads.start(task);
    Await.until("it to queue", () -> future.isDone() || gauge(db, "waiting") > before);
    if (future.isDone()) {
      throw new AssertionError("It did not queue, but gave " + future.get());
    }
    return future;
  }

  static long gauge(Database db, String name) throws Exception {
    return Metrics.scrape().by("firn_queue_" + name, "database").getOrDefault(db.name(), 0L);
  }

  @Override
  public void close() throws Exception {
    db.outside("rollback");
    occupant.get();
  }
}
