package dev.firn.history.report;

import java.time.Duration;
import java.time.Instant;

/**
 * One interval of the load chart.
 *
 * @param running how many statements were executing, on average
 * @param queued how many threads were waiting for a pool or in Firn's queue, on average
 */
public record Load(
    Instant start,
    Duration length,
    double running,
    double queued,
    long executions,
    long hits,
    long wouldHits,
    long failures) {}
