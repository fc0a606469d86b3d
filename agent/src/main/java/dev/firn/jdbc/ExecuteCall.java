package dev.firn.jdbc;

import dev.firn.cache.Gate;
import dev.firn.cache.Request;
import dev.firn.cache.Turn;
import dev.firn.history.Kept;
import dev.firn.history.Lane;
import dev.firn.log.Faults;
import dev.firn.model.Execution;
import dev.firn.model.Reason;
import dev.firn.sql.Dialect;
import dev.firn.sql.Kind;
import dev.firn.sql.Sql;
import dev.firn.vendor.CachingDriver;
import dev.firn.vendor.StandIns;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One execution, from the application's call to its record. */
class ExecuteCall extends Frame implements Gate {
  private final long start = System.nanoTime();
  final Statement statement;
  final String method;

  @Nullable Sql sql;
  private @Nullable Batch batch;
  private @Nullable Bindings bindings = Bindings.NONE;
  private @Nullable Reason refusal;
  private @Nullable ConnectionState connection;
  private @Nullable NamedQuery named;
  @Nullable Execution execution;

  ExecuteCall(Parts parts, Place place, String method) {
    super(parts, place);
    this.statement = (Statement) place.target();
    this.method = method;
  }

  ExecuteCall begin(@Nullable String text, @Nullable Object keys) throws SQLException {
    parts.cursors.end(statement);
    parts.history.fetched(statement);
    StandIns standIns = place.driver().standIns();
    if (standIns != null) {
      standIns.executing(statement);
    }
    read(text, keys);
    enter();
    try {
      if (mayBeWrapper()) {
        parts.recorder.enteringUnknownDriver();
      } else {
        startExecution(text != null);
      }
    } catch (Throwable e) {
      Faults.report(JdbcHooks.COMPONENT, e);
      parts.lostTrack();
    }
    return this;
  }

  private void read(@Nullable String text, @Nullable Object keys) throws SQLException {
    boolean mayReturnRows = method.equals("executeQuery") || method.equals("execute");
    if (text != null) {
      sql = dialect().read(text);
    } else if (!mayReturnRows && method.endsWith("Batch")) {
      batch = parts.registry.statement(statement).takeBatch();
      sql = batch.first(dialect());
    } else {
      StatementState state = parts.registry.statement(statement);
      sql = state.sql();
      bindings = state.knownBindings(parts.drivers);
    }
    boolean driverMayRefuse = text != null && statement instanceof PreparedStatement;
    if (!mayReturnRows || driverMayRefuse || keys != null || place.connection() == null) {
      refusal = Reason.STATEMENT_OPTIONS;
    } else if (place.outer() != null && !place.outer().mayBeWrapper()) {
      refusal = Reason.CONNECTION_STATE;
    }
  }

  private Dialect dialect() throws SQLException {
    Connection open = place.connection();
    return open == null ? Dialect.GENERIC : place.driver().dialect(open);
  }

  void startExecution(boolean sentAsText) {
    Sql started = Objects.requireNonNull(sql);
    ConnectionState state = parts.registry.connection(place.session());
    Execution record =
        new Execution(
            state.source(place.driver(), place.connection()), started.shape().query(), start);
    record.batchSize = batch == null ? 0 : batch.size();
    record.mixedBatch = batch != null && batch.isMixed();
    connection = state;
    execution = record;
    parts.recorder.started(record);
    state.lane(parts.history, place).started(record);

    named = NamedQuery.at(place, started, record, !sentAsText);
    Turn taken = takeTurn(state);
    if (taken == null) {
      record.reason = observe(started, record);
    } else {
      offerToCache(taken, request(started, record, state), sentAsText);
    }
    skipsDriver = answer != null || outcome(null) != null;
    if (named != null && !skipsDriver) {
      replacementSql = named.sending();
    }
  }

  /** Must come before any SQL of Firn's own that follows the statement. */
  void takeServerId(boolean failed) {
    if (named != null) {
      named.returned(failed);
      named = null;
    }
  }

  private Request request(Sql started, Execution record, ConnectionState state) {
    return new Request(
        statement,
        !method.equals("execute"),
        started,
        bindings == null ? null : bindings.copy(),
        refusal == null && state.optedOut ? Reason.SESSION_OPT_OUT : refusal,
        record);
  }

  void offerToCache(Turn taken, Request request, boolean sentAsText) {
    if (batch != null) {
      request.execution().reason = Objects.requireNonNull(request.obviousRefusal());
      taken.beforeBatch(statement, batch.shapes(), request.execution());
      return;
    }
    taken.beforeStatement(request, this);
    if (sentAsText && JdbcHooks.isCacheSwitch(request.sql().kind())) {
      replacementSql = ((CachingDriver) place.driver()).noOp();
    }
    if (taken.answer() != null) {
      answer = request.returnsResult() ? taken.answer() : (Object) true;
    }
  }

  @Override
  public boolean opens() {
    return true;
  }

  private Reason observe(Sql started, Execution record) {
    Reason obvious = Request.obviousRefusal(started, refusal, bindings != null);
    if (cache != null) {
      Reason ofVendor =
          place.driver() instanceof CachingDriver driver ? cache.refusalOf(driver.vendor()) : null;
      return obvious != null
          ? obvious
          : Objects.requireNonNullElse(ofVendor, Reason.UNSUPPORTED_DRIVER);
    }
    if (obvious == null) {
      return parts.forecast.reasonFor(record, started, Objects.requireNonNull(bindings).hash());
    }
    parts.forecast.note(started, start);
    if (batch != null) {
      batch.shapes().forEach(each -> parts.forecast.note(each, start));
    }
    return obvious;
  }

  @Override
  void conclude(@Nullable Object result, @Nullable Throwable thrown) {
    if (mayBeWrapper()) {
      parts.recorder.leftUnknownDriver();
    }
    if (superseded) {
      return;
    }
    if (mayBeWrapper()) {
      startExecution(false);
    }
    takeServerId(thrown != null);
    boolean uncounted = false;
    try {
      uncounted = answer == null && thrown == null && !skipsDriver && !countRows(result);
    } catch (Throwable e) {
      Faults.report(JdbcHooks.COMPONENT, e);
    }
    try {
      if (turn != null && execution != null) {
        result = endTurn(turn, execution, result, thrown);
      }
    } finally {
      if (execution != null) {
        record(execution, outcome(thrown), uncounted, result);
      }
    }
  }

  /** Returns what the application gets. */
  private @Nullable Object endTurn(
      Turn taken, Execution record, @Nullable Object result, @Nullable Throwable thrown) {
    boolean hasRows =
        answer == null && (result instanceof ResultSet || Boolean.TRUE.equals(result));
    StandIns standIns = hasRows ? place.driver().standIns() : null;
    try {
      if (standIns != null) {
        ResultSet rows = result instanceof ResultSet resultSet ? resultSet : null;
        standIns.returned(statement, record.source, Objects.requireNonNull(sql), rows);
      }
    } finally {
      try {
        taken.after(thrown != null, record.rowsChanged, ranUnseenStatements(result, thrown));
      } finally {
        ResultSet standIn =
            standIns == null ? null : standIns.standIn(statement, taken.isEligible());
        answer = standIn != null && result instanceof ResultSet ? standIn : answer;
      }
    }
    return answer == null ? result : answer;
  }

  /** Returns false if only the application's further calls can tell. */
  private boolean countRows(@Nullable Object result) throws SQLException {
    return execution == null || RowCounts.enter(execution, place.driver(), statement, result);
  }

  /** Firn may have come too late to see a whole batch put together. */
  private boolean ranUnseenStatements(@Nullable Object result, @Nullable Throwable thrown) {
    return batch != null && !batch.isWhole(RowCounts.lengthOf(result), thrown != null);
  }

  private void record(
      Execution record, @Nullable Throwable failure, boolean uncounted, @Nullable Object result) {
    if (failure instanceof SQLException e) {
      record.failure =
          new Execution.Failure(e.getClass().getName(), e.getSQLState(), e.getErrorCode());
    } else if (failure != null) {
      record.failure = new Execution.Failure(failure.getClass().getName(), null, 0);
    } else if (sql != null && connection != null && JdbcHooks.isCacheSwitch(sql.kind())) {
      connection.optedOut = sql.kind() == Kind.CACHE_OFF;
    }
    record.durationNanos = System.nanoTime() - start;
    parts.recorder.returned(record);
    boolean sampled = addToHistory(record, result);
    if (uncounted && failure == null && (sampled || record.trace != null)) {
      ResultSet rows = result instanceof ResultSet resultSet ? resultSet : null;
      parts.cursors.follow(record, place.connection(), statement, rows);
    } else {
      parts.recorder.completed(record);
    }
  }

  /** Returns whether the history wants to know how its rows are read. */
  private boolean addToHistory(Execution record, @Nullable Object result) {
    Lane lane = Objects.requireNonNull(connection).lane(parts.history, place);
    Kept sample = lane.returned(record, Objects.requireNonNull(sql).kind());
    if (sample == null || !(result instanceof ResultSet || Boolean.TRUE.equals(result))) {
      return false;
    }
    ResultSet rows = result instanceof ResultSet resultSet ? resultSet : null;
    lane.fetching(
        sample,
        statement,
        rows,
        cache == null ? RowCounts.columns(place.driver(), statement, rows) : 0);
    return true;
  }

  @Override
  boolean mayCommit() {
    return sql == null || sql.kind() != Kind.SELECT;
  }
}
