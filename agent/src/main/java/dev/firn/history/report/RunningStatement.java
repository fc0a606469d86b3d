package dev.firn.history.report;

import dev.firn.model.Query;
import dev.firn.model.Source;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An execution that has not returned yet.
 *
 * @param id finds it among the past executions later, if it is kept
 * @param queued whether it still waits under Firn's queue limit
 * @param blocked null unless the server has said that a lock holds it up
 */
public record RunningStatement(
    String id,
    Query query,
    Source source,
    Instant start,
    Duration age,
    boolean queued,
    @Nullable String thread,
    @Nullable CallSite caller,
    @Nullable Blocked blocked) {

  /**
   * A wait for a lock.
   *
   * @param lock what it waits for, in the server's words
   * @param bySessions the server's ids of the sessions in its way
   */
  public record Blocked(String lock, List<Long> bySessions) {}
}
