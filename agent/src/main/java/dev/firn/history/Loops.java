package dev.firn.history;

import dev.firn.history.report.CallSite;
import dev.firn.history.report.Finding;
import dev.firn.model.Execution;
import dev.firn.model.Query;
import dev.firn.model.Reason;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Notices N+1 loops on one connection, by either of two signs.
 *
 * <p>One is a query that comes again and again within a unit of work: a transaction, or one loan
 * from a pool. Outside these a loop looks like many separate requests, so there the sign is a query
 * that runs exactly once for each row of the list before it.
 */
final class Loops {
  static final int LOOP = 20;

  private static final int LIST_ROWS = 10;

  /** A loop of queries that each return this much is paging, not N+1. */
  private static final int PAGE_ROWS = 100;

  /** Repeats further apart than this are polling. */
  private static final long PAUSE = Duration.ofMillis(100).toNanos();

  private static final int RUNS = 16;

  /** The recent executions of one shape. */
  private static final class Run {
    int shapeHash;

    long unit;
    long inUnit;
    long unreportedNanos;
    long nextReport;

    long list;
    long sinceList;
    long listRows;
    @Nullable Query listQuery;
    long sinceListNanos;
    @Nullable Problem suspected;
  }

  private final History history;

  /** Shapes that fall on one place push each other out. */
  private final @Nullable Run[] runs = new Run[RUNS];

  private long unit = 1;
  private long lastEnd;
  private long lists;
  private long listRows;
  private @Nullable Query list;

  Loops(History history) {
    this.history = history;
  }

  void endUnit() {
    unit++;
  }

  void follow(Execution execution, boolean inUnit) {
    if (execution.startNanos - lastEnd > PAUSE) {
      endUnit();
    }
    lastEnd = execution.startNanos + execution.durationNanos;
    if (execution.reason == Reason.NO_TABLE) {
      return;
    }
    Run run = runOf(execution.query.id().hashCode());
    if (inUnit && execution.rowsReturned < PAGE_ROWS) {
      followInUnit(run, execution);
    }
    followAfterList(run, execution);
  }

  /** Each shape has two places, so that two in one loop rarely meet. */
  private Run runOf(int hash) {
    Run run = runs[hash & (RUNS - 1)];
    return run != null && run.shapeHash == hash ? run : secondRunOf(hash);
  }

  private Run secondRunOf(int hash) {
    Run first = runAt(hash & (RUNS - 1));
    Run second = runAt((hash >>> 8) & (RUNS - 1));
    if (second.shapeHash == hash) {
      return second;
    }
    Run run = first.unit == unit && second.unit != unit ? second : first;
    run.shapeHash = hash;
    run.unit = 0;
    run.list = -1;
    return run;
  }

  private Run runAt(int place) {
    Run run = runs[place];
    if (run == null) {
      run = new Run();
      runs[place] = run;
    }
    return run;
  }

  private void followInUnit(Run run, Execution execution) {
    if (run.unit != unit) {
      run.unit = unit;
      run.inUnit = 0;
      run.unreportedNanos = 0;
      run.nextReport = LOOP;
    }
    run.unreportedNanos += execution.durationNanos;
    if (++run.inUnit == run.nextReport) {
      reportInUnit(run, execution.query);
    }
  }

  private void reportInUnit(Run run, Query query) {
    Problem problem = history.problems.of(Finding.Kind.N_PLUS_ONE, query, null);
    if (run.inUnit == LOOP) {
      problem.happened(caller(problem));
    }
    problem.grew(run.inUnit, run.unreportedNanos, lastEnd);
    run.unreportedNanos = 0;
    run.nextReport += Math.max(LOOP / 2, run.inUnit / 8);
  }

  private void followAfterList(Run run, Execution execution) {
    if (run.list != lists) {
      run.list = lists;
      run.listRows = listRows;
      run.listQuery = list;
      run.sinceList = 0;
      run.sinceListNanos = 0;
      run.suspected = null;
    }
    run.sinceListNanos += execution.durationNanos;
    if (++run.sinceList == run.listRows) {
      suspect(run, execution.query);
    } else if (run.suspected != null) {
      run.suspected.didNotHappen(run.sinceListNanos - execution.durationNanos);
      run.suspected = null;
    }
    if (execution.rowsReturned >= LIST_ROWS) {
      run.list = ++lists;
      listRows = execution.rowsReturned;
      list = execution.query;
    }
  }

  private void suspect(Run run, Query query) {
    if (run.listQuery != null && !run.listQuery.id().equals(query.id())) {
      Problem problem = history.problems.of(Finding.Kind.N_PLUS_ONE, query, run.listQuery);
      problem.happened(caller(problem));
      problem.grew(run.sinceList, run.sinceListNanos, lastEnd);
      run.suspected = problem;
    }
  }

  private @Nullable CallSite caller(Problem problem) {
    boolean wanted = problem.figures().times() == 0 || history.callSites.isAffordable(lastEnd);
    return wanted ? history.callSites.here() : null;
  }
}
