package dev.firn.history.report;

import dev.firn.model.Execution;
import dev.firn.model.Labelled;
import dev.firn.model.Outcome;
import dev.firn.model.Query;
import dev.firn.model.Reason;
import dev.firn.model.ServerQuery;
import dev.firn.model.Source;
import dev.firn.model.Tier;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One execution that has returned.
 *
 * @param failure null if it succeeded
 * @param rows returned or changed; null if they were not counted
 * @param batchSize 0 outside a batch
 * @param traceId null if it made no span
 * @param serverQuery null except on Snowflake
 * @param caller null unless it was sampled
 */
public record PastExecution(
    String id,
    Query query,
    Source source,
    Instant start,
    Status status,
    Execution.@Nullable Failure failure,
    @Nullable Long rows,
    int batchSize,
    Tier tier,
    Outcome outcome,
    Reason reason,
    @Nullable String traceId,
    @Nullable ServerQuery serverQuery,
    String thread,
    @Nullable CallSite caller,
    Times times,
    @Nullable ServerProfile profile) {

  /** How it ended. */
  public enum Status implements Labelled {
    SUCCEEDED,
    FAILED
  }

  /**
   * Where its time went.
   *
   * @param total the sum of the others
   * @param connection waiting for the pool; only a borrower's first statement has any
   * @param queue waiting under Firn's queue limit
   * @param fetching from the return until the rows were read or closed, the application's own work
   *     on them included; null unless it was sampled
   */
  public record Times(
      Duration total,
      Duration connection,
      Duration queue,
      Duration executing,
      @Nullable Duration fetching) {}
}
