package dev.firn.history.report;

import dev.firn.model.Answered;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * The totals since Firn started, and the recent load.
 *
 * @param mode the label of {@code firn.mode}
 * @param wouldHits repeats seen in {@code observe} mode
 * @param time spent in statements
 * @param saved database time that hits saved
 * @param tiers who answered, in the order in which they are asked
 * @param lastMinutes up to five minutes by the second, the oldest first
 * @param lastHours up to six hours by the minute, the oldest first
 */
public record Overview(
    String mode,
    Instant since,
    Instant now,
    long executions,
    long hits,
    long wouldHits,
    long failures,
    Duration time,
    Duration saved,
    List<Answered> tiers,
    long cacheEntries,
    long cacheBytes,
    List<Load> lastMinutes,
    List<Load> lastHours) {}
