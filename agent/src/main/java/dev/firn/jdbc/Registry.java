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
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds the state of a connection or statement, and adopts one that is older than Firn. */
final class Registry {
  private final WeakStates<ConnectionState> connections = new WeakStates<>();
  private final WeakStates<StatementState> statements = new WeakStates<>();
  private final Drivers drivers;

  Registry(Drivers drivers) {
    this.drivers = drivers;
  }

  /** With no thread of its own, and no thread-local key, which would pin Firn's class loader. */
  static <V> WeakConcurrentMap<Object, V> weakMap() {
    return new WeakConcurrentMap<>(false, false, new ConcurrentHashMap<>());
  }

  ConnectionState connection(Object session) {
    ConnectionState known = connections.get(session);
    return known == null ? adopt(session) : known;
  }

  private synchronized ConnectionState adopt(Object session) {
    ConnectionState state = connections.get(session);
    if (state == null) {
      state = new ConnectionState();
      connections.put(session, state);
    }
    return state;
  }

  void disturb(Object session) {
    connection(session).disturb();
  }

  void disturbAll() {
    connections.forEach(ConnectionState::disturb);
  }

  /** Lets go of a cache that is no longer in force. */
  void forgetSessions() {
    connections.forEach(ConnectionState::forgetSession);
  }

  /** Overloads call each other; the outermost is the last to report, and has the last word. */
  void prepared(Object statement, Sql sql) {
    statements.put(statement, new StatementState(sql, true, true));
  }

  boolean isJustPrepared(Object statement, String text) {
    StatementState state = statements.get(statement);
    return state != null && state.isUntouched() && state.sql().text().equals(text);
  }

  StatementState statement(Statement statement) throws SQLException {
    StatementState state = statements.get(statement);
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
    StatementState state = statements.get(target);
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
    StatementState state = statements.get(statement);
    if (state != null) {
      state.takeBatch();
    }
  }

  void connectionClosed(Connection connection) {
    ConnectionState state = connections.get(connection);
    if (state != null) {
      state.closed();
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
    connections.expunge();
    statements.expunge();
  }

  private Dialect dialectOf(Statement statement) throws SQLException {
    Driver driver = drivers.of(statement);
    Connection connection = Frames.connectionOf(statement);
    return connection == null ? Dialect.GENERIC : driver.dialect(connection);
  }
}
