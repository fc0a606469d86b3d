package dev.firn.history;

import dev.firn.history.report.Advice;
import dev.firn.history.report.CallSite;
import dev.firn.history.report.Finding;
import dev.firn.history.report.Overview;
import dev.firn.history.report.PastExecution;
import dev.firn.history.report.Reports;
import dev.firn.history.report.RunningStatement;
import dev.firn.history.report.ShapeDetail;
import dev.firn.history.report.ShapeSummary;
import dev.firn.history.report.Verdict;
import dev.firn.model.Buckets;
import dev.firn.model.CacheStats;
import dev.firn.model.Counted;
import dev.firn.model.Execution;
import dev.firn.model.Outcome;
import dev.firn.model.Totals;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes the reports, on the thread that asks. */
final class Reporter implements Reports {
  private static final int EXECUTIONS_OF_A_SHAPE = 20;

  /** Looking at a thread's stack stops it for a moment, which a quick statement is spared. */
  private static final long WORTH_A_LOOK = Duration.ofMillis(100).toNanos();

  private static final int MAX_LOOKS = 50;

  private static final Comparator<Kept> LATEST_FIRST =
      Comparator.comparingLong(Kept::startNanos).reversed();

  private final History history;
  private final Explainer explainer;
  private final CacheStats cache;

  Reporter(History history, Explainer explainer, CacheStats cache) {
    this.history = history;
    this.explainer = explainer;
    this.cache = cache;
  }

  @Override
  public Overview overview() {
    Totals totals = history.totals.get();
    return new Overview(
        history.advisor.mode().label(),
        history.clock.start,
        Instant.now(),
        totals.executions(),
        totals.hits(),
        totals.wouldHits(),
        totals.failures(),
        Duration.ofNanos(totals.nanos()),
        Duration.ofNanos(totals.savedNanos()),
        totals.tiers(),
        cache.entries(),
        cache.bytes(),
        history.chart.lastMinutes(),
        history.chart.lastHours());
  }

  @Override
  public List<ShapeSummary> shapes() {
    return history.shapes.all().stream()
        .map(shape -> summaryOf(shape, shape.counted()))
        .sorted(Comparator.comparing(ShapeSummary::time).reversed())
        .toList();
  }

  @Override
  public Optional<ShapeDetail> shape(String id) {
    return Optional.ofNullable(history.shapes.find(id)).map(this::detailOf);
  }

  @Override
  public List<PastExecution> executions(Selection selection, int limit) {
    return history
        .allKept()
        .filter(kept -> selection != Selection.FAILED || kept.execution.failure != null)
        .sorted(
            selection == Selection.SLOWEST
                ? Comparator.comparingLong(Kept::waitedNanos).reversed()
                : LATEST_FIRST)
        .limit(Math.max(limit, 0))
        .map(kept -> kept.report(history.clock))
        .toList();
  }

  @Override
  public Optional<PastExecution> execution(String id) {
    return history.allKept().filter(k -> k.hasId(id)).findAny().map(k -> k.report(history.clock));
  }

  @Override
  public List<RunningStatement> running() {
    record Running(Lane lane, Execution execution) {}
    List<Running> all = new ArrayList<>();
    for (Lane lane : history.lanes()) {
      Execution execution = lane.running();
      if (execution != null) {
        all.add(new Running(lane, execution));
      }
    }
    all.sort(Comparator.comparingLong(each -> each.execution().startNanos));
    Map<Long, Thread> threads = all.isEmpty() ? Map.of() : CallSites.threadsById();
    return IntStream.range(0, all.size())
        .mapToObj(i -> reportOf(all.get(i).lane(), all.get(i).execution(), threads, i < MAX_LOOKS))
        .toList();
  }

  private RunningStatement reportOf(
      Lane lane, Execution execution, Map<Long, Thread> threads, boolean mayLook) {
    long age = System.nanoTime() - execution.startNanos;
    Thread thread = threads.get(lane.threadId());
    CallSite caller = mayLook && age >= WORTH_A_LOOK ? history.callSites.of(thread) : null;
    return new RunningStatement(
        Kept.ownId(execution),
        execution.query,
        execution.source,
        history.clock.at(execution.startNanos),
        Duration.ofNanos(age),
        execution.queuedNanos == Execution.IN_QUEUE,
        thread == null ? null : thread.getName(),
        caller != null && lane.running() == execution
            ? caller
            : history.shapes.callerOf(execution.query),
        lane.blockOf(execution));
  }

  @Override
  public List<Finding> findings() {
    history.inspect(System.nanoTime());
    Set<List<Object>> named = new HashSet<>();
    return history.problems.all().stream()
        .filter(this::isCredible)
        .sorted(Comparator.comparing(problem -> problem.list == null))
        .filter(p -> named.add(List.of(p.kind, p.query == null ? "" : p.query.id())))
        .map(problem -> Diagnoses.of(problem, history.clock))
        .sorted(Comparator.comparing(Finding::time).reversed())
        .toList();
  }

  /** Separate requests match a list's length now and then by chance; a loop does so as a rule. */
  private boolean isCredible(Problem problem) {
    if (problem.list == null) {
      return true;
    }
    Problem.Figures figures = problem.figures();
    ShapeLog list = history.shapes.find(problem.list.id());
    return list != null
        && figures.times() * figures.size() >= Loops.LOOP
        && 4 * figures.times() >= list.counted().executions();
  }

  @Override
  public Advice advice() {
    return history.advisor.advice();
  }

  @Override
  public Verdict explain(String sql) {
    return explainer.explain(sql);
  }

  private ShapeDetail detailOf(ShapeLog shape) {
    String id = shape.query.id();
    Counted counted = shape.counted();
    Kept profiled = shape.profiled;
    Stream<Kept> recent =
        history
            .archive
            .all()
            .filter(kept -> kept.execution.query.id().equals(id))
            .limit(EXECUTIONS_OF_A_SHAPE);
    return new ShapeDetail(
        summaryOf(shape, counted),
        histogramOf(counted),
        shape.callers(),
        Stream.concat(recent, shape.kept())
            .distinct()
            .sorted(LATEST_FIRST)
            .map(kept -> kept.report(history.clock))
            .toList(),
        profiled == null ? null : profiled.profile,
        findings().stream().filter(f -> f.query() != null && f.query().id().equals(id)).toList(),
        history.advisor.itemOf(shape));
  }

  private static List<ShapeDetail.Bucket> histogramOf(Counted counted) {
    var used = IntStream.range(0, Buckets.COUNT).filter(i -> counted.inBucket(i) > 0);
    var range = used.summaryStatistics();
    return IntStream.rangeClosed(range.getMin(), range.getMax())
        .mapToObj(
            i ->
                new ShapeDetail.Bucket(
                    Duration.ofNanos(Buckets.upperNanos(i)), counted.inBucket(i)))
        .toList();
  }

  private static ShapeSummary summaryOf(ShapeLog shape, Counted counted) {
    long executions = counted.executions();
    long max = Math.max(shape.maxNanos(), 0);
    return new ShapeSummary(
        shape.query,
        shape.source,
        executions,
        counted.executions(Outcome.HIT),
        counted.executions(Outcome.WOULD_HIT),
        counted.failures(),
        (double) counted.executions(Outcome.HIT) / Math.max(executions, 1),
        shape.meanRows(),
        Duration.ofNanos(counted.nanos()),
        Duration.ofNanos(counted.savedNanos()),
        Duration.ofNanos(counted.nanos() / Math.max(executions, 1)),
        Duration.ofNanos(Math.min(counted.percentileNanos(0.5), max)),
        Duration.ofNanos(Math.min(counted.percentileNanos(0.95), max)),
        Duration.ofNanos(Math.min(counted.percentileNanos(0.99), max)),
        Duration.ofNanos(max),
        counted.reasons(),
        counted.tiers(),
        shape.invalidations(),
        shape.caller());
  }
}
