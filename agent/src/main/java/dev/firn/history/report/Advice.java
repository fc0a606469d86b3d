package dev.firn.history.report;

import dev.firn.model.Labelled;
import dev.firn.model.Query;
import dev.firn.model.Reason;
import dev.firn.model.SuspendAdvice;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What caching would gain, or does, counted since the cache's settings last changed.
 *
 * @param caveat says in plain words how far the figures can be trusted
 * @param hitRatio of all executions, from 0 to 1
 * @param time spent in all statements
 * @param saved database time, by the queries worth caching
 * @param bytes that those need
 * @param worthCaching the greatest saving first
 * @param autoSuspend one for each of Snowflake's warehouses that has been used
 * @param others the one that took most time first
 */
public record Advice(
    Basis basis,
    String caveat,
    Instant since,
    long executions,
    double hitRatio,
    Duration time,
    Duration saved,
    long bytes,
    List<Item> worthCaching,
    List<SuspendAdvice> autoSuspend,
    List<Item> others,
    Acceleration acceleration) {

  /** Where the figures come from. */
  public enum Basis implements Labelled {
    /** From {@code observe} mode, which cannot see outside writers. */
    UPPER_BOUND,
    /** From {@code firn.cache.verify=1}. */
    DRY_RUN,
    /** From the cache at work. */
    MEASURED
  }

  /**
   * One query shape.
   *
   * @param obstacle what most often keeps it from hitting; null if it is worth caching
   * @param why in plain words
   */
  public record Item(
      Query query,
      long executions,
      double hitRatio,
      Duration time,
      Duration saved,
      long bytes,
      @Nullable Reason obstacle,
      String why) {}
}
