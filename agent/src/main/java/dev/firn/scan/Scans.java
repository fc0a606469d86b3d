package dev.firn.scan;

import static dev.firn.cache.EarlierResults.refusal;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firn.cache.EarlierResults;
import dev.firn.cache.Request;
import dev.firn.sql.Sql;
import dev.firn.vendor.CachingDriver;
import dev.firn.vendor.CachingDriver.Refusal;
import dev.firn.vendor.Rows;
import dev.firn.vendor.Tabulator;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Runs the statements that refer to earlier results. It exists only while those are kept. */
public final class Scans {
  private static final String NEEDS_FIRN =
      "This needs Firn in cache mode, with firn.results.max-size set";

  /** What the application has bound to each such statement, by parameter. */
  private final Cache<Object, Map<Integer, Argument>> bound = byStatement();

  /** The statement of Firn's own that runs in the place of the application's. */
  private final Cache<Object, Statement> running = byStatement();

  /** Returns the text that the driver should prepare. */
  public static String toPrepare(CachingDriver driver, Connection connection, String text)
      throws SQLException {
    Tabulator tabulator = driver.vendor().tabulator();
    String failure = tabulator == null ? null : tabulator.failure(NEEDS_FIRN);
    ScanQuery query =
        failure == null ? null : ScanQuery.of(driver.dialect(connection).read(text), true);
    return query == null ? text : query.standIn(Objects.requireNonNull(failure));
  }

  public void prepared(Object statement, Sql sql) {
    if (ScanQuery.of(sql, true) != null) {
      bound.put(statement, new ConcurrentHashMap<>());
    }
  }

  /** A null setter stands for one that failed. */
  public void bound(
      Object statement,
      @Nullable String setter,
      int index,
      @Nullable Object value,
      @Nullable Object second,
      @Nullable Object third) {
    Map<Integer, Argument> arguments = bound.getIfPresent(statement);
    if (arguments != null) {
      arguments.remove(index);
      if (setter != null) {
        arguments.put(index, new Argument(setter, value, second, third));
      }
    }
  }

  public void parametersCleared(Object statement) {
    argumentsOf(statement).clear();
  }

  public void closed(Object statement) {
    bound.invalidate(statement);
  }

  public void cancel(Object statement) {
    Statement own = running.getIfPresent(statement);
    try {
      if (own != null) {
        own.cancel();
      }
    } catch (SQLException e) {
      // It has ended meanwhile, or its connection has.
    }
  }

  /** Leaves the application's statement with the query's result. */
  public ResultSet run(ScanQuery query, Request request, EarlierResults results)
      throws SQLException {
    Statement statement = request.statement();
    CachingDriver driver = results.wire.driver();
    if (driver.options(statement) == null) {
      throw refusal("a query on earlier results needs a read-only statement that is not callable");
    }
    Rewrite rewrite = new Rewrite(query, argumentsOf(statement), results);
    Rows rows;
    try (PreparedStatement own =
        results.wire.connection().prepareStatement(rewrite.sql.toString())) {
      own.setFetchSize(0);
      own.setMaxRows(statement.getMaxRows());
      own.setMaxFieldSize(statement.getMaxFieldSize());
      // H2 has one time-out for the whole session, and setting it would change the session's state.
      if (own.getQueryTimeout() != statement.getQueryTimeout()) {
        own.setQueryTimeout(statement.getQueryTimeout());
      }
      for (int i = 0; i < rewrite.arguments.size(); i++) {
        rewrite.arguments.get(i).bind(own, i + 1);
      }
      running.put(statement, own);
      rows = capture(driver, own, own.executeQuery());
    } finally {
      running.invalidate(statement);
    }
    request.execution().rowsReturned = rows.count();
    return driver.handOver(statement, rows, request.returnsResult());
  }

  private static Rows capture(CachingDriver driver, Statement own, ResultSet result)
      throws SQLException {
    try {
      return driver.capture(own, Long.MAX_VALUE);
    } catch (Refusal refusal) {
      while (result.next()) {
        // An error that comes with a later row says more than the refusal does.
      }
      SQLWarning warning = own.getWarnings();
      throw refusal(
          "cannot return this result, which has "
              + (warning == null
                  ? "values that live on the server, or is too large"
                  : "a warning: " + warning.getMessage()));
    }
  }

  private Map<Integer, Argument> argumentsOf(Object statement) {
    return Objects.requireNonNullElseGet(bound.getIfPresent(statement), ConcurrentHashMap::new);
  }

  private static <V> Cache<Object, V> byStatement() {
    return Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();
  }
}
