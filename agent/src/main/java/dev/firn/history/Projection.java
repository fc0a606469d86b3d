package dev.firn.history;

import dev.firn.config.CacheSettings;
import dev.firn.model.Counted;
import dev.firn.model.Outcome;
import dev.firn.model.Reason;
import dev.firn.model.Source;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Applies the cache's own choices, under the present settings, to what {@code observe} has seen.
 */
final class Projection {
  /** Unless some statement shows that a round trip takes less. */
  private static final long ROUND_TRIP = Duration.ofNanos(500_000).toNanos();

  private static final int CLEAR_GAIN = 3;

  // What a stored result takes, with values of ordinary length.
  private static final int BYTES_PER_RESULT = 350;
  private static final int BYTES_PER_COLUMN = 150;
  private static final int BYTES_PER_ROW = 24;
  private static final int BYTES_PER_CELL = 96;

  private final CacheSettings settings;
  private final Predicate<Source> canCache;
  private final Map<Source, Long> quickestNanos = new HashMap<>();

  Projection(CacheSettings settings, Shapes shapes, Predicate<Source> canCache) {
    this.settings = settings;
    this.canCache = canCache;
    for (ShapeLog shape : shapes.all()) {
      long median = shape.countedForAdvice().percentileNanos(0.5);
      if (median > 0) {
        quickestNanos.merge(shape.source, median, Math::min);
      }
    }
  }

  /** Moves the repeats that the cache would not answer to the reasons that it would give. */
  void correct(Map<Reason, Long> reasons, ShapeLog shape, Counted counted) {
    Reason refusal =
        counted.executions(Outcome.BYPASS) < counted.executions() ? refusalOf(shape) : null;
    if (refusal != null) {
      reasons.clear();
      reasons.put(refusal, counted.executions());
      return;
    }
    move(reasons, shape.repeatsAfterWrites.sum(), Reason.TRANSACTION_WROTE);
    if (!Duration.ZERO.equals(settings.minCost())) {
      move(reasons, shape.storingRepeats.sum(), Reason.NOT_CACHED);
    }
  }

  /** With {@code min-cost=auto} the cache decides by its own timings, which cannot be foreseen. */
  boolean gainsLittle(ShapeLog shape, Counted counted) {
    return counted.percentileNanos(0.5) < CLEAR_GAIN * hitNanos(shape);
  }

  static long bytes(ShapeLog shape) {
    long columns = Math.max(shape.columns, 1);
    double rows = shape.meanRows() * (double) (BYTES_PER_ROW + BYTES_PER_CELL * columns);
    long fixed = BYTES_PER_RESULT + 2L * shape.query.text().length() + BYTES_PER_COLUMN * columns;
    return shape.repeatedKeys.sum() * (fixed + (long) rows);
  }

  private @Nullable Reason refusalOf(ShapeLog shape) {
    if (!canCache.test(shape.source)) {
      return Reason.UNSUPPORTED_DRIVER;
    }
    Duration minCost = settings.minCost();
    return minCost != null && shape.maxNanos() < minCost.toNanos() ? Reason.TOO_CHEAP : null;
  }

  private long hitNanos(ShapeLog shape) {
    long roundTrip = Math.min(quickestNanos.getOrDefault(shape.source, ROUND_TRIP), ROUND_TRIP);
    return settings.staleness().isZero() ? roundTrip : 0;
  }

  private static void move(Map<Reason, Long> reasons, long repeats, Reason to) {
    long moved = Math.min(repeats, reasons.getOrDefault(Reason.OBSERVE_MODE, 0L));
    reasons.merge(Reason.OBSERVE_MODE, -moved, Long::sum);
    reasons.merge(to, moved, Long::sum);
  }
}
