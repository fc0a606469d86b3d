package dev.firn.jdbc;

import dev.firn.bridge.Call;
import dev.firn.bridge.Hooks;
import dev.firn.cache.ResultCache;
import dev.firn.history.History;
import dev.firn.log.Faults;
import dev.firn.queue.Queue;
import dev.firn.scan.Scans;
import dev.firn.sql.Kind;
import dev.firn.vendor.CachingDriver;
import dev.firn.vendor.QueryIds;
import dev.firn.vendor.StandIns;
import dev.firn.vendor.Witness;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Hears from the advice in the drivers, and follows every connection and statement. */
final class JdbcHooks extends Hooks {
  static final String COMPONENT = "jdbc";

  private final Frames frames = new Frames();
  private final Parts parts;
  private final Drivers drivers;
  private final Registry registry;
  private final Cursors cursors;
  private final History history;

  JdbcHooks(Parts parts) {
    this.parts = parts;
    this.drivers = parts.drivers;
    this.registry = parts.registry;
    this.cursors = parts.cursors;
    this.history = parts.history;
  }

  @Override
  public @Nullable Call executing(
      Object target, String method, @Nullable String sql, @Nullable Object keys) {
    try {
      Frame.Place place = target instanceof Statement s ? frames.placeOf(s, drivers) : null;
      if (place != null && place.outer() == null) {
        parts.outermostCallBegins();
      }
      return place == null ? null : newCall(place, method).begin(sql, keys);
    } catch (Throwable e) {
      return missed(e);
    }
  }

  private ExecuteCall newCall(Frame.Place place, String method) {
    Scans scanning = parts.scans;
    if (scanning != null) {
      return new ScanningCall(parts, place, method, scanning);
    }
    return parts.queue == null && parts.profile == null
        ? new ExecuteCall(parts, place, method)
        : new SupervisedCall(parts, place, method);
  }

  @Override
  public @Nullable Call controlling(Object target, String method, @Nullable Object argument) {
    try {
      Frame.Place place = target instanceof Connection c ? frames.placeOf(c, drivers) : null;
      return place == null ? null : new ControlCall(parts, place, method, argument).begin();
    } catch (Throwable e) {
      return missed(e);
    }
  }

  /** A call that Firn could not follow may have done anything. */
  private Call missed(Throwable fault) {
    Faults.report(COMPONENT, fault);
    return new Call() {
      @Override
      public @Nullable Throwable finish(@Nullable Object result, @Nullable Throwable thrown) {
        parts.lostTrack();
        return thrown;
      }
    };
  }

  @Override
  public void wroteAside(@Nullable Object session) {
    parts.wroteAside(session);
  }

  @Override
  public Call borrowing() {
    return history.borrowing();
  }

  @Override
  public void connected(
      @Nullable Object connection, @Nullable String url, @Nullable Object properties) {
    if (connection != null && url != null && drivers.of(connection).system() == null) {
      registry.connection(connection).connectedTo(url);
    }
    if (url != null && connection instanceof Connection made) {
      Properties given = properties instanceof Properties some ? some : new Properties();
      try {
        witnessOf(made).connected(url, given);
      } catch (SQLException e) {
        Faults.report(COMPONENT, e);
      }
    }
    if (parts.keepsLogins
        && connection instanceof Connection made
        && properties instanceof Properties given) {
      drivers.of(made).keepLogin(made, given);
    }
  }

  /** One that hears nothing, unless it has to know the connection's whole life. */
  private Witness witnessOf(Connection connection) throws SQLException {
    ResultCache current = parts.cache;
    return current != null
            && drivers.of(connection) instanceof CachingDriver driver
            && driver.vendor().watchesConnecting()
            && current.refusalOf(driver.vendor()) == null
        ? registry
            .connection(driver.session(connection))
            .session(current, driver, connection)
            .witness
        : Witness.NONE;
  }

  @Override
  public @Nullable String preparing(Object target, @Nullable String sql) {
    try {
      QueryIds ids = target instanceof Connection ? null : drivers.of(target).queryIds();
      if (ids != null && sql != null) {
        return ids.describing(target, sql);
      }
      if (parts.cache != null
          && sql != null
          && mayAlterSession(sql)
          && target instanceof Connection connection
          && drivers.of(target) instanceof CachingDriver driver
          && isCacheSwitch(driver.dialect(connection).read(sql).kind())) {
        return Objects.requireNonNullElse(driver.noOp(), sql);
      }
      if (parts.scans != null
          && sql != null
          && target instanceof Connection connection
          && drivers.of(target) instanceof CachingDriver driver) {
        return Scans.toPrepare(driver, connection, sql);
      }
    } catch (SQLException | RuntimeException | LinkageError e) {
      Faults.report(COMPONENT, e);
    }
    return sql;
  }

  static boolean isCacheSwitch(Kind kind) {
    return kind == Kind.CACHE_OFF || kind == Kind.CACHE_ON;
  }

  /** Spares queries and DML a reading that {@link #prepared} is about to repeat. */
  private static boolean mayAlterSession(String sql) {
    char first = sql.isEmpty() ? ' ' : Character.toLowerCase(sql.charAt(0));
    return first <= 'a';
  }

  /** A wrapper that hands out the driver's own statement has nothing to add to it. */
  @Override
  public void prepared(Object target, @Nullable Object statement, @Nullable String sql) {
    try {
      if (statement != null
          && sql != null
          && !registry.isJustPrepared(statement, sql)
          && target instanceof Connection connection
          && drivers.of(statement) == drivers.of(connection)) {
        registry.prepared(statement, drivers.of(connection).dialect(connection).read(sql));
        witnessOf(connection).prepared((Statement) statement);
      }
      Scans scanning = parts.scans;
      if (scanning != null && statement instanceof Statement prepared) {
        scanning.prepared(prepared, registry.statement(prepared).sql());
      }
    } catch (SQLException | RuntimeException | LinkageError e) {
      Faults.report(COMPONENT, e);
    }
  }

  @Override
  public void bound(
      Object statement,
      @Nullable String setter,
      int index,
      @Nullable Object value,
      @Nullable Object second,
      @Nullable Object third) {
    try {
      Bindings bindings = registry.bindings(statement);
      if (bindings != null) {
        bindings.set(drivers, setter, index, value, second, third);
      }
      Scans scanning = parts.scans;
      if (scanning != null) {
        scanning.bound(statement, setter, index, value, second, third);
      }
    } catch (VirtualMachineError e) {
      registry.forgetStatements(); // Or the value bound before would pass for this one.
      Faults.report(COMPONENT, e);
    }
  }

  @Override
  public void parametersCleared(Object statement) {
    Bindings bindings = registry.bindings(statement);
    if (bindings != null) {
      bindings.clear();
    }
    Scans scanning = parts.scans;
    if (scanning != null) {
      scanning.parametersCleared(statement);
    }
  }

  @Override
  public void batched(Object target, @Nullable String sql) {
    try {
      if (target instanceof Statement statement) {
        registry.batched(statement, sql);
      }
    } catch (SQLException | RuntimeException | LinkageError e) {
      Faults.report(COMPONENT, e);
    }
  }

  @Override
  public void batchCleared(Object statement) {
    registry.batchCleared(statement);
  }

  @Override
  public void cancelling(Object statement) {
    ResultCache current = parts.cache;
    if (current != null) {
      current.cancel(statement);
    }
    Queue limit = parts.queue;
    if (limit != null) {
      limit.cancel(statement);
    }
    Scans scanning = parts.scans;
    if (scanning != null) {
      scanning.cancel(statement);
    }
  }

  @Override
  public @Nullable Call asking(Object target, String method, int argument) {
    StandIns standIns = drivers.of(target).standIns();
    return standIns != null && target instanceof Statement statement
        ? standIns.asked(statement, method, argument)
        : null;
  }

  @Override
  public void wroteRow(Object resultSet) {
    if (drivers.of(resultSet).standIns() != null) {
      wroteAside(null);
    }
  }

  @Override
  public void obtained(Object statement, @Nullable Object result) {
    cursors.obtained(statement, result);
  }

  @Override
  public void advanced(Object resultSet, boolean onRow) {
    cursors.advanced(resultSet, onRow);
    if (!onRow) {
      history.fetched(resultSet);
    }
  }

  @Override
  public void closed(Object closeable) {
    cursors.end(closeable);
    history.fetched(closeable);
    if (!(closeable instanceof ResultSet)) {
      registry.closed(closeable);
      if (closeable instanceof Connection connection) {
        registry.connectionClosed(connection);
      }
      Scans scanning = parts.scans;
      if (scanning != null) {
        scanning.closed(closeable);
      }
    }
  }
}
