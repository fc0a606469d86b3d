package dev.firn.tier.warehouse;

import dev.firn.cache.Basis;
import dev.firn.tier.warehouse.sql.Column;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * One table's copies, and the demand for another. All users share them. There is more than one only
 * when no user who asked may read all the columns wanted.
 */
final class Stock {
  private static final long FIRST_REST = Duration.ofSeconds(10).toNanos();
  private static final long LONGEST_REST = Duration.ofHours(1).toNanos();

  final List<Copy> copies = new CopyOnWriteArrayList<>();

  /** Holds while the table has not changed since its scans began to be counted. */
  volatile @Nullable Basis quiet;

  private final Set<String> wantedNames = new HashSet<>();
  private final Payback payback = new Payback();
  private boolean ordered;
  private Hindrance failure = Hindrance.COPY_FAILED;
  private long rest = FIRST_REST;
  private long restsUntil = System.nanoTime();

  @Nullable Copy copyWith(Set<Column> columns) {
    for (Copy copy : copies) {
      if (copy.basis.isSettled() && copy.columns().containsAll(columns)) {
        return copy;
      }
    }
    return null;
  }

  /** Adds to the columns wanted, and returns those of them that this user may read. */
  synchronized List<Column> want(Relation relation, Set<Column> columns) {
    columns.forEach(column -> wantedNames.add(column.name()));
    return relation.columns().stream()
        .filter(column -> wantedNames.contains(column.name()) && column.engineType() != null)
        .filter(relation.readable()::contains)
        .toList();
  }

  /** Why no copy can be ordered now, whatever the demand. */
  synchronized @Nullable Hindrance hindrance() {
    if (ordered) {
      return Hindrance.COPYING;
    }
    return System.nanoTime() - restsUntil < 0 ? failure : null;
  }

  synchronized void countFrom(Basis basis) {
    quiet = basis;
    payback.tableChanged();
  }

  synchronized void scanned(long nanos) {
    payback.scanned(nanos);
  }

  synchronized void saved(long nanos) {
    payback.saved(nanos);
  }

  /** Whether a copy is due; if so, the caller must see to it that {@link #finished} is called. */
  synchronized boolean takeOrder(long estimatedNanos, boolean atAnyCost) {
    boolean due =
        hindrance() == null
            && (atAnyCost ? payback.isScannedAgain() : payback.allowsCopy(estimatedNanos));
    ordered |= due;
    return due;
  }

  /**
   * @param failure null if there is a copy, or if nothing speaks against trying again
   */
  synchronized void finished(long databaseNanos, @Nullable Hindrance failure) {
    ordered = false;
    if (databaseNanos > 0) {
      payback.copied(databaseNanos);
    }
    if (failure == null) {
      rest = FIRST_REST;
    } else {
      this.failure = failure;
      restsUntil = System.nanoTime() + rest;
      rest = Math.min(2 * rest, LONGEST_REST);
    }
  }
}
