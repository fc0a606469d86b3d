package dev.firn.jdbc;

import com.blogspot.mydailyjava.weaklockfree.WeakConcurrentMap;
import dev.firn.log.Faults;
import dev.firn.sql.Dialect;
import dev.firn.sql.Sql;
import dev.firn.vendor.Driver;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the state of a connection or statement, and adopts one that is older than Firn. */
final class Registry {
  private final WeakConcurrentMap<Object, ConnectionState> connections = weakMap();
  private final WeakConcurrentMap<Object, StatementState> statements = weakMap();
  private final Drivers drivers;

  Registry(Drivers drivers) {
    this.drivers = drivers;
  }

  /** With no thread of its own, and no thread-local key, which would pin Firn's class loader. */
  static <V> WeakConcurrentMap<Object, V> weakMap() {
    return new WeakConcurrentMap<>(false, false, new ConcurrentHashMap<>());
  }

  ConnectionState connection(Object session) {
    ConnectionState known = connections.getIfPresent(session);
    if (known != null) {
      return known;
    }
    ConnectionState fresh = new ConnectionState();
    return Objects.requireNonNullElse(connections.putIfAbsent(session, fresh), fresh);
  }

  void disturb(Object session) {
    connection(session).disturb();
  }

  void disturbAll() {
    eachConnection(ConnectionState::disturb);
  }

  /** Lets go of a cache that is no longer in force. */
  void forgetSessions() {
    eachConnection(ConnectionState::forgetSession);
  }

  /** The map's own {@code forEach} resolves to a hidden method of its superclass. */
  private void eachConnection(Consumer<ConnectionState> action) {
    connections.iterator().forEachRemaining(entry -> action.accept(entry.getValue()));
  }

  /** Overloads call each other; the outermost is the last to report, and has the last word. */
  void prepared(Object statement, Sql sql) {
    statements.put(statement, new StatementState(sql, true, true));
  }

  boolean isJustPrepared(Object statement, String text) {
    StatementState state = statements.getIfPresent(statement);
    return state != null && state.isUntouched() && state.sql().text().equals(text);
  }

  StatementState statement(Statement statement) throws SQLException {
    StatementState state = statements.getIfPresent(statement);
    if (state == null) {
      Dialect dialect = dialectOf(statement);
      String text = drivers.of(statement).sqlOf(statement);
      Sql sql = text == null ? Sql.unknown(dialect) : dialect.read(text);
      state = new StatementState(sql, statement instanceof PreparedStatement, false);
      statements.put(statement, state);
    }
    return state;
  }

  @Nullable Bindings bindings(Object target) {
    StatementState state = statements.getIfPresent(target);
    try {
      if (state == null && target instanceof Statement statement) {
        state = statement(statement);
      }
    } catch (SQLException | RuntimeException | LinkageError e) {
      Faults.report(JdbcHooks.COMPONENT, e);
    }
    return state == null ? null : state.bindings();
  }

  void batched(Statement statement, @Nullable String text) throws SQLException {
    Batch batch = statement(statement).batch();
    if (text == null) {
      batch.addParameters();
    } else {
      batch.addText(dialectOf(statement).read(text));
    }
  }

  void batchCleared(Object statement) {
    StatementState state = statements.getIfPresent(statement);
    if (state != null) {
      state.takeBatch();
    }
  }

  void closed(Object closeable) {
    statements.remove(closeable);
  }

  /** Needs no memory. Each is adopted again, like one that is older than Firn. */
  void forgetStatements() {
    statements.clear();
  }

  void expunge() {
    connections.expungeStaleEntries();
    statements.expungeStaleEntries();
  }

  private Dialect dialectOf(Statement statement) throws SQLException {
    Driver driver = drivers.of(statement);
    Connection connection = Frames.connectionOf(statement);
    return connection == null ? Dialect.GENERIC : driver.dialect(connection);
  }
}
