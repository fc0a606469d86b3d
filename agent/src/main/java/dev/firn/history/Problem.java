package dev.firn.history;

import dev.firn.history.report.CallSite;
import dev.firn.history.report.Finding;
import dev.firn.model.Query;
import org.jspecify.annotations.Nullable;

/** The figures behind one finding. */
final class Problem {
  /**
   * @param size the worst so far: repeats, rows or nanoseconds, by its kind
   */
  record Figures(long times, long size, long nanos, long lastSeen, @Nullable CallSite caller) {}

  final Finding.Kind kind;
  final @Nullable Query query;

  /** The query over whose rows an N+1 loop seems to run. */
  final @Nullable Query list;

  final long firstSeen = System.nanoTime();

  /** Further sentences for the reader, each after a space. */
  volatile String evidence = "";

  /** The server's setting that bears on it. */
  volatile @Nullable String setting;

  private long times;
  private long size;
  private long nanos;
  private long lastSeen = firstSeen;
  private @Nullable CallSite caller;

  Problem(Finding.Kind kind, @Nullable Query query, @Nullable Query list) {
    this.kind = kind;
    this.query = query;
    this.list = list;
  }

  synchronized void happened(@Nullable CallSite from) {
    times++;
    caller = from == null ? caller : from;
  }

  synchronized void grew(long toSize, long byNanos, long now) {
    size = Math.max(size, toSize);
    nanos += byNanos;
    lastSeen = Math.max(lastSeen, now);
  }

  synchronized void didNotHappen(long tookNanos) {
    times--;
    nanos -= tookNanos;
  }

  synchronized Figures figures() {
    return new Figures(times, size, nanos, lastSeen, caller);
  }
}
