package dev.firn.it.fleet;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Command;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.Redis;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Task;
import dev.firn.it.harness.Threads;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One JVM of a fleet, with one connection for each {@link Database}. Its queries take a key, a
 * negative number that they compare a column with: under a new key, a query is new to every cache.
 */
public final class Member implements AutoCloseable {
  private static final String EVENTS = "firn_shared_events_total";
  private static final String UP = "firn_shared_up";
  private static final AtomicInteger KEYS = new AtomicInteger();

  /** In the child. */
  private static final Map<Database, Connection> CONNECTIONS = new ConcurrentHashMap<>();

  private final Launch launch;
  private Jvm jvm;

  public Member(Launch launch) throws Exception {
    this.launch = launch;
    jvm = launch.start();
  }

  public static Launch launch(Redis redis, String... settings) throws IOException {
    return Launch.underFirn(redis.fleetSettings())
        .settings("firn.cache.min-cost=0")
        .settings(settings);
  }

  public Jvm jvm() {
    return jvm;
  }

  public void kill() throws Exception {
    ProcessHandle.of(jvm.pid()).orElseThrow().destroyForcibly();
    jvm.awaitExit();
  }

  public void boot() throws Exception {
    jvm = launch.start();
  }

  public void set(String... settings) throws Exception {
    Command.run("set", jvm.pid(), String.join(",", settings)).succeeds();
  }

  /** Each command starts a JVM, so they run side by side. */
  public static void setAll(List<Member> members, String... settings) throws Exception {
    Threads.run(members.stream().<Task>map(member -> () -> member.set(settings)).toList());
  }

  public void awaitRedis(boolean up) throws Exception {
    Await.until("Redis to be " + (up ? "up" : "down"), () -> (metrics(UP).sum(UP) == 1) == up);
  }

  public long count(String event) throws IOException {
    return (long) metrics(EVENTS).sum(EVENTS, "event=" + event);
  }

  public Metrics metrics(String... names) throws IOException {
    return Metrics.scrape(jvm.port(), names);
  }

  public void run(Database db, String... statements) throws Exception {
    jvm.run(() -> Sql.run(connection(db), statements));
  }

  /** An error is an answer too. */
  List<String> read(Database db, String sql, int key) throws Exception {
    return jvm.call(
        () -> {
          try {
            return Sql.rows(connection(db), sql, key);
          } catch (SQLException e) {
            return List.of("error " + e.getSQLState());
          }
        });
  }

  /** Reads, and tells who answered. */
  String tierOf(Database db, String sql, int key) throws Exception {
    Metrics before = metrics(Metrics.QUERIES);
    read(db, sql, key);
    Metrics added = metrics(Metrics.QUERIES).since(before);
    return String.join(" ", added.by(Metrics.QUERIES, "tier").keySet());
  }

  static int newKey() {
    return KEYS.decrementAndGet();
  }

  /** Puts the query's result into Redis under a new key, which it returns. */
  int store(Database db, String sql) throws Exception {
    AtomicInteger key = new AtomicInteger();
    Await.until(
        "a result to be stored",
        () -> {
          long before = count("stored");
          read(db, sql, key.updateAndGet(old -> newKey()));
          for (int poll = 0; poll < 20 && count("stored") == before; poll++) {
            Thread.sleep(2L * poll);
          }
          return count("stored") > before;
        });
    return key.get();
  }

  /** Returns the key of a result that this JVM has stored and the other has taken from Redis. */
  int serves(Member reader, Database db, String sql) throws Exception {
    return servesDespite(reader, db, sql, () -> {});
  }

  int servesDespite(Member reader, Database db, String sql, Task meanwhile) throws Exception {
    AtomicInteger key = new AtomicInteger();
    Await.until(
        "a shared hit",
        () -> {
          key.set(store(db, sql));
          meanwhile.run();
          return reader.tierOf(db, sql, key.get()).equals("shared");
        });
    return key.get();
  }

  /** Waits until the event leaves a result of this JVM's own in place. */
  void keepsDespite(Database db, String sql, Task event) throws Exception {
    int key = newKey();
    Await.until(
        "a result to survive",
        () -> {
          read(db, sql, key);
          event.run();
          return tierOf(db, sql, key).equals("result");
        });
  }

  /** For tasks in the child. */
  public static Connection connection(Database db) throws SQLException {
    if (!CONNECTIONS.containsKey(db)) {
      CONNECTIONS.put(db, db.open());
    }
    return CONNECTIONS.get(db);
  }

  @Override
  public void close() throws IOException, InterruptedException {
    jvm.close();
  }
}
