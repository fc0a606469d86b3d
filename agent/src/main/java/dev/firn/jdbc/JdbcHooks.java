package dev.firn.jdbc;

import dev.firn.bridge.Call;
import dev.firn.bridge.Hooks;
import dev.firn.cache.Forecast;
import dev.firn.cache.ResultCache;
import dev.firn.config.ProfileSettings;
import dev.firn.config.QueueSettings;
import dev.firn.history.History;
import dev.firn.log.Faults;
import dev.firn.model.QueueLoad;
import dev.firn.model.Recorder;
import dev.firn.profile.Profile;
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
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Follows every connection and statement while Firn is on. */
public final class JdbcHooks extends Hooks {
  static final String COMPONENT = "jdbc";

  final Drivers drivers;
  final Recorder recorder;
  final History history;
  final Registry registry;
  final Cursors cursors;
  final Forecast forecast = new Forecast();

  /** Null in {@code observe} mode. */
  volatile @Nullable ResultCache cache;

  /** Null unless there is a queue limit. */
  volatile @Nullable Queue queue;

  /** Null unless {@code firn.profile} is on. */
  volatile @Nullable Profile profile;

  /** Null unless results are kept for {@code RESULT_SCAN}. */
  private volatile @Nullable Scans scans;

  /** Null once every call that began before these hooks has ended. */
  private volatile @Nullable Stragglers stragglers;

  private boolean knowsStragglers;
  private final Frames frames = new Frames();
  private volatile boolean keepsLogins;

  public JdbcHooks(Drivers drivers, Recorder recorder, History history) {
    this.drivers = drivers;
    this.stragglers = new Stragglers(drivers);
    this.recorder = recorder;
    this.history = history;
    this.registry = new Registry(drivers);
    this.cursors = new Cursors(recorder, history);
  }

  public synchronized void use(@Nullable ResultCache newCache) {
    if (newCache != null) {
      newCache.suspendBounds(stragglers != null);
    }
    boolean keepsResults = newCache != null && newCache.keepsResults();
    scans = keepsResults ? Objects.requireNonNullElseGet(scans, Scans::new) : null;
    cache = newCache;
    registry.forgetSessions();
  }

  /** Called by one thread at a time. */
  public void limit(QueueSettings settings) {
    Queue current = queue;
    if (current != null) {
      current.apply(settings);
    }
    queue = settings.limit() == 0 ? null : current == null ? new Queue(settings) : current;
  }

  /** Called by one thread at a time. */
  /** Says whether Firn may have to open connections of its own. */
  public void keepLogins(boolean wanted) {
    keepsLogins = wanted;
  }

  public void profile(ProfileSettings settings) {
    Profile current = profile;
    if (current == null || !current.settings.equals(settings)) {
      profile = settings.enabled() ? new Profile(settings, history) : null;
    }
  }

  public List<QueueLoad> queueLoads() {
    Queue current = queue;
    return current == null ? List.of() : current.loads();
  }

  /** Called by one thread, about once a second. */
  public void keepHouse() {
    checkStragglers();
    registry.expunge();
    cursors.endIdle();
    Queue current = queue;
    if (current != null) {
      current.keepHouse();
    }
    Profile profiling = profile;
    if (profiling != null) {
      profiling.keepHouse();
    }
  }

  /**
   * Called once these hooks are in place. Only the cache needs to know, and stacks cost a pause.
   */
  public synchronized void checkStragglers() {
    Stragglers waitedFor = stragglers;
    ResultCache current = cache;
    if (waitedFor == null || current == null || Hooks.current != this) {
      return;
    }
    if (!knowsStragglers) {
      waitedFor.find();
      knowsStragglers = true;
    }
    if (waitedFor.areGone()) {
      current.mayHaveWritten();
      current.suspendBounds(false);
      stragglers = null;
    }
  }

  public void close() {
    use(null);
    limit(QueueSettings.OFF);
    cursors.endAll();
    history.forgetConnections();
  }

  @Override
  public @Nullable Call executing(
      Object target, String method, @Nullable String sql, @Nullable Object keys) {
    try {
      Frame.Place place = target instanceof Statement s ? frames.placeOf(s, drivers) : null;
      Stragglers waitedFor = stragglers;
      if (waitedFor != null && cache != null && place != null && place.outer() == null) {
        waitedFor.callBegins();
      }
      return place == null ? null : newCall(place, method).begin(sql, keys);
    } catch (Throwable e) {
      return missed(e);
    }
  }

  private ExecuteCall newCall(Frame.Place place, String method) {
    Scans scanning = scans;
    if (scanning != null) {
      return new ScanningCall(this, place, method, scanning);
    }
    return queue == null && profile == null
        ? new ExecuteCall(this, place, method)
        : new SupervisedCall(this, place, method);
  }

  @Override
  public @Nullable Call controlling(Object target, String method, @Nullable Object argument) {
    try {
      Frame.Place place = target instanceof Connection c ? frames.placeOf(c, drivers) : null;
      return place == null ? null : new ControlCall(this, place, method, argument).begin();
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
        lostTrack();
        return thrown;
      }
    };
  }

  /** Never throws, since the call's own outcome has yet to reach the application. */
  void lostTrack() {
    try {
      wroteAside(null);
      registry.disturbAll();
    } catch (Throwable e) {
      Faults.report(COMPONENT, e);
    }
  }

  @Override
  public void wroteAside(@Nullable Object session) {
    ResultCache current = cache;
    if (current != null) {
      if (session != null) {
        registry.disturb(session);
      }
      current.mayHaveWritten();
    }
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
    if (keepsLogins
        && connection instanceof Connection made
        && properties instanceof Properties given) {
      drivers.of(made).keepLogin(made, given);
    }
  }

  /** One that hears nothing, unless it has to know the connection's whole life. */
  private Witness witnessOf(Connection connection) throws SQLException {
    ResultCache current = cache;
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
      if (cache != null
          && sql != null
          && mayAlterSession(sql)
          && target instanceof Connection connection
          && drivers.of(target) instanceof CachingDriver driver
          && isCacheSwitch(driver.dialect(connection).read(sql).kind())) {
        return Objects.requireNonNullElse(driver.noOp(), sql);
      }
      if (scans != null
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
      Scans scanning = scans;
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
      Scans scanning = scans;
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
    Scans scanning = scans;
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
    ResultCache current = cache;
    if (current != null) {
      current.cancel(statement);
    }
    Queue limit = queue;
    if (limit != null) {
      limit.cancel(statement);
    }
    Scans scanning = scans;
    if (scanning != null) {
      scanning.cancel(statement);
    }
  }

  @Override
  public @Nullable Call asking(Object target, String method, int argument) {
    return target instanceof Statement statement && drivers.of(target) instanceof StandIns driver
        ? driver.asked(statement, method, argument)
        : null;
  }

  @Override
  public void wroteRow(Object resultSet) {
    if (drivers.of(resultSet) instanceof StandIns) {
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
      Scans scanning = scans;
      if (scanning != null) {
        scanning.closed(closeable);
      }
    }
  }
}
