package dev.firn.history.report;

import dev.firn.model.Cause;
import dev.firn.model.Query;
import dev.firn.model.Reason;
import dev.firn.model.Source;
import dev.firn.model.Tier;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The totals of the statements that differ only in their values.
 *
 * @param source where it was first seen to run
 * @param hitRatio from 0 to 1; in {@code observe} mode it is 0 and {@code wouldHits} tells more
 * @param meanRows returned or changed, in the executions that were kept
 * @param p50 like the other percentiles, within about a tenth
 * @param reasons how often each applied; a hit has {@link Reason#NONE}
 * @param tiers how often each answered
 * @param invalidations the most frequent first
 * @param caller the code that was last seen to send it
 */
public record ShapeSummary(
    Query query,
    Source source,
    long executions,
    long hits,
    long wouldHits,
    long failures,
    double hitRatio,
    double meanRows,
    Duration time,
    Duration saved,
    Duration mean,
    Duration p50,
    Duration p95,
    Duration p99,
    Duration max,
    Map<Reason, Long> reasons,
    Map<Tier, Long> tiers,
    List<Invalidated> invalidations,
    @Nullable CallSite caller) {

  /**
   * How often one thing was found to have ended a cached result, or would have.
   *
   * @param table null where the cause reaches every table
   */
  public record Invalidated(Cause cause, @Nullable String table, long times) {}
}
