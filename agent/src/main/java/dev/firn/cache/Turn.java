package dev.firn.cache;

import dev.firn.log.Faults;
import dev.firn.model.Execution;
import dev.firn.model.Reason;
import dev.firn.sql.Kind;
import dev.firn.sql.Sql;
import dev.firn.vendor.Options;
import dev.firn.vendor.Parameters;
import dev.firn.vendor.Proof.Escort;
import dev.firn.vendor.Tabulator;
import dev.firn.vendor.Transaction;
import dev.firn.vendor.Wire;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One call of the application on one connection: one of the {@code before} methods, the driver
 * unless there is an answer or a failure already, and then always {@link #after}.
 */
public final class Turn {
  private final ResultCache cache;
  private final Session session;
  private final Wire wire;
  private final boolean locked;

  private Control control = Control.NOTHING;
  private @Nullable Statement statement;
  private @Nullable Effects effects;
  private @Nullable Lookup lookup;
  private @Nullable Escort escort;
  private @Nullable ResultSet answer;
  private @Nullable SQLException failure;

  public Turn(Session session, Wire wire) {
    this.cache = session.cache;
    this.session = session;
    this.wire = wire;
    this.locked = session.lock();
    if (!locked) {
      session.disturb();
    }
  }

  public @Nullable ResultSet answer() {
    return answer;
  }

  /** Whether the statement is a query whose results may be stored. */
  public boolean isEligible() {
    return lookup != null;
  }

  /** What the call must throw: Firn's own SQL met the failure that the application's would have. */
  public @Nullable SQLException failure() {
    return failure;
  }

  /** Counts a statement for {@code LAST_QUERY_ID}. Null if it cannot refer to earlier results. */
  public @Nullable EarlierResults count(Execution execution) {
    Tabulator tabulator = wire.driver().vendor().tabulator();
    if (!locked || !cache.keepsResults() || tabulator == null) {
      return null;
    }
    session.trail().add(execution);
    return new EarlierResults(cache.kept(), session, wire, tabulator);
  }

  public void beforeControl(Control asked) {
    control = asked;
    try {
      if (locked) {
        session.catchUp(wire);
        prepareControl();
      }
    } catch (Throwable e) {
      handle(e);
    }
  }

  public void beforeBatch(Statement target, List<Sql> statements, Execution execution) {
    statement = target;
    effects = new Effects(session, statements);
    control =
        statements.stream().allMatch(sql -> sql.kind() == Kind.WRITE) ? control : Control.SETTING;
    try {
      if (locked) {
        session.catchUp(wire);
        for (int i = 0; i < statements.size() && session.objection == null; i++) {
          session.objection = wire.witness().obstacle(wire, target, statements.get(i));
        }
        effects.foresee(wire, execution.startNanos, true);
        wire.witness().beforeBatch(wire, statements);
      }
    } catch (Throwable e) {
      handle(e);
    }
  }

  public void beforeStatement(Request request, Gate gate) {
    Execution execution = request.execution();
    statement = request.statement();
    Reason obvious = request.obviousRefusal();
    execution.reason = obvious == null ? Reason.CONNECTION_STATE : obvious;
    try {
      if (locked) {
        session.catchUp(wire);
        session.objection = wire.witness().obstacle(wire, request.statement(), request.sql());
        answer = obvious == null ? lookUp(request, gate) : null;
        if (answer == null && gate.opens()) {
          prepareStatement(request);
        }
      }
    } catch (Throwable e) {
      execution.reason = obvious == null ? Reason.FAULT : obvious;
      effects = effects == null ? new Effects(session, List.of(request.sql())) : effects;
      handle(e);
    }
  }

  private @Nullable ResultSet lookUp(Request request, Gate gate) throws SQLException {
    Execution execution = request.execution();
    Options options = wire.driver().options(request.statement());
    Reason refusal =
        options == null ? Reason.STATEMENT_OPTIONS : session.whyHandsOff(execution.startNanos);
    if (refusal == null) {
      session.context(wire);
      refusal = session.whyNotServed();
    }
    if (refusal == null && !wire.witness().isInStep(request.statement())) {
      refusal = Reason.CONNECTION_STATE;
    }
    if (refusal != null || options == null) {
      execution.reason = Objects.requireNonNull(refusal);
      return null;
    }
    Sql sql = request.sql();
    Plan plan = Eligibility.planFor(session, wire, sql, execution.startNanos);
    refusal =
        plan == null
            ? Reason.NOT_CACHED
            : Eligibility.refusal(session, plan, sql, execution.startNanos);
    if (refusal != null || plan == null) {
      execution.reason = Objects.requireNonNull(refusal);
      return null;
    }
    Parameters parameters = Objects.requireNonNull(request.parameters());
    Key key = new Key(plan.context(), sql.key(), parameters, options);
    lookup = new Lookup(session, wire, request, plan, key);
    return lookup.answer(gate);
  }

  private void prepareStatement(Request request) throws SQLException {
    Kind kind = request.sql().kind();
    control = Control.of(kind);
    effects = new Effects(session, List.of(request.sql()));
    effects.foresee(wire, request.execution().startNanos, false);
    prepareControl();
    if (kind == Kind.WRITE && session.transaction() == Transaction.NONE) {
      escort = effects.escort(wire, request.statement());
    }
    wire.witness().beforeStatement(wire, request.sql());
  }

  private void prepareControl() throws SQLException {
    if (session.owesBegin && (control == Control.SETTING || control == Control.MODE)) {
      session.owesBegin = false;
      beginTransaction();
    }
    Writes writes = session.pendingWrites();
    if (control == Control.COMMIT
        && session.transaction() == Transaction.OPEN
        && writes != null
        && !writes.isOpaque()
        && cache.takeClaim(session.database())) {
      long start = System.nanoTime();
      session.database().proof.claim(wire, session.state(), writes);
      cache.spendOnClaim(session.database(), System.nanoTime() - start);
    }
  }

  /** Some calls are refused once a query has run, and must be so after a hit too. */
  private void beginTransaction() throws SQLException {
    if (session.transaction() == Transaction.PENDING) {
      wire.driver().vendor().begin(wire);
    }
  }

  /**
   * Ends the turn.
   *
   * @param rowsChanged what the driver reported, if anything
   * @param ranUnseen whether a batch may have held statements that Firn did not see added
   */
  public void after(boolean driverFailed, long rowsChanged, boolean ranUnseen) {
    if (!locked) {
      session.disturb();
      cache.databases.mayHaveWritten(null);
      return;
    }
    try {
      if (answer == null) {
        afterDatabase(driverFailed || failure != null, rowsChanged, ranUnseen);
      } else if (session.transaction() == Transaction.PENDING
          && (lookup == null || lookup.wouldBeginTransaction())) {
        session.owesBegin = true;
      }
    } finally {
      if (lookup != null) {
        lookup.release();
      }
      session.unlock();
    }
  }

  private void afterDatabase(boolean failed, long rowsChanged, boolean ranUnseen) {
    try {
      noteWhatRan(failed, rowsChanged, ranUnseen);
    } finally {
      endOwnWork(failed);
    }
    settle(failed || failure != null);
  }

  private void noteWhatRan(boolean failed, long rowsChanged, boolean ranUnseen) {
    if (effects != null) {
      effects.happened(failed, rowsChanged, ranUnseen);
    }
    try {
      if (statement == null || effects == null) {
        wire.witness().afterControl(wire, control.kind(), failed);
      } else {
        wire.witness().afterStatements(wire, statement, effects.statements, failed, rowsChanged);
      }
    } catch (Throwable e) {
      handle(e);
    }
  }

  /** A transaction that Firn began must end, whatever else fails. */
  private void endOwnWork(boolean failed) {
    try {
      if (escort != null) {
        commitEscorted(escort, failed);
      }
      if (lookup != null) {
        lookup.finish(failed);
      }
    } catch (Throwable e) {
      handle(e);
    }
  }

  /** The commit is the statement's own, and so is its failure. */
  private void commitEscorted(Escort escorting, boolean failed) throws SQLException {
    try {
      escorting.finish(failed);
    } catch (SQLException e) {
      throw new ForTheApplication(e);
    } catch (RuntimeException | Error e) {
      // Left open, the transaction would swallow this write and all that follow it.
      failure = new SQLException("The write may not have been committed", "08007", e);
      wire.connection().abort(Runnable::run);
      throw e;
    }
  }

  private void settle(boolean failed) {
    if (control == Control.SETTING) {
      session.stateMayHaveChanged();
    }
    if (control == Control.COMMIT || control == Control.ROLLBACK) {
      session.owesBegin = false;
      if (!failed) {
        wire.witness().afterCommitOrRollback();
      }
    }
    Writes writes = session.pendingWrites();
    Transaction now = transaction();
    if (!now.isUnderWay()) {
      session.transactionEnded(control != Control.ROLLBACK || failed, !failed);
    } else if (writes != null
        && (control != Control.NOTHING || (failed && now == Transaction.OPEN))) {
      // Some databases commit on DDL, on a setting or on BEGIN, and carry on in a new transaction.
      // After a failure, some drivers only assume that one is open.
      writes.publish(cache.databases, false);
    }
  }

  private Transaction transaction() {
    try {
      return wire.transaction();
    } catch (SQLException | RuntimeException e) {
      return Transaction.CLOSED;
    }
  }

  private void handle(Throwable problem) {
    if (problem instanceof ForTheApplication carrier) {
      failure = carrier.exception;
    } else if (problem instanceof SQLException e && !transaction().isUsable()) {
      failure = e;
    } else {
      if (!(problem instanceof SQLException e && wire.driver().vendor().isLockTimeout(e))) {
        Faults.report("cache", problem);
      }
      session.faulted();
    }
  }
}
