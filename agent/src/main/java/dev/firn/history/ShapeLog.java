package dev.firn.history;

import dev.firn.history.report.CallSite;
import dev.firn.history.report.ShapeSummary;
import dev.firn.model.Counted;
import dev.firn.model.Execution;
import dev.firn.model.Invalidation;
import dev.firn.model.Query;
import dev.firn.model.Reason;
import dev.firn.model.Source;
import dev.firn.model.Tally;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is known of one query shape, beyond its tally. */
final class ShapeLog {
  private static final long SAMPLED_EVERY = Duration.ofSeconds(1).toNanos();
  private static final int MAX_CALLERS = 3;
  private static final int MAX_INVALIDATIONS = 16;

  final Query query;
  final Source source;

  /** First repeats seen in {@code observe}: each is a result that the cache would hold. */
  final LongAdder repeatedKeys = new LongAdder();

  /** Would-be hits that are first repeats, at which the cache only stores its result. */
  final LongAdder storingRepeats = new LongAdder();

  /** Would-be hits in a transaction that has written, which the cache leaves alone. */
  final LongAdder repeatsAfterWrites = new LongAdder();

  volatile int columns;
  volatile @Nullable Kept profiled;

  private final Map<Invalidation, LongAdder> invalidations = new ConcurrentHashMap<>();

  /** The metrics' own while they list this shape, so that nothing is counted twice. */
  private volatile Tally tally;

  private Counted inEarlierTallies = Counted.NOTHING;
  private Counted beforeAdvice = Counted.NOTHING;

  private volatile List<CallSite> callers = List.of();
  private volatile long sampledAt;
  private volatile @Nullable Kept slowest;
  private volatile @Nullable Kept lastFailed;
  private volatile @Nullable Kept lastSampled;

  // Racy: any recent values will do.
  private long lastSeen;
  private long rows;
  private long rowSamples;

  ShapeLog(Execution first) {
    query = first.query;
    source = first.source;
    tally = Objects.requireNonNullElseGet(first.tally, Tally::new);
    sampledAt = first.startNanos - SAMPLED_EVERY;
    lastSeen = first.startNanos;
  }

  /** Returns whether it is this shape's slowest so far. */
  boolean count(Execution execution, boolean afterWrite) {
    if (execution.tally == null) {
      tally.count(execution);
    } else if (execution.tally != tally) {
      carryOnIn(execution.tally);
    }
    if (execution.firstRepeat) {
      repeatedKeys.increment();
    }
    if (execution.reason == Reason.OBSERVE_MODE && (afterWrite || execution.firstRepeat)) {
      (afterWrite ? repeatsAfterWrites : storingRepeats).increment();
    }
    Invalidation change = execution.invalidation;
    if (change != null
        && (invalidations.size() < MAX_INVALIDATIONS || invalidations.containsKey(change))) {
      invalidations.computeIfAbsent(change, unused -> new LongAdder()).increment();
    }
    return execution.durationNanos > maxNanos();
  }

  private synchronized void carryOnIn(Tally listed) {
    if (listed != tally) {
      inEarlierTallies = counted();
      tally = listed;
    }
  }

  boolean isDue(long now) {
    return now - sampledAt >= SAMPLED_EVERY;
  }

  void add(Kept kept, boolean sampled) {
    Execution execution = kept.execution;
    lastSeen = execution.startNanos;
    if (execution.durationNanos > maxNanos()) {
      addSlowest(kept);
    }
    if (execution.failure != null) {
      lastFailed = kept;
    }
    if (sampled) {
      addSample(kept);
    }
    long count = Math.max(execution.rowsReturned, execution.rowsChanged);
    if (count != Execution.UNKNOWN_ROWS) {
      rows += count;
      rowSamples++;
    }
  }

  private synchronized void addSlowest(Kept kept) {
    if (kept.execution.durationNanos > maxNanos()) {
      slowest = kept;
    }
  }

  private void addSample(Kept kept) {
    sampledAt = kept.startNanos();
    lastSampled = kept;
    if (kept.caller != null) {
      List<CallSite> latestFirst = new ArrayList<>(callers);
      latestFirst.removeIf(known -> known.frames().equals(kept.caller.frames()));
      latestFirst.add(0, kept.caller);
      callers = List.copyOf(latestFirst.subList(0, Math.min(latestFirst.size(), MAX_CALLERS)));
    }
  }

  synchronized Counted counted() {
    return inEarlierTallies.plus(tally.read());
  }

  synchronized Counted countedForAdvice() {
    return counted().minus(beforeAdvice);
  }

  synchronized void restartAdvice() {
    beforeAdvice = counted();
    repeatedKeys.reset();
    storingRepeats.reset();
    repeatsAfterWrites.reset();
  }

  long lastSeen() {
    return lastSeen;
  }

  long maxNanos() {
    Kept known = slowest;
    return known == null ? -1 : known.execution.durationNanos;
  }

  /** Where the driver cannot count rows, only those of sampled executions are known. */
  double meanRows() {
    Kept sample = lastSampled;
    if (rowSamples == 0) {
      return sample == null ? 0 : (double) Math.max(sample.execution.rowsReturned, 0);
    }
    return (double) rows / rowSamples;
  }

  List<CallSite> callers() {
    return callers;
  }

  @Nullable CallSite caller() {
    List<CallSite> known = callers;
    return known.isEmpty() ? null : known.get(0);
  }

  Stream<Kept> kept() {
    return Stream.of(slowest, lastFailed, lastSampled, profiled).filter(Objects::nonNull);
  }

  List<ShapeSummary.Invalidated> invalidations() {
    List<ShapeSummary.Invalidated> all = new ArrayList<>();
    invalidations.forEach(
        (by, times) -> all.add(new ShapeSummary.Invalidated(by.cause(), by.table(), times.sum())));
    all.sort(Comparator.comparingLong(ShapeSummary.Invalidated::times).reversed());
    return List.copyOf(all);
  }
}
