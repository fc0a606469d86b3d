package dev.firn.history;

import dev.firn.history.report.CallSite;
import dev.firn.history.report.PastExecution;
import dev.firn.history.report.ServerProfile;
import dev.firn.model.Execution;
import java.time.Duration;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** An execution in the history. */
public final class Kept {
  private static final long UNTIMED = -1;

  final Execution execution;
  final @Nullable CallSite caller;

  volatile long fetchNanos = UNTIMED;
  volatile @Nullable ServerProfile profile;

  private final String thread;
  private final long connectionNanos;

  Kept(Execution execution, String thread, long connectionNanos, @Nullable CallSite caller) {
    this.execution = execution;
    this.thread = thread;
    this.connectionNanos = connectionNanos;
    this.caller = caller;
  }

  /** The id of an execution that has no span, or none yet. */
  static String ownId(Execution execution) {
    long mixed = execution.startNanos * 0x9E3779B97F4A7C15L + System.identityHashCode(execution);
    return HexFormat.of().toHexDigits(mixed);
  }

  boolean hasId(String id) {
    Execution.SpanIds span = execution.span;
    return (span != null && span.spanId().equals(id)) || ownId(execution).equals(id);
  }

  long startNanos() {
    return execution.startNanos;
  }

  /** How long the application waited for its answer. */
  long waitedNanos() {
    return connectionNanos + execution.durationNanos;
  }

  PastExecution report(Clock clock) {
    Execution.SpanIds span = execution.span;
    long rows = Math.max(execution.rowsReturned, execution.rowsChanged);
    return new PastExecution(
        span == null ? ownId(execution) : span.spanId(),
        execution.query,
        execution.source,
        clock.at(execution.startNanos),
        execution.failure == null ? PastExecution.Status.SUCCEEDED : PastExecution.Status.FAILED,
        execution.failure,
        rows == Execution.UNKNOWN_ROWS ? null : rows,
        execution.batchSize,
        execution.tier,
        execution.reason.outcome(),
        execution.reason,
        span == null ? null : span.traceId(),
        execution.serverQuery,
        thread,
        caller,
        times(),
        profile);
  }

  private PastExecution.Times times() {
    long fetching = fetchNanos;
    long queued = Math.max(execution.queuedNanos, 0);
    return new PastExecution.Times(
        Duration.ofNanos(waitedNanos() + Math.max(fetching, 0)),
        Duration.ofNanos(connectionNanos),
        Duration.ofNanos(queued),
        Duration.ofNanos(execution.durationNanos - queued),
        fetching == UNTIMED ? null : Duration.ofNanos(fetching));
  }
}
