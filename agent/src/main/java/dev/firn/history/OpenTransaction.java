package dev.firn.history;

import dev.firn.history.report.CallSite;
import dev.firn.history.report.Finding;
import dev.firn.model.Execution;
import dev.firn.model.Query;
import dev.firn.model.Reason;
import dev.firn.model.Tier;
import dev.firn.sql.Kind;
import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Follows whether a connection is in a transaction, and notices one that is left waiting. */
final class OpenTransaction {
  private static final long LONG_IDLE = Duration.ofSeconds(5).toNanos();
  private static final long NOT_OPEN = Long.MAX_VALUE;

  private final WeakReference<@Nullable Connection> connection;
  private boolean autoCommit;
  private boolean begunInSql;
  private boolean written;
  private @Nullable Query first;
  private long since = NOT_OPEN;
  private long executingNanos;

  // The inspector's own.
  private long reportedSince = NOT_OPEN;
  private long reportedAge;

  OpenTransaction(@Nullable Connection connection, boolean autoCommit) {
    this.connection = new WeakReference<>(connection);
    this.autoCommit = autoCommit;
  }

  boolean isManual() {
    return !autoCommit || begunInSql;
  }

  boolean hasWritten() {
    return written;
  }

  /** Takes in a statement, and tells whether it ended a transaction or may have. */
  boolean endsWith(Execution execution, Kind kind) {
    if (kind == Kind.COMMIT || kind == Kind.ROLLBACK || kind == Kind.UNKNOWN) {
      return end();
    }
    begunInSql |= kind == Kind.BEGIN && execution.failure == null;
    // A hit begins nothing on the server, and a setting or a health check holds nothing.
    if (isManual() && execution.tier == Tier.DATABASE) {
      boolean touchesTables =
          kind == Kind.WRITE || (kind == Kind.SELECT && execution.reason != Reason.NO_TABLE);
      if (since == NOT_OPEN && touchesTables) {
        first = execution.query;
        executingNanos = 0;
        since = execution.startNanos;
      }
      executingNanos += execution.durationNanos;
      written |= kind == Kind.WRITE || execution.reason == Reason.LOCKING_READ;
    }
    return false;
  }

  boolean endsWith(String method, @Nullable Object argument) {
    if (argument instanceof Boolean on && on != autoCommit && method.equals("setAutoCommit")) {
      autoCommit = on;
      return end();
    }
    return argument == null && (method.equals("commit") || method.equals("rollback")) && end();
  }

  private boolean end() {
    since = NOT_OPEN;
    begunInSql = false;
    written = false;
    return true;
  }

  /**
   * @param idleUntil now, or when the statement that is running began
   */
  void inspect(long idleUntil, long threadId, History history) {
    long began = since;
    Query opener = first;
    long age = idleUntil - began;
    if (began == NOT_OPEN || opener == null || age - executingNanos < LONG_IDLE || isClosed()) {
      return;
    }
    Problem problem = history.problems.of(Finding.Kind.LONG_TRANSACTION, opener, null);
    if (began != reportedSince) {
      reportedSince = began;
      reportedAge = 0;
      problem.happened(history.shapes.callerOf(opener));
      CallSite busyIn = history.callSites.of(CallSites.threadsById().get(threadId));
      problem.evidence = busyIn == null ? "" : " Its thread was in " + busyIn.innermost() + ".";
    }
    problem.grew(age, age - reportedAge, idleUntil);
    reportedAge = age;
  }

  private boolean isClosed() {
    Connection open = connection.get();
    try {
      return open == null || open.isClosed();
    } catch (SQLException e) {
      return true;
    }
  }
}
