package dev.firn.history;

import dev.firn.cache.ResultCache;
import dev.firn.config.Mode;
import dev.firn.config.Settings;
import dev.firn.history.report.Advice;
import dev.firn.history.report.Advice.Basis;
import dev.firn.history.report.Advice.Item;
import dev.firn.history.report.ShapeSummary;
import dev.firn.history.report.Wording;
import dev.firn.model.CacheStats;
import dev.firn.model.Counted;
import dev.firn.model.Reason;
import dev.firn.model.Source;
import dev.firn.vendor.Surveyor;
import dev.firn.vendor.Vendor;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Says which queries are worth caching, from what has been counted under the present settings. */
final class Advisor {
  private static final double WORTHWHILE_RATIO = 0.1;

  private record InForce(Settings settings, @Nullable ResultCache cache, Instant since) {
    Basis basis() {
      if (cache == null) {
        return Basis.UPPER_BOUND;
      }
      return settings.cache().verify() >= 1 ? Basis.DRY_RUN : Basis.MEASURED;
    }

    Map<String, Long> bytesByQuery() {
      return cache == null ? Map.of() : cache.bytesByQuery();
    }
  }

  private final Shapes shapes;
  private final List<Vendor> vendors;
  private final CacheStats stats;
  private volatile InForce inForce;
  private volatile Mode mode;

  Advisor(Shapes shapes, List<Vendor> vendors, CacheStats stats, Settings settings) {
    this.stats = stats;
    this.shapes = shapes;
    this.vendors = vendors;
    inForce = new InForce(settings, null, Instant.now());
    mode = settings.mode();
  }

  /** While Firn is off, the advice stays as it was. */
  void apply(Settings settings, @Nullable ResultCache cache) {
    mode = settings.mode();
    InForce old = inForce;
    boolean restart = mode != Mode.OFF && cache != old.cache();
    if (restart) {
      shapes.all().forEach(ShapeLog::restartAdvice);
    }
    if (mode != Mode.OFF) {
      inForce = new InForce(settings, cache, restart ? Instant.now() : old.since());
    }
  }

  Mode mode() {
    return mode;
  }

  @Nullable ResultCache cache() {
    return mode == Mode.OFF ? null : inForce.cache();
  }

  boolean canCache(Source source) {
    boolean anyListed = inForce.settings().cache().rules().listsAnyTable();
    return vendors.stream()
        .anyMatch(
            vendor ->
                vendor.system().equals(source.system()) && (anyListed || !vendor.needsListing()));
  }

  Advice advice() {
    InForce now = inForce;
    Map<String, Long> bytes = now.bytesByQuery();
    Projection projection = projection(now);
    List<Item> all =
        shapes.all().stream()
            .map(shape -> itemOf(shape, projection, bytes))
            .filter(item -> item.executions() > 0)
            .sorted(Comparator.comparing(Item::time).reversed())
            .toList();
    List<Item> worthCaching =
        all.stream()
            .filter(item -> item.obstacle() == null)
            .sorted(Comparator.comparing(Item::saved).reversed())
            .toList();
    long executions = all.stream().mapToLong(Item::executions).sum();
    double hits = all.stream().mapToDouble(item -> item.hitRatio() * item.executions()).sum();
    return new Advice(
        now.basis(),
        caveat(now.basis()),
        now.since(),
        executions,
        hits / Math.max(executions, 1),
        all.stream().map(Item::time).reduce(Duration.ZERO, Duration::plus),
        worthCaching.stream().map(Item::saved).reduce(Duration.ZERO, Duration::plus),
        worthCaching.stream().mapToLong(Item::bytes).sum(),
        worthCaching,
        Surveyor.allOf(vendors).flatMap(surveyor -> surveyor.advice().stream()).toList(),
        all.stream().filter(item -> item.obstacle() != null).toList(),
        new Accelerator(vendors, stats.warehouse()).of(shapes));
  }

  Item itemOf(ShapeLog shape) {
    InForce now = inForce;
    return itemOf(shape, projection(now), now.bytesByQuery());
  }

  private @Nullable Projection projection(InForce now) {
    return now.cache() == null
        ? new Projection(now.settings().cache(), shapes, this::canCache)
        : null;
  }

  /**
   * @param projection null if the figures are measured
   */
  private static Item itemOf(
      ShapeLog shape, @Nullable Projection projection, Map<String, Long> bytes) {
    Counted counted = shape.countedForAdvice();
    Map<Reason, Long> reasons = new EnumMap<>(Reason.class);
    reasons.putAll(counted.reasons());
    if (projection != null) {
      projection.correct(reasons, shape, counted);
    }
    long repeats = counted.executions(Reason.OBSERVE_MODE) + counted.executions(Reason.VERIFY);
    long reachable = take(reasons, Reason.OBSERVE_MODE) + take(reasons, Reason.VERIFY);
    long hits = reachable + take(reasons, Reason.NONE);
    double ratio = (double) hits / Math.max(counted.executions(), 1);
    long saved = (long) ((double) counted.repeatNanos() * reachable / Math.max(repeats, 1));
    Reason obstacle =
        ratio >= WORTHWHILE_RATIO
            ? null
            : reasons.keySet().stream()
                .max(Comparator.comparing(reasons::get))
                .orElse(Reason.NOT_CACHED);
    return new Item(
        shape.query,
        counted.executions(),
        ratio,
        Duration.ofNanos(counted.nanos()),
        Duration.ofNanos(saved + counted.savedNanos()),
        projection == null ? bytes.getOrDefault(shape.query.id(), 0L) : Projection.bytes(shape),
        obstacle,
        obstacle == null
            ? whyWorth(projection != null && projection.gainsLittle(shape, counted))
            : whyNot(obstacle, shape));
  }

  private static long take(Map<Reason, Long> reasons, Reason reason) {
    return Objects.requireNonNullElse(reasons.remove(reason), 0L);
  }

  private static String whyWorth(boolean gainsLittle) {
    return "It repeats with the same values while its tables stay unchanged."
        + (gainsLittle
            ? " But it takes little longer than the round trip of a strict hit, so without"
                + " firn.cache.staleness the cache may find that it does not pay."
            : "");
  }

  private static String whyNot(Reason obstacle, ShapeLog shape) {
    List<ShapeSummary.Invalidated> changes = shape.invalidations();
    if ((obstacle != Reason.INVALIDATED && obstacle != Reason.NOT_PAYING) || changes.isEmpty()) {
      return Wording.of(obstacle);
    }
    ShapeSummary.Invalidated most = changes.get(0);
    String where = most.table() == null ? "" : " to " + most.table();
    return Wording.of(obstacle) + " Most often by " + Wording.of(most.cause()) + where + ".";
  }

  private static String caveat(Basis basis) {
    return switch (basis) {
      case UPPER_BOUND ->
          "Hit ratios and savings are upper bounds, and memory is an estimate: observe mode sees"
              + " neither other processes' writes nor the catalog. For measured figures, make a dry"
              + " run with firn.mode=cache and firn.cache.verify=1.";
      case DRY_RUN ->
          "Measured in a dry run: each hit was proven fresh, outside writers included, and then"
              + " compared with the database's answer.";
      case MEASURED -> "Measured with the cache at work.";
    };
  }
}
