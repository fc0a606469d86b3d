package dev.firn.history;

import dev.firn.bridge.Call;
import dev.firn.cache.ResultCache;
import dev.firn.config.Settings;
import dev.firn.history.report.CallSite;
import dev.firn.history.report.Reports;
import dev.firn.history.report.RunningStatement;
import dev.firn.history.report.ServerProfile;
import dev.firn.model.CacheStats;
import dev.firn.model.Execution;
import dev.firn.model.Query;
import dev.firn.model.Source;
import dev.firn.model.Totals;
import dev.firn.sql.Kind;
import dev.firn.vendor.Vendor;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes in what happens, for as long as Firn is attached. */
public final class History {
  final Clock clock = new Clock();
  final Shapes shapes = new Shapes();
  final Archive archive = new Archive();
  final CallSites callSites;
  final Problems problems = new Problems();
  final PoolWaits pools;
  final LoadChart chart = new LoadChart(clock);
  final LongAdder queuedNanos = new LongAdder();
  final Fetches fetches = new Fetches();
  final Advisor advisor;
  final Supplier<Totals> totals;

  private final Set<Lane> lanes =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
  private final Reports reports;

  /**
   * @param totals as the metrics have counted them
   */
  public History(
      Settings settings, List<Vendor> vendors, Supplier<Totals> totals, CacheStats cache) {
    this.totals = totals;
    callSites = new CallSites(vendors);
    pools = new PoolWaits(problems, callSites);
    advisor = new Advisor(shapes, vendors, cache, settings);
    reports = new Reporter(this, new Explainer(shapes, advisor, vendors), cache);
  }

  /** Loads and links, on a history that is thrown away, what the first execution would wait for. */
  public static void warmUp(Settings settings, CacheStats cache) {
    Lane lane = new History(settings, List.of(), () -> Totals.ZERO, cache).newLane(null, true);
    Execution execution =
        new Execution(
            new Source("", null, 0, null), new Query("", "", null, null), System.nanoTime());
    lane.started(execution);
    Kept sample = lane.returned(execution, Kind.SELECT);
    if (sample != null) {
      lane.fetching(sample, execution, null, 0);
    }
  }

  public Reports reports() {
    return reports;
  }

  public void apply(Settings settings, @Nullable ResultCache cache) {
    advisor.apply(settings, cache);
  }

  /** Firn is off, and will not see their statements and transactions end. */
  public void forgetConnections() {
    lanes.clear();
  }

  /** The caller holds the lane for as long as the connection lives. */
  public Lane newLane(@Nullable Connection connection, boolean autoCommit) {
    Lane lane = new Lane(this, new OpenTransaction(connection, autoCommit));
    lanes.add(lane);
    return lane;
  }

  /** This thread asks a pool for a connection. */
  public Call borrowing() {
    return pools.begin();
  }

  /** A result has been read to its end or closed, or its statement is closed or runs again. */
  public void fetched(Object resultOrStatement) {
    fetches.end(resultOrStatement);
  }

  /** The rows of an execution that has already returned are counted. */
  public void counted(Execution execution) {
    if (execution.rowsReturned >= Problems.HUGE_ROWS) {
      problems.hugeResult(execution, shapes.callerOf(execution.query));
    }
  }

  public List<Execution> runningExecutions() {
    return lanes().stream().map(Lane::running).filter(Objects::nonNull).toList();
  }

  /** Says what holds up a running execution, or with null that nothing does any more. */
  public void blocked(Execution execution, RunningStatement.@Nullable Blocked blocked) {
    lanes().forEach(lane -> lane.blocked(execution, blocked));
  }

  /** Keeps an execution that has returned, with what the server told of it. */
  public void attach(Execution execution, ServerProfile profile) {
    Kept kept =
        allKept()
            .filter(each -> each.execution == execution)
            .findAny()
            .orElseGet(() -> archive.add(new Kept(execution, "", 0, null)));
    kept.profile = profile;
    ShapeLog shape = shapes.of(execution);
    if (shape != null) {
      shape.profiled = kept;
    }
    CallSite caller = kept.caller == null ? shapes.callerOf(execution.query) : kept.caller;
    problems.profiled(execution, profile, caller);
  }

  /** Called by one thread, about once a second. */
  public void keepHouse() {
    // In this order, what ends meanwhile is counted late and never twice.
    Totals ended = totals.get();
    long queued = queuedNanos.sum();
    long running = ended.nanos() - queued;
    long now = System.nanoTime();
    for (Execution execution : runningExecutions()) {
      long age = Math.max(now - execution.startNanos, 0);
      long inQueue = execution.queuedNanos == Execution.IN_QUEUE ? age : execution.queuedNanos;
      queued += inQueue;
      running += age - inQueue;
    }
    chart.add(new LoadChart.Sample(now, ended, running, queued + pools.totalNanos(now)));
    inspect(now);
    fetches.abandonStale(now);
    shapes.trim();
    problems.trim(now);
  }

  /** Looks for the problems that show in nothing happening. */
  synchronized void inspect(long now) {
    lanes().forEach(lane -> lane.inspect(now));
    pools.inspect(now);
  }

  List<Lane> lanes() {
    synchronized (lanes) {
      return new ArrayList<>(lanes);
    }
  }

  /** The recent ones come first, from the latest back. */
  Stream<Kept> allKept() {
    return Stream.concat(archive.all(), shapes.all().stream().flatMap(ShapeLog::kept)).distinct();
  }
}
