package dev.firn.tier.warehouse;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.firn.config.WarehouseSettings;
import dev.firn.vendor.OwnSql;
import dev.firn.vendor.OwnThread;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * One running DuckDB, with its files and threads. Queries run on threads of its own, so that the
 * application's never enter native code and can stop waiting at any time.
 */
final class Engine implements AutoCloseable {
  /** Large sorts and joins may spill into this share of the disk budget. */
  static final int SPILL_SHARE = 5;

  /** Native code recurses over a query's expressions, and an overflow there would end the JVM. */
  static final long STACK_BYTES = 16 << 20;

  final Workspace workspace;

  private final List<Connection> connections = new CopyOnWriteArrayList<>();
  private final Queue<Connection> idle = new ConcurrentLinkedQueue<>();
  private final Set<Task<?>> tasks = ConcurrentHashMap.newKeySet();
  private final ExecutorService workers;
  private final Connection admin;

  private Engine(Workspace workspace, Connection admin, int threads) {
    this.workspace = workspace;
    this.admin = admin;
    connections.add(admin);
    workers =
        Executors.newFixedThreadPool(
            threads, task -> OwnThread.unattached(task, "firn-warehouse-query", STACK_BYTES));
  }

  static Engine start(Path directory, WarehouseSettings settings) throws SQLException, IOException {
    Workspace.sweep(directory);
    Workspace workspace = Workspace.createIn(directory);
    Engine engine = null;
    try {
      Connection first = DuckDb.start(properties(workspace, settings));
      engine = new Engine(workspace, first, settings.threads());
      engine.confine(settings.threads());
      return engine;
    } catch (Throwable e) {
      if (engine != null) {
        engine.close();
      }
      workspace.close();
      throw e;
    }
  }

  private static Properties properties(Workspace workspace, WarehouseSettings settings) {
    Properties properties = new Properties();
    properties.put("threads", String.valueOf(settings.threads()));
    properties.put("memory_limit", settings.memoryBytes() + "B");
    properties.put("temp_directory", workspace.path.resolve("spill").toString());
    properties.put("max_temp_directory_size", settings.diskBytes() / SPILL_SHARE + "B");
    properties.put("autoinstall_known_extensions", "false");
    properties.put("autoload_known_extensions", "false");
    properties.put("allow_community_extensions", "false");
    return properties;
  }

  private void confine(int threads) throws SQLException {
    for (int i = 0; i < threads; i++) {
      Connection connection = connect();
      execute(connection, "SET enable_profiling = 'no_output'");
      execute(
          connection, "SET custom_profiling_settings = '{\"OPERATOR_ROWS_SCANNED\": \"true\"}'");
      idle.add(connection);
    }
    execute(admin, "SET allowed_directories = [" + literal(workspace.path) + "]");
    execute(admin, "SET enable_external_access = false");
    execute(admin, "SET lock_configuration = true");
  }

  /** It lasts until it or the engine is closed. */
  Connection connect() throws SQLException {
    Connection connection = DuckDb.duplicate(admin);
    connections.removeIf(Engine::isClosed);
    connections.add(connection);
    return connection;
  }

  <T> Task<T> submit(Task.Work<T> work) {
    Task<T> task = new Task<>(work);
    tasks.add(task);
    workers.execute(
        () -> {
          Connection connection = idle.remove();
          task.run(connection);
          idle.add(connection);
          tasks.remove(task);
        });
    return task;
  }

  /** DuckDB misses an interrupt that comes just before a query starts. */
  void keepHouse() {
    tasks.forEach(Task::interruptIfAbandoned);
  }

  /** Each copy is a database of its own, so that deleting its file frees the space at once. */
  synchronized void create(String database) throws SQLException {
    // Later formats unpack a segment's whole dictionary of strings before they read any of it.
    execute(
        admin,
        "ATTACH %s AS %s (STORAGE_VERSION 'v1.2.0', RECOVERY_MODE 'no_wal_writes')"
            .formatted(literal(file(database)), database));
  }

  synchronized void drop(String database) throws SQLException, IOException {
    try {
      if (!admin.isClosed()) {
        execute(admin, "DETACH DATABASE IF EXISTS " + database);
      }
    } finally {
      Files.deleteIfExists(file(database));
    }
  }

  Path file(String name) {
    return workspace.path.resolve(name);
  }

  /** Fails once a fatal error, such as a failed write, has made DuckDB refuse all work. */
  synchronized long memoryBytes() throws SQLException {
    String sql = "SELECT sum(memory_usage_bytes) FROM duckdb_memory()";
    return Long.parseLong(OwnSql.values(admin, sql).get(0));
  }

  /** However long it takes, no connection is closed under a query. */
  @Override
  public void close() throws SQLException, IOException {
    workers.shutdown();
    try (workspace) {
      while (!workers.isTerminated()) {
        tasks.forEach(Task::abandon);
        workers.awaitTermination(1, SECONDS);
      }
      closeConnections();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void closeConnections() throws SQLException {
    for (Connection connection : connections) {
      connection.close();
    }
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static boolean isClosed(Connection connection) {
    try {
      return connection.isClosed();
    } catch (SQLException e) {
      return true;
    }
  }

  private static String literal(Path path) {
    return "'" + path.toString().replace("'", "''") + "'";
  }
}
