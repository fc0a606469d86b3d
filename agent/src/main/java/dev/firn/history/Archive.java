package dev.firn.history;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The latest executions, the latest failures and the slowest, none pushing out another kind. */
final class Archive {
  static final int RECENT = 2_048;
  static final int FAILED = 256;
  static final int SLOWEST = 100;

  private final Ring recent = new Ring(RECENT);
  private final Ring failed = new Ring(FAILED);
  private final Queue<Kept> slowest =
      new PriorityQueue<>(Comparator.comparingLong(Kept::waitedNanos));

  /** What an execution must exceed to be among the slowest. */
  private volatile long barNanos;

  boolean isAmongSlowest(long nanos) {
    return nanos > barNanos;
  }

  Kept add(Kept kept) {
    recent.add(kept);
    if (kept.execution.failure != null) {
      failed.add(kept);
    }
    if (isAmongSlowest(kept.waitedNanos())) {
      addToSlowest(kept);
    }
    return kept;
  }

  Stream<Kept> all() {
    return Stream.concat(Stream.concat(recent.all(), failed.all()), slowest().stream());
  }

  private synchronized void addToSlowest(Kept kept) {
    slowest.add(kept);
    if (slowest.size() > SLOWEST) {
      barNanos = Math.max(barNanos, slowest.remove().waitedNanos());
    }
  }

  private synchronized List<Kept> slowest() {
    return List.copyOf(slowest);
  }

  private static final class Ring {
    private final AtomicReferenceArray<@Nullable Kept> places;
    private final AtomicLong added = new AtomicLong();

    Ring(int size) {
      places = new AtomicReferenceArray<>(size);
    }

    void add(Kept kept) {
      places.lazySet(Math.floorMod(added.getAndIncrement(), places.length()), kept);
    }

    Stream<Kept> all() {
      long end = added.get();
      return IntStream.rangeClosed(1, places.length())
          .mapToObj(back -> places.get(Math.floorMod(end - back, places.length())))
          .filter(Objects::nonNull);
    }
  }
}
