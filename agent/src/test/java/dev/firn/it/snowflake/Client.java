package dev.firn.it.snowflake;

import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.Sql;
import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Wrapper;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** A connection of Snowflake's real driver, which only child JVMs have on their class path. */
record Client(Jvm jvm, String name) {
  /** In the child. */
  private static final Map<String, Connection> OPEN = new ConcurrentHashMap<>();

  @FunctionalInterface
  interface Work<T> extends Serializable {
    T on(Connection connection) throws Exception;
  }

  /**
   * @param id as the driver gives it for the statement and for its result alike
   */
  record Answer(List<String> rows, String firstLabel, String id) implements Serializable {}

  /** The environment keeps the driver from loading a native library and reporting on its URL. */
  static Launch launch(String... settings) throws IOException {
    String copied = Launch.AGENT_JAR.resolveSibling("snowflake/snowflake-jdbc.jar").toString();
    return Launch.underFirn(settings)
        .classPath(Path.of(System.getProperty("harness.snowflake", copied)))
        .options("--add-opens=java.base/java.nio=ALL-UNNAMED")
        .environment("SNOWFLAKE_DISABLE_MINICORE", "true")
        .environment("SF_TELEMETRY_DISABLE_CONNECTION_SHAPE", "true");
  }

  static Client open(Jvm jvm, String url) throws Exception {
    String name = UUID.randomUUID().toString();
    jvm.run(() -> OPEN.put(name, DriverManager.getConnection(url)));
    return new Client(jvm, name);
  }

  <T> T call(Work<T> work) throws Exception {
    String key = name;
    return jvm.call(() -> work.on(OPEN.get(key)));
  }

  void run(String... statements) throws Exception {
    call(
        connection -> {
          Sql.run(connection, statements);
          return null;
        });
  }

  Answer query(String sql) throws Exception {
    return call(
        connection -> {
          try (Statement statement = connection.createStatement()) {
            return read(statement, statement.executeQuery(sql));
          }
        });
  }

  List<String> rows(String sql) throws Exception {
    return query(sql).rows();
  }

  /** {@code none} for a hit. */
  String reasonOf(String sql) throws Exception {
    return call(connection -> Metrics.reasonOf(() -> Sql.run(connection, sql)));
  }

  void untilHit(String sql) throws Exception {
    call(
        connection -> {
          Metrics.untilHit(() -> Sql.run(connection, sql));
          return null;
        });
  }

  static Answer read(Statement statement, ResultSet result) throws Exception {
    String id = (String) own(statement, "statement.SnowflakeStatement", "getQueryID");
    if (!id.equals(own(result, "resultset.SnowflakeResultSet", "getQueryID"))) {
      throw new AssertionError("The statement and its result have different ids");
    }
    String label = result.getMetaData().getColumnLabel(1);
    return new Answer(Sql.rows(result), label, id);
  }

  /** Calls a method of one of the driver's own interfaces, as an application would unwrap it. */
  static Object own(Wrapper target, String api, String method, Object... arguments)
      throws ReflectiveOperationException, SQLException {
    Class<?> type = Class.forName("net.snowflake.client.api." + api);
    for (Method each : type.getMethods()) {
      if (each.getName().equals(method)) {
        return each.invoke(target.unwrap(type), arguments);
      }
    }
    throw new NoSuchMethodException(method);
  }
}
