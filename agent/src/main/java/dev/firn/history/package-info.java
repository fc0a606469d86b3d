/**
 * The query history: what ran, what is wrong, and what caching would gain. It is read through
 * {@link dev.firn.history.report.Reports}.
 *
 * <p>It is always on, so a typical execution only updates plain fields of its connection's {@link
 * dev.firn.history.Lane}, and is counted in the tally that the metrics keep anyway. A time budget
 * decides which executions are kept, and a tighter one which of those get their call site and fetch
 * time. The slowest and the failed are kept regardless. Words are made only for a reader.
 */
package dev.firn.history;
