package dev.firn.history.report;

import dev.firn.model.Labelled;
import dev.firn.model.Query;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A problem, in plain words.
 *
 * @param what a headline
 * @param why the evidence
 * @param action what to do
 * @param query the statement that it is about, if it is about one
 * @param caller which code, where that is known
 * @param time spent in it so far
 */
public record Finding(
    Kind kind,
    String what,
    String why,
    String action,
    @Nullable Query query,
    @Nullable CallSite caller,
    long times,
    Duration time,
    Instant firstSeen,
    Instant lastSeen) {

  /** The closed list of problems. */
  public enum Kind implements Labelled {
    N_PLUS_ONE,
    POOL_QUEUING,
    HUGE_RESULT,
    LONG_TRANSACTION,
    EXPLODING_JOIN,
    SPILL
  }
}
