package dev.firn.tier.warehouse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firn.cache.LowerTier;
import dev.firn.cache.Miss;
import dev.firn.config.Settings;
import dev.firn.config.WarehouseSettings;
import dev.firn.log.Log;
import dev.firn.model.Tier;
import dev.firn.model.WarehouseStats;
import dev.firn.model.WarehouseVisit;
import dev.firn.vendor.Proof;
import dev.firn.vendor.postgres.PgBulk;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The warehouse tier. It starts suspended, and the first copy that is due resumes it. */
public final class Warehouse implements LowerTier, WarehouseStats {
  /** Below this, the engine's own overhead would eat much of the gain. */
  public static final Duration SLOW = Duration.ofMillis(10);

  private static final int MAX_REMEMBERED = 2_000;

  private record TableKey(Proof database, String name) {}

  /** Whether the user has asked for all to be cached, whatever it costs. */
  final boolean atAnyCost;

  final long slowNanos;
  final Texts texts = new Texts();
  final Cache<Object, Topic> topics = bounded().weakKeys().build();

  private final WarehouseSettings settings;
  private final Tally tally = new Tally();
  private final Cache<TableKey, Stock> stocks =
      bounded().expireAfterAccess(Duration.ofHours(1)).build();
  private final Cache<String, Boolean> slowTables = bounded().build();
  private final Cache<String, Verdict> verdicts = bounded().build();
  private final Map<Object, Attempt> attempts = new ConcurrentHashMap<>();

  private volatile @Nullable Builder builder;
  private volatile long lastUsed;
  private boolean swept;
  private boolean closed;

  private Warehouse(Settings all) {
    settings = all.warehouse();
    Duration minCost = all.cache().minCost();
    atAnyCost = Duration.ZERO.equals(minCost);
    slowNanos = atAnyCost ? 0 : Math.max(SLOW.toNanos(), minCost == null ? 0 : minCost.toNanos());
  }

  /** Empty if the add-on is missing, which it says. */
  public static Optional<LowerTier> open(Settings settings) {
    if (!AddOn.isPresent()) {
      Log.line(
          "the warehouse tier stays off: firn.warehouse.dir is set, but this JVM cannot read "
              + AddOn.jar());
      return Optional.empty();
    }
    return Optional.of(new Warehouse(settings));
  }

  @Override
  public Tier tier() {
    return Tier.WAREHOUSE;
  }

  @Override
  public @Nullable Answer answer(Miss miss) throws SQLException {
    if (!(miss.wire().driver() instanceof PgBulk) || !mayBeSlow(miss)) {
      return null;
    }
    Attempt attempt = new Attempt(this, miss);
    Object statement = miss.request().statement();
    attempts.put(statement, attempt);
    try {
      return attempt.answer();
    } finally {
      attempts.remove(statement);
    }
  }

  /** A shape that has never run is looked at only if another has been slow on its tables. */
  private boolean mayBeSlow(Miss miss) {
    long cost = miss.lastCostNanos();
    if (atAnyCost || cost != Long.MAX_VALUE) {
      return cost >= slowNanos;
    }
    return miss.tables().stream().anyMatch(table -> slowTables.getIfPresent(table) != null);
  }

  @Override
  public void ran(Miss miss, long costNanos) {
    if (costNanos < slowNanos) {
      return;
    }
    miss.tables().forEach(table -> slowTables.put(table, true));
    WarehouseVisit visit = miss.request().execution().warehouse;
    Topic topic = topics.getIfPresent(miss.analysis());
    if (topic != null && visit != null && Demand.isUnmet(visit.reason())) {
      topic.lacking.forEach((stock, part) -> stock.scanned((long) (part * costNanos)));
    }
  }

  @Override
  public void cancel(Object statement) {
    Attempt attempt = attempts.get(statement);
    if (attempt != null) {
      attempt.cancel();
    }
  }

  Stock stockOf(Miss miss, Relation relation) {
    return stocks.get(new TableKey(miss.proof(), relation.sqlName()), unused -> new Stock());
  }

  void note(Miss miss, WarehouseVisit visit, Verdict verdict) {
    miss.request().execution().warehouse = visit;
    tally.visited(visit);
    verdicts.put(miss.request().sql().shape().query().id(), verdict);
    if (visit.reason() == null) {
      lastUsed = System.nanoTime();
    }
  }

  synchronized void order(Stock stock, Order order) {
    if (closed) {
      return;
    }
    if (builder == null) {
      builder = new Builder(settings, tally);
    }
    lastUsed = System.nanoTime();
    builder.order(stock, order);
  }

  synchronized void orderPath(Copy copy, AccessPath.Target target) {
    if (builder != null) {
      builder.orderPath(copy, target);
    }
  }

  @Override
  public void forget(Proof proof) {
    texts.clear(); // Descriptions hold on to their topics.
    for (var entry : stocks.asMap().entrySet()) {
      if (entry.getKey().database().equals(proof)) {
        entry.getValue().quiet = null; // Topics go on referring to the stock.
        stocks.invalidate(entry.getKey());
      }
    }
  }

  @Override
  public void keepHouse() {
    if (!swept) {
      swept = true;
      Path directory = Objects.requireNonNull(settings.directory());
      Workspace.sweep(directory);
    }
    topics.cleanUp();
    stocks.cleanUp();
    Builder running = builder;
    if (running == null) {
      return;
    }
    if (running.jobs() > 0) {
      lastUsed = System.nanoTime();
    }
    if (!running.keepHouse() || System.nanoTime() - lastUsed > settings.idle().toNanos()) {
      suspend();
    }
  }

  /** What has been learnt of costs and columns stays, so that resuming obeys the same accounts. */
  public void suspend() {
    Builder running;
    synchronized (this) {
      running = builder;
      builder = null;
    }
    if (running != null) {
      running.close();
    }
    texts.clear();
  }

  @Override
  public void flush() {
    suspend();
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    suspend();
  }

  @Override
  public Figures figures() {
    return tally.figures(builder);
  }

  @Override
  public List<TableCopy> copies() {
    Builder running = builder;
    return running == null ? List.of() : running.report();
  }

  @Override
  public @Nullable Verdict verdictOn(String queryId) {
    return verdicts.getIfPresent(queryId);
  }

  private static Caffeine<Object, Object> bounded() {
    return Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_REMEMBERED);
  }
}
