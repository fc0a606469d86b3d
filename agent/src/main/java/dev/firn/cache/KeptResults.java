package dev.firn.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firn.config.CacheSettings;
import dev.firn.model.Reason;
import dev.firn.vendor.Rows;
import dev.firn.vendor.Tabulator;
import dev.firn.vendor.Wire;
import java.lang.ref.WeakReference;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Keeps eligible results for {@code RESULT_SCAN}, whatever becomes of their tables.
 *
 * <p>Few results are ever asked for their id. Those that are get half of the room to themselves, so
 * that the application's other queries cannot push them out.
 */
final class KeptResults {
  private static final int SHARE_OF_ONE_RESULT = 4;
  private static final int BYTES_PER_ENTRY = 300;

  /**
   * One execution's result. Only the shelves hold its rows.
   *
   * @param grants see {@link Tabulator#grants}
   */
  record Kept(WeakReference<Rows> rows, Plan plan, @Nullable Object grants, long keptAt) {}

  /** A result that has an id. */
  record Named(Kept kept, Rows rows) {}

  /** Hits share their rows, and so take room once. */
  private record Identity(Rows rows) {
    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean equals(Object other) {
      return other instanceof Identity that && rows == that.rows;
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(rows);
    }
  }

  private final Shelf<Identity, Rows> recent;
  private final Shelf<String, Named> named;
  private final CacheSettings settings;

  /** A plan is made anew whenever the grants may have changed. */
  private final Cache<Plan, Object> grantsByPlan =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  private final Moment cleared = new Moment();

  KeptResults(CacheSettings settings) {
    this.settings = settings;
    recent = new Shelf<>(settings.keptSize() / 2);
    named = new Shelf<>(settings.keptSize() / 2);
  }

  long maxResultBytes() {
    return settings.keptSize() / SHARE_OF_ONE_RESULT;
  }

  /** Comes before the query, since it may send SQL. */
  void noteGrants(Session session, Wire wire, Plan plan) throws SQLException {
    Tabulator tabulator = wire.driver().vendor().tabulator();
    if (tabulator != null && grantsByPlan.getIfPresent(plan) == null) {
      Object grants = tabulator.grants(wire, session.state());
      if (grants != null) {
        grantsByPlan.put(plan, grants);
      }
    }
  }

  /** False if the rows cannot be kept, and so must not be served. */
  boolean keepHit(Session session, Wire wire, Entry.Result hit) throws SQLException {
    boolean noted = noteGrantsOfHit(session, wire, hit.plan);
    if (noted) {
      keep(session, hit.plan, hit.rows);
    }
    return noted;
  }

  /**
   * False if the grants may have changed since the rows were read, so that those of today would let
   * the rows outlive a revocation.
   */
  private boolean noteGrantsOfHit(Session session, Wire wire, Plan plan) throws SQLException {
    Tabulator tabulator = wire.driver().vendor().tabulator();
    Object grants =
        tabulator == null || grantsByPlan.getIfPresent(plan) != null
            ? null
            : tabulator.grants(wire, session.state());
    if (grants == null) {
      return true;
    }
    if (!session.cache.freshness.probe(session, wire, Long.MAX_VALUE) || !plan.isCurrent()) {
      return false;
    }
    grantsByPlan.put(plan, grants);
    return true;
  }

  /** Keeps the result of the session's current statement. */
  void keep(Session session, Plan plan, Rows rows) {
    Trail.Step step = session.trail().current();
    if (rows.bytes() > maxResultBytes()) {
      step.refusal = Reason.TOO_LARGE;
      return;
    }
    recent.put(new Identity(rows), rows, rows.bytes() + BYTES_PER_ENTRY);
    step.kept =
        new Kept(
            new WeakReference<>(rows), plan, grantsByPlan.getIfPresent(plan), System.nanoTime());
  }

  void name(String id, Kept kept) {
    Rows rows = kept.rows().get();
    if (rows != null && isYoungerThan(settings.idle(), kept)) {
      named.put(id, new Named(kept, rows), rows.bytes() + BYTES_PER_ENTRY);
    }
  }

  @Nullable Named find(String id) {
    keepHouse();
    Named found = named.use(id);
    return found != null && isYoungerThan(settings.maxAge(), found.kept()) ? found : null;
  }

  void drop(String id) {
    named.remove(id);
  }

  void forget(Database database) {
    named.removeIf(result -> result.kept().plan().context().database == database);
  }

  void keepHouse() {
    long oldestUse = System.nanoTime() - settings.idle().toNanos();
    recent.trim(oldestUse);
    named.trim(oldestUse);
  }

  void clear() {
    cleared.isNow();
    recent.clear();
    named.clear();
  }

  private boolean isYoungerThan(Duration age, Kept kept) {
    return cleared.isBefore(kept.keptAt()) && System.nanoTime() - kept.keptAt() < age.toNanos();
  }
}
