package dev.firn.cache;

import dev.firn.model.Reason;
import dev.firn.sql.Sql;
import dev.firn.vendor.Wire;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Finds the plan for a query, and says whether that plan lets it be cached. */
final class Eligibility {
  /** A refusal stands this long without a probe, which shows whether the schema has changed. */
  private static final long REFUSAL_LASTS = Duration.ofMillis(250).toNanos();

  private Eligibility() {}

  /** A plan that is in doubt is still good for finding a result within its staleness bound. */
  static @Nullable Plan planFor(Session session, Wire wire, Sql sql, long start)
      throws SQLException {
    ResultCache cache = session.cache;
    Plan plan = cache.planner.known(session.context(wire), sql.shape());
    if (plan != null && plan.refusal() == null && plan.isAlive()) {
      return plan;
    }
    if (plan != null
        && plan.isCurrent()
        && session.database().proof.obstacle() == null
        && cache.budget.allowsWork()) {
      long horizon = Math.max(start - REFUSAL_LASTS, plan.ledger().revoked.get());
      cache.freshness.proveSince(horizon, session, wire, 0);
    }
    return cache.planner.current(session, wire, sql);
  }

  static @Nullable Reason refusal(Session session, Plan plan, Sql sql, long start) {
    Reason refusal = plan.refusalOf(sql);
    if (refusal != null) {
      return refusal;
    }
    // A result that does not pay in the cache may still be scanned.
    boolean rests = plan.account().isResting(start) && !session.keepsResults();
    return rests ? Reason.NOT_PAYING : session.whyNotServed();
  }
}
