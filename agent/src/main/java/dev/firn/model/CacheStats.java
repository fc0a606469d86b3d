package dev.firn.model;

import org.jspecify.annotations.Nullable;

/** The cache's state and running totals, read at each scrape. */
public interface CacheStats {
  long entries();

  long bytes();

  /** Entries removed to stay within the size limit. */
  long evictedForSize();

  /** Entries removed for being idle or old. */
  long evictedForAge();

  /** Changes that invalidated something; one change may end many entries. */
  long invalidations(Cause cause);

  /** Round trips made to prove freshness. */
  long probes();

  /** Would-be hits that were compared with the database's answer. */
  long verified();

  long mismatches();

  SharedStats shared();

  /** Null unless that tier is on. */
  @Nullable WarehouseStats warehouse();
}
