package dev.firn.cache;

import dev.firn.vendor.Wire;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells whether small tables were among those that an unexplained change reached. */
final class Checksums {
  private static final long TOO_LARGE_FOR = Duration.ofMinutes(1).toNanos();

  /** A checksum is worth this many probes' time. */
  private static final int COST_IN_PROBES = 10;

  record Taken(List<String> values, long earliest) {}

  private final Budget budget;

  Checksums(Budget budget) {
    this.budget = budget;
  }

  /** Settles the doubts about a result, if its tables are as its query saw them. */
  boolean clear(Session session, Wire wire, Basis result) throws SQLException {
    List<String> then = result.checksums;
    Taken now = then == null ? null : take(session, wire, result);
    if (now == null || !now.values().equals(then)) {
      return false;
    }
    result.clearedAt = now.earliest();
    return true;
  }

  @Nullable Taken take(Session session, Wire wire, Basis result) throws SQLException {
    Plan plan = result.plan;
    long cost = COST_IN_PROBES * session.database().probeNanos() * plan.reads().size();
    if (plan.checksumNames().isEmpty() || (!budget.allowsWork() && result.costNanos < cost)) {
      return null;
    }
    List<String> values = new ArrayList<>();
    long earliest = Long.MAX_VALUE;
    for (int i = 0; i < plan.reads().size(); i++) {
      Table.Checksum checksum = current(session, wire, plan, i);
      if (checksum.value() == null) {
        return null;
      }
      values.add(checksum.value());
      earliest = Math.min(earliest, checksum.takenAt());
    }
    return new Taken(values, earliest);
  }

  private Table.Checksum current(Session session, Wire wire, Plan plan, int index)
      throws SQLException {
    Table table = plan.reads().get(index);
    Table.Checksum known = table.checksum;
    long now = System.nanoTime();
    if (known != null && stillHolds(known, table, plan.ledger(), now)) {
      return known;
    }
    String name = plan.checksumNames().get(index);
    String value = session.database().proof.checksum(wire, session.state(), name);
    budget.spendSince(now);
    Table.Checksum fresh = new Table.Checksum(value, now);
    table.checksum = fresh;
    return fresh;
  }

  private static boolean stillHolds(Table.Checksum known, Table table, Ledger ledger, long now) {
    long taken = known.takenAt();
    return known.value() == null
        ? now - taken < TOO_LARGE_FOR
        : table.changed.isBefore(taken)
            && ledger.doubted.isBefore(taken)
            && ledger.wiped.isBefore(taken);
  }
}
