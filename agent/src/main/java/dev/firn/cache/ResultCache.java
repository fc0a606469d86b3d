package dev.firn.cache;

import dev.firn.config.Settings;
import dev.firn.model.Cause;
import dev.firn.model.Reason;
import dev.firn.model.Source;
import dev.firn.model.WarehouseStats;
import dev.firn.sql.Sql;
import dev.firn.vendor.Vendor;
import dev.firn.vendor.Witness;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The cache, for as long as its settings stay the same. A new one starts from knowing nothing. */
public final class ResultCache {
  final Store store;
  final Databases databases;
  final Admission admission;
  final Budget budget;
  final Freshness freshness;
  final Planner planner;
  final Verifier verifier;
  final Flights flights = new Flights();
  final List<LowerTier> lowerTiers;
  final double verifyShare;

  /** Null unless results are kept for {@code RESULT_SCAN}. */
  private final @Nullable KeptResults kept;

  volatile boolean boundsAreSuspended;
  private final Counters counters;
  private final @Nullable Reason whileNothingIsListed;

  public ResultCache(Settings settings, Counters counters, List<LowerTier> lowerTiers) {
    this.lowerTiers = lowerTiers;
    this.counters = counters;
    store = new Store(settings.cache(), counters);
    databases = new Databases(settings, counters, lowerTiers);
    admission = new Admission(settings.cache().minCost());
    // An application counts on a kept result, as it cannot on a hit.
    budget = new Budget(!admission.takesAll() && settings.cache().keptSize() == 0);
    freshness = new Freshness(budget, counters);
    planner = new Planner(settings.cache(), budget, freshness);
    verifier = new Verifier(freshness, counters);
    verifyShare = settings.cache().verify();
    kept = settings.cache().keptSize() > 0 ? new KeptResults(settings.cache()) : null;
    whileNothingIsListed =
        settings.cache().rules().listsAnyTable()
            ? null
            : settings.cache().staleness().isZero() ? Reason.NEEDS_STALENESS : Reason.NOT_LISTED;
    counters.store = store;
    counters.warehouse =
        (WarehouseStats)
            lowerTiers.stream().filter(WarehouseStats.class::isInstance).findAny().orElse(null);
  }

  KeptResults kept() {
    return Objects.requireNonNull(kept);
  }

  public boolean keepsResults() {
    return kept != null;
  }

  /** Why no query of a vendor can be cached, if so. Its connections are then only observed. */
  public @Nullable Reason refusalOf(Vendor vendor) {
    return vendor.needsListing() ? whileNothingIsListed : null;
  }

  /** While a commit may go unseen, every hit is proven as if there were no staleness bound. */
  public void suspendBounds(boolean suspended) {
    boundsAreSuspended = suspended;
  }

  public Session newSession(Source source, Witness witness) {
    return new Session(this, source, witness);
  }

  /** This JVM may have committed something, somewhere, that no session knows of. */
  public void mayHaveWritten() {
    databases.mayHaveWritten(null);
  }

  public void cancel(Object statement) {
    flights.cancel(statement);
    lowerTiers.forEach(tier -> tier.cancel(statement));
  }

  public void flush() {
    flushAllBut(null);
  }

  /** Has every other JVM of the fleet flush too; false if they cannot be told now. */
  public boolean flushOthers() {
    return lowerTiers.stream().anyMatch(LowerTier::flushOthers);
  }

  private void flushAllBut(@Nullable LowerTier spared) {
    for (Database database : databases.all()) {
      database.ledger.flush();
    }
    counters.invalidated(Cause.FLUSH);
    store.clear();
    lowerTiers.stream().filter(tier -> tier != spared).forEach(LowerTier::flush);
    if (kept != null) {
      kept.clear();
    }
  }

  /** From the latest plan for this statement; null if it has none. */
  public @Nullable CatalogVerdict verdictOn(Sql sql) {
    List<Plan> plans = new ArrayList<>();
    planner.forEach(
        (id, plan) -> {
          if (id.equals(sql.shape().query().id())) {
            plans.add(plan);
          }
        });
    return plans.stream()
        .max(Comparator.comparingLong(Plan::since))
        .map(
            plan ->
                new CatalogVerdict(
                    plan.refusalOf(sql),
                    plan.reads().stream().map(table -> table.name).sorted().toList()))
        .orElse(null);
  }

  /** What each query's results take, by its id. */
  public Map<String, Long> bytesByQuery() {
    Map<Account, String> ids = new HashMap<>();
    planner.forEach((id, plan) -> ids.put(plan.account(), id));
    Map<String, Long> bytes = new HashMap<>();
    store.forEachResult(
        (plan, size) -> bytes.merge(ids.getOrDefault(plan.account(), ""), size, Long::sum));
    return bytes;
  }

  /** Called by one thread, about once a second. */
  public void keepHouse() {
    store.removeExpired();
    databases.successions.forEachDeserted(this::forget);
    budget.accrue();
    lowerTiers.forEach(LowerTier::keepHouse);
    lowerTiers.stream().filter(LowerTier::takeFlushOrder).forEach(this::flushAllBut);
    if (kept != null) {
      kept.keepHouse();
    }
  }

  private void forget(Database database) {
    database.ledger.flush();
    store.forget(database);
    planner.forget(database);
    lowerTiers.forEach(tier -> tier.forget(database.proof));
    if (kept != null) {
      kept.forget(database);
    }
  }

  public void close() {
    for (Database database : databases.all()) {
      database.ledger.flush();
      database.proof.close();
    }
    store.clear();
    lowerTiers.forEach(LowerTier::close);
    if (counters.store == store) {
      counters.store = null;
      counters.warehouse = null;
    }
  }

  boolean takeClaim(Database database) {
    return database.owesClaims() || (budget.allowsWork() && database.takeClaim());
  }

  void spendOnClaim(Database database, long nanos) {
    if (!database.owesClaims()) {
      budget.spend(nanos);
    }
  }
}
