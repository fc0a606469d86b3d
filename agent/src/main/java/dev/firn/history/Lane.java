package dev.firn.history;

import dev.firn.history.report.CallSite;
import dev.firn.history.report.RunningStatement;
import dev.firn.model.Execution;
import dev.firn.model.Reason;
import dev.firn.model.Tally;
import dev.firn.sql.Kind;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The history's view of one connection, written by whichever thread uses it. Its fields are plain:
 * a reader may see them a little late, and two threads on one connection may spoil a count.
 */
public final class Lane {
  /** A connection has a thousand executions a second kept, and a thousand in a burst. */
  private static final long KEEPING_COSTS = Duration.ofMillis(1).toNanos();

  private record Block(Execution execution, RunningStatement.Blocked blocked) {}

  private final History history;
  private final OpenTransaction transaction;
  private final Loops loops;
  private final Allowance keeping = new Allowance(Duration.ofSeconds(1));
  private final long created = System.nanoTime();

  private @Nullable Execution running;
  private volatile @Nullable Block block;

  /** Not the thread itself, which leads to the application's class loader. */
  private long threadId;

  private long borrowings;

  Lane(History history, OpenTransaction transaction) {
    this.history = history;
    this.transaction = transaction;
    this.loops = new Loops(history);
  }

  public void started(Execution execution) {
    long thread = Thread.currentThread().getId();
    if (thread != threadId) {
      threadId = thread;
      loops.endUnit();
    }
    VarHandle.storeStoreFence();
    running = execution;
  }

  /**
   * Must follow the metrics' counting.
   *
   * @return the execution's entry if it was picked for a closer look
   */
  public @Nullable Kept returned(Execution execution, Kind kind) {
    running = null;
    long waited = takeWait();
    if (transaction.endsWith(execution, kind)) {
      loops.endUnit();
    } else if (kind == Kind.SELECT) {
      loops.follow(execution, borrowings > 0 || transaction.isManual());
    }
    Tally tally = execution.tally;
    boolean typical =
        tally != null
            && !tally.isSlowest(execution)
            && !keeping.isLeft(execution.startNanos)
            && !isRemarkable(execution, waited)
            && !tellsTheAdvisor(execution)
            && execution.queuedNanos == 0;
    return typical ? null : note(execution, waited);
  }

  /** A method of {@link Connection} is called. */
  public void controlled(String method, @Nullable Object argument) {
    if (transaction.endsWith(method, argument)) {
      loops.endUnit();
    }
  }

  /** How long this thread has waited for a pool since its last statement. */
  private long takeWait() {
    long[] borrower = history.pools.borrower();
    if (borrower == null || borrower[PoolWaits.BORROWINGS] == borrowings) {
      return 0;
    }
    borrowings = borrower[PoolWaits.BORROWINGS];
    loops.endUnit();
    long waited = borrower[PoolWaits.WAITED];
    borrower[PoolWaits.WAITED] = 0;
    return waited;
  }

  private boolean isRemarkable(Execution execution, long waited) {
    return execution.failure != null
        || execution.rowsReturned >= Problems.HUGE_ROWS
        || waited >= PoolWaits.LONG_WAIT
        || history.archive.isAmongSlowest(execution.durationNanos + waited);
  }

  private boolean tellsTheAdvisor(Execution execution) {
    return execution.invalidation != null
        || execution.firstRepeat
        || (execution.reason == Reason.OBSERVE_MODE && transaction.hasWritten());
  }

  private @Nullable Kept note(Execution execution, long waited) {
    if (execution.queuedNanos > 0) {
      history.queuedNanos.add(execution.queuedNanos);
    }
    ShapeLog shape = history.shapes.of(execution);
    boolean slowest = shape != null && shape.count(execution, transaction.hasWritten());
    long now = execution.startNanos + execution.durationNanos;
    if (keeping.isLeft(now)) {
      keeping.spend(now, KEEPING_COSTS);
    } else if (!slowest && !isRemarkable(execution, waited)) {
      return null;
    }
    return keep(execution, waited, shape, now);
  }

  private @Nullable Kept keep(
      Execution execution, long waited, @Nullable ShapeLog shape, long now) {
    boolean huge = execution.rowsReturned >= Problems.HUGE_ROWS;
    boolean sampled =
        execution.durationNanos + waited >= CallSites.ALWAYS_WORTH
            || ((huge || execution.failure != null || (shape != null && shape.isDue(now)))
                && history.callSites.isAffordable(now));
    CallSite caller = sampled ? history.callSites.here() : null;
    Kept kept = new Kept(execution, Thread.currentThread().getName(), waited, caller);
    history.archive.add(kept);
    if (shape != null) {
      shape.add(kept, sampled);
    }
    if (huge) {
      history.counted(execution);
    }
    // A connection that is younger than the wait was being opened, and nobody queued.
    if (waited >= PoolWaits.LONG_WAIT && created < execution.startNanos - waited) {
      history.pools.queued(waited, now, history.shapes.callerOf(execution.query));
    }
    return sampled ? kept : null;
  }

  /**
   * Times the reading of a sampled execution's rows.
   *
   * @param columns 0 if unknown
   */
  public void fetching(Kept kept, Object statement, @Nullable Object result, int columns) {
    ShapeLog shape = history.shapes.find(kept.execution.query.id());
    if (shape != null && columns > 0) {
      shape.columns = columns;
    }
    history.fetches.begin(kept, statement, result);
  }

  @Nullable Execution running() {
    Execution execution = running;
    return execution != null && execution.durationNanos == 0 ? execution : null;
  }

  long threadId() {
    return threadId;
  }

  void blocked(Execution execution, RunningStatement.@Nullable Blocked blocked) {
    if (running == execution) {
      block = blocked == null ? null : new Block(execution, blocked);
    }
  }

  RunningStatement.@Nullable Blocked blockOf(Execution execution) {
    Block last = block;
    return last != null && last.execution() == execution ? last.blocked() : null;
  }

  void inspect(long now) {
    Execution execution = running();
    transaction.inspect(execution == null ? now : execution.startNanos, threadId, history);
  }
}
