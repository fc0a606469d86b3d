package dev.firn.history;

import dev.firn.cache.Counters;
import dev.firn.config.Settings;
import dev.firn.history.report.Reports;
import dev.firn.model.Execution;
import dev.firn.model.Query;
import dev.firn.model.Reason;
import dev.firn.model.Source;
import dev.firn.sql.Kind;
import dev.firn.telemetry.metrics.Metrics;
import java.util.List;
import java.util.function.Consumer;

/** Feeds a history made-up executions on a clock of its own, as the JDBC hooks would. */
final class Script {
  private static final Source SOURCE = new Source("postgresql", "db", 5432, "shop");

  private final Metrics metrics = new Metrics(new Counters());

  final History history = new History(Settings.of(""), List.of(), metrics::totals, new Counters());
  final Reports reports = history.reports();
  final Lane lane = history.newLane(null, true);
  long now = System.nanoTime();

  Execution run(String shape, long rows) {
    return run(shape, 1_000, execution -> execution.rowsReturned = rows);
  }

  Execution run(String shape, long nanos, Consumer<Execution> outcome) {
    Execution execution = new Execution(SOURCE, new Query(shape, shape, "SELECT", shape), now);
    lane.started(execution);
    execution.reason = Reason.NOT_CACHED;
    execution.durationNanos = nanos;
    outcome.accept(execution);
    now += nanos;
    metrics.count(execution);
    lane.returned(execution, Kind.SELECT);
    return execution;
  }
}
