package dev.firn.history.report;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of one query shape.
 *
 * @param histogram from the first bucket in use to the last
 * @param callers the latest first
 * @param executions its slowest, its last failure and its recent ones, the latest first
 * @param profile the latest that the server gave
 */
public record ShapeDetail(
    ShapeSummary summary,
    List<Bucket> histogram,
    List<CallSite> callers,
    List<PastExecution> executions,
    @Nullable ServerProfile profile,
    List<Finding> findings,
    Advice.Item advice) {

  /** The executions that took longer than the bucket before, and at most {@code upTo}. */
  public record Bucket(Duration upTo, long executions) {}
}
