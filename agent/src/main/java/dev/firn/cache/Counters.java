package dev.firn.cache;

import dev.firn.model.CacheStats;
import dev.firn.model.Cause;
import dev.firn.model.SharedStats;
import dev.firn.model.WarehouseStats;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The cache's totals, which outlive any one {@link ResultCache}. */
public final class Counters implements CacheStats {
  final LongAdder evictedForSize = new LongAdder();
  final LongAdder evictedForAge = new LongAdder();
  final LongAdder probes = new LongAdder();
  final LongAdder verified = new LongAdder();
  final LongAdder mismatches = new LongAdder();

  volatile @Nullable Store store;

  private final SharedStats shared = new SharedStats();
  volatile @Nullable WarehouseStats warehouse;

  private final AtomicLongArray invalidations = new AtomicLongArray(Cause.values().length);

  @SuppressWarnings("EnumOrdinal")
  void invalidated(Cause cause) {
    invalidations.incrementAndGet(cause.ordinal());
  }

  @Override
  @SuppressWarnings("EnumOrdinal")
  public long invalidations(Cause cause) {
    return invalidations.get(cause.ordinal());
  }

  @Override
  public @Nullable WarehouseStats warehouse() {
    return warehouse;
  }

  @Override
  public SharedStats shared() {
    return shared;
  }

  @Override
  public long entries() {
    Store current = store;
    return current == null ? 0 : current.entries();
  }

  @Override
  public long bytes() {
    Store current = store;
    return current == null ? 0 : current.bytes();
  }

  @Override
  public long evictedForSize() {
    return evictedForSize.sum();
  }

  @Override
  public long evictedForAge() {
    return evictedForAge.sum();
  }

  @Override
  public long probes() {
    return probes.sum();
  }

  @Override
  public long verified() {
    return verified.sum();
  }

  @Override
  public long mismatches() {
    return mismatches.sum();
  }
}
