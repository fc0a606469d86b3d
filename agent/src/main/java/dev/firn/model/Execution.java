package dev.firn.model;

import org.jspecify.annotations.Nullable;

/**
 * The one record of one execution, from which spans, metrics and history are made. It is filled in
 * by the calling thread, and holds no SQL literal, bind value, error text or application object.
 */
public final class Execution {
  public static final long UNKNOWN_ROWS = -1;
  public static final long IN_QUEUE = -1;

  public final Source source;
  public final Query query;

  /** On the {@link System#nanoTime} clock. */
  public final long startNanos;

  public long durationNanos;

  /** The part of its duration spent under the queue limit; {@link #IN_QUEUE} until that ends. */
  public long queuedNanos;

  public boolean queueTimedOut;

  public Tier tier = Tier.DATABASE;
  public Reason reason = Reason.FAULT;

  /** What ended the result that it would otherwise have been served. */
  public @Nullable Invalidation invalidation;

  /** Whether {@code observe} mode sees this query with these values for just the second time. */
  public boolean firstRepeat;

  /** Null unless it was slow enough for the warehouse tier to look at. */
  public @Nullable WarehouseVisit warehouse;

  /** Database time that a hit saved. */
  public long savedNanos;

  /** Statements sent together; 0 outside a batch. */
  public int batchSize;

  /**
   * Whether they differ in operation or table, so that {@link #query} speaks for the first only.
   */
  public boolean mixedBatch;

  public long rowsReturned = UNKNOWN_ROWS;
  public long rowsChanged = UNKNOWN_ROWS;
  public @Nullable Failure failure;
  public @Nullable ServerQuery serverQuery;

  /** The recorder's own note of the trace that this belongs to; null when no span will be made. */
  public @Nullable Object trace;

  /** Set once its span is made, perhaps by another thread. */
  public @Nullable SpanIds span;

  /** Where the metrics have counted it under its own shape; null if they had no room for that. */
  public @Nullable Tally tally;

  /** A byte fits in the record's padding, where a reference would make every record larger. */
  private byte serverTier = -1;

  public Execution(Source source, Query query, long startNanos) {
    this.source = source;
    this.query = query;
    this.startNanos = startNanos;
  }

  /** Null unless the execution was profiled, and the server could tell. */
  @SuppressWarnings("EnumOrdinal") // It never leaves this class.
  public @Nullable ServerTier serverTier() {
    return serverTier < 0 ? null : ServerTier.values()[serverTier];
  }

  @SuppressWarnings("EnumOrdinal") // It never leaves this class.
  public void servedBy(ServerTier tier) {
    serverTier = (byte) tier.ordinal();
  }

  /** In hex digits. */
  public record SpanIds(String traceId, String spanId) {}

  /** What may be shown of an exception. */
  public record Failure(String type, @Nullable String sqlState, int vendorCode) {}
}
