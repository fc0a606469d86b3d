package dev.firn.cache;

import dev.firn.model.Cause;
import dev.firn.model.Invalidation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which tables something was read from, and when: all that is needed to show that it holds. */
public sealed class Basis permits Entry.Result {
  final Plan plan;

  /** When its query was sent. */
  final long since;

  final long costNanos;

  /** The latest moment at which it is known to have been the answer. */
  volatile long provenAt;

  /** Doubts from before this moment are settled. */
  volatile long clearedAt;

  /** Those of the plan's tables as its query saw them. */
  volatile @Nullable List<String> checksums;

  /** When its query had ended; {@link Moment#NEVER} once {@link #sawLastingSchema} is sure. */
  private volatile long readUntil;

  Basis(Plan plan, long since, long provenAt, long costNanos, long readUntil) {
    this.readUntil = readUntil;
    this.plan = plan;
    this.since = since;
    this.provenAt = provenAt;
    this.clearedAt = since;
    this.costNanos = costNanos;
  }

  /** What the database took to answer. */
  public long costNanos() {
    return costNanos;
  }

  /** How long ago its query was sent. */
  public long ageNanos() {
    return System.nanoTime() - since;
  }

  /** Whether no change is known to have reached it. Only {@link Miss#holds} is a proof. */
  public boolean isAlive() {
    List<Table> tables = plan.reads();
    for (int i = 0; i < tables.size(); i++) {
      if (!tables.get(i).changed.isBefore(since)) {
        return false;
      }
    }
    return plan.ledger().wiped.isBefore(since) && plan.isAlive();
  }

  /** Whether no change is even suspected to have reached it. */
  public boolean isSettled() {
    return isAlive() && plan.isCurrent() && plan.ledger().doubted.isBefore(clearedAt);
  }

  /** Whether it was still the answer at the last proof, by nothing but the ledger. */
  public boolean isBeyondDoubt() {
    return isAlive()
        && plan.isCurrent()
        && plan.ledger().doubted.isBefore(since)
        && sawLastingSchema(Moment.NEVER);
  }

  /**
   * False if it may rest on a table or a grant that came and went. The first probe after its query
   * would show that, and later ones do not concern it.
   *
   * @param provenAt read from the ledger before this call
   */
  boolean sawLastingSchema(long provenAt) {
    long until = readUntil;
    if (until == Moment.NEVER) {
      return true;
    }
    boolean lasting = plan.ledger().schemaChangedBack.isBefore(since);
    if (lasting && provenAt > until) {
      readUntil = Moment.NEVER;
    }
    return lasting;
  }

  /** Why it is out of date, given that it is. */
  Invalidation invalidation() {
    for (Table table : plan.reads()) {
      if (!table.changed.isBefore(since)) {
        return new Invalidation(table.changedBy, table.name);
      }
    }
    if (!plan.ledger().wiped.isBefore(since)) {
      return new Invalidation(plan.ledger().wipedBy, null);
    }
    return new Invalidation(plan.isAlive() ? Cause.UNEXPLAINED : Cause.SCHEMA_CHANGE, null);
  }
}
