package dev.firn.model;

import org.jspecify.annotations.Nullable;

/**
 * The one record of one execution, from which spans and metrics are made. It is filled in by the
 * calling thread, and holds no SQL literal, bind value, error text or application object.
 */
public final class Execution {
  public static final long UNKNOWN_ROWS = -1;

  public final Source source;
  public final Query query;

  /** On the {@link System#nanoTime} clock. */
  public final long startNanos;

  public long durationNanos;
  public Tier tier = Tier.DATABASE;
  public Reason reason = Reason.FAULT;

  /** Database time that a hit saved. */
  public long savedNanos;

  /** Statements sent together; 0 outside a batch. */
  public int batchSize;

  public long rowsReturned = UNKNOWN_ROWS;
  public long rowsChanged = UNKNOWN_ROWS;
  public @Nullable Failure failure;

  /** The recorder's own note of the trace that this belongs to; null when no span will be made. */
  public @Nullable Object trace;

  public Execution(Source source, Query query, long startNanos) {
    this.source = source;
    this.query = query;
    this.startNanos = startNanos;
  }

  /** What may be shown of an exception. */
  public record Failure(String type, @Nullable String sqlState, int vendorCode) {}
}
