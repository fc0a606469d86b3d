package dev.firn.telemetry.metrics;

import static dev.firn.telemetry.metrics.Labels.NONE;
import static dev.firn.telemetry.metrics.Labels.OTHER;
import static java.util.stream.Collectors.groupingBy;

import dev.firn.config.Mode;
import dev.firn.log.Faults;
import dev.firn.model.CacheStats;
import dev.firn.model.Cause;
import dev.firn.model.Execution;
import dev.firn.model.Query;
import dev.firn.model.QueueLoad;
import dev.firn.model.ServerTier;
import dev.firn.model.SharedStats;
import dev.firn.model.Source;
import dev.firn.model.Totals;
import dev.firn.model.WarehouseReport;
import io.prometheus.client.Collector;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Counts executions on the calling thread, so that a scrape is always current. Counting takes two
 * look-ups and a few additions; labels and text are made only when someone scrapes.
 */
public final class Metrics extends Collector {
  static final int MAX_SOURCES = 50;
  static final int MAX_STATEMENTS = 200;

  /** When all places are taken, a statement that has not run for this long gives up its own. */
  static final Duration MAX_IDLE = Duration.ofMinutes(2);

  public final LongAdder spansExported = new LongAdder();
  public final LongAdder spansOverflowed = new LongAdder();
  public final LongAdder spansUndelivered = new LongAdder();

  private final Capped<Source, SourceSeries> sources = new Capped<>(MAX_SOURCES);
  private final SourceSeries otherSources =
      new SourceSeries(SourceSeries.labelsOf(new Source(OTHER, OTHER, 0, OTHER)));

  /** Two sources may get the same labels, and Prometheus refuses a series that is listed twice. */
  private final Capped<Labels, SourceSeries> sourcesByLabels = new Capped<>(MAX_SOURCES);

  private final Capped<String, StatementSeries> statements = new Capped<>(MAX_STATEMENTS);
  private final StatementSeries otherStatements =
      new StatementSeries(new Query(OTHER, OTHER, null, null), 0);
  private final CacheStats cache;
  private volatile Mode mode = Mode.OFF;
  private volatile Supplier<List<QueueLoad>> queues = List::of;
  private volatile Supplier<List<WarehouseReport>> warehouses = List::of;

  public Metrics(CacheStats cache) {
    this.cache = cache;
  }

  public void showMode(Mode inForce) {
    mode = inForce;
  }

  public void showQueues(Supplier<List<QueueLoad>> loads) {
    queues = loads;
  }

  public void showWarehouses(Supplier<List<WarehouseReport>> reports) {
    warehouses = reports;
  }

  public void countServerTier(Source source, ServerTier tier) {
    seriesOf(source).countServerTier(tier);
  }

  public void count(Execution execution) {
    seriesOf(execution.source).count(execution);
    StatementSeries series = seriesOf(execution.query, execution.startNanos);
    series.tally.count(execution);
    execution.tally = series == otherStatements ? null : series.tally;
  }

  public Totals totals() {
    return sourcesByLabels.asMap().values().stream()
        .map(SourceSeries::totals)
        .reduce(otherSources.totals(), Totals::plus);
  }

  public void countRows(Execution execution) {
    seriesOf(execution.source).countRows(execution);
  }

  /** Links an execution, and its histogram buckets, to its span. */
  public void offerExemplar(Execution execution, String traceId, String spanId) {
    execution.span = new Execution.SpanIds(traceId, spanId);
    long now = System.currentTimeMillis();
    long nanos = execution.durationNanos;
    seriesOf(execution.source).histogram(execution.tier).offerExemplar(nanos, traceId, spanId, now);
    seriesOf(execution.query, execution.startNanos)
        .histogram
        .offerExemplar(nanos, traceId, spanId, now);
  }

  @Override
  public List<MetricFamilySamples> collect() {
    return collect(System.nanoTime(), name -> true);
  }

  synchronized List<MetricFamilySamples> collect(long nowNanos, Predicate<String> wanted) {
    Scrape scrape = new Scrape(wanted);
    queues.get().stream()
        .collect(groupingBy(load -> seriesOf(load.source())))
        .forEach((series, loads) -> series.addQueue(scrape, loads));
    sourcesByLabels.asMap().values().forEach(series -> series.addTo(scrape));
    if (sources.isFull() || sourcesByLabels.isFull()) {
      otherSources.addTo(scrape);
    }
    if (scrape.wantsAnyBetween(Family.STATEMENT_INFO, Family.STATEMENT_SAVED)) {
      addStatements(scrape, nowNanos);
    }
    warehouses.get().forEach(report -> SnowflakeSeries.add(report, scrape));
    addCache(scrape);
    addShared(scrape, cache.shared());
    WarehouseSeries.addTo(scrape, cache.warehouse());
    addFirnItself(scrape);
    return scrape.families();
  }

  private SourceSeries seriesOf(Source source) {
    SourceSeries series = sources.get(source);
    if (series != null) {
      return series;
    }
    if (sources.isFull()) {
      return otherSources;
    }
    Labels labels = SourceSeries.labelsOf(source);
    series = sourcesByLabels.admit(labels, new SourceSeries(labels), otherSources);
    return sources.admit(source, series, series);
  }

  private StatementSeries seriesOf(Query query, long nowNanos) {
    StatementSeries series = statements.get(query.id());
    if (series != null) {
      return series;
    }
    return statements.isFull()
        ? otherStatements
        : statements.admit(query.id(), new StatementSeries(query, nowNanos), otherStatements);
  }

  private void addStatements(Scrape scrape, long nowNanos) {
    statements.asMap().values().forEach(series -> series.addTo(scrape, nowNanos));
    otherStatements.addTo(scrape, nowNanos);
    if (statements.isFull()) {
      statements.removeIf(series -> series.idleNanos(nowNanos) > MAX_IDLE.toNanos());
    }
  }

  private void addCache(Scrape scrape) {
    scrape.add(Family.ENTRIES, NONE, cache.entries());
    scrape.add(Family.BYTES, NONE, cache.bytes());
    scrape.add(Family.EVICTIONS, Labels.of("cause", "size"), cache.evictedForSize());
    scrape.add(Family.EVICTIONS, Labels.of("cause", "age"), cache.evictedForAge());
    for (Cause cause : Cause.values()) {
      scrape.add(
          Family.INVALIDATIONS, Labels.of("cause", cause.label()), cache.invalidations(cause));
    }
    scrape.add(Family.PROBES, NONE, cache.probes());
    scrape.add(Family.VERIFIED, NONE, cache.verified());
    scrape.add(Family.MISMATCHES, NONE, cache.mismatches());
  }

  private static void addShared(Scrape scrape, SharedStats shared) {
    if (shared.open.get() > 0) {
      scrape.add(Family.SHARED_UP, NONE, Math.min(1, shared.up.get()));
      for (SharedStats.Event event : SharedStats.Event.values()) {
        scrape.add(Family.SHARED_EVENTS, Labels.of("event", event.label()), shared.count(event));
      }
    }
  }

  private void addFirnItself(Scrape scrape) {
    Mode inForce = mode;
    for (Mode each : Mode.values()) {
      scrape.add(Family.MODE, Labels.of("mode", each.label()), each == inForce ? 1 : 0);
    }
    Faults.counts()
        .forEach((name, count) -> scrape.add(Family.FAULTS, Labels.of("component", name), count));
    scrape.add(Family.SPANS_EXPORTED, NONE, spansExported.sum());
    scrape.add(Family.SPANS_DROPPED, Labels.of("cause", "queue_full"), spansOverflowed.sum());
    scrape.add(Family.SPANS_DROPPED, Labels.of("cause", "export_failed"), spansUndelivered.sum());
  }
}
