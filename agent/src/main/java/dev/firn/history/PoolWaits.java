package dev.firn.history;

import dev.firn.bridge.Call;
import dev.firn.history.report.CallSite;
import dev.firn.history.report.Finding;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Times the waits for a pool's connections, those under way included. */
final class PoolWaits {
  static final long LONG_WAIT = Duration.ofMillis(10).toNanos();

  // What is kept for each thread, in an array so that the thread holds no class of Firn's.
  static final int BORROWINGS = 0;
  static final int WAITED = 1;

  /** Long waits are queuing once they come to this much within the window. */
  private static final long QUEUING = Duration.ofSeconds(1).toNanos();

  private static final long WINDOW = Duration.ofSeconds(10).toNanos();
  private static final long STUCK = Duration.ofSeconds(5).toNanos();
  private static final int PLACES = 1_024;
  private static final int TRIES = 16;

  @SuppressWarnings("ThreadLocalUsage") // One for each Firn, so that it goes with a detach.
  private final ThreadLocal<long @Nullable []> borrowers = new ThreadLocal<>();

  private final LongAdder endedNanos = new LongAdder();

  /** When each wait that is under way began; 0 in a free place. */
  private final AtomicLongArray waiting = new AtomicLongArray(PLACES);

  private final Problems problems;
  private final CallSites callSites;
  private boolean hasSeenPool;

  private long windowEnd = Long.MIN_VALUE;
  private long inWindow;
  private long unreportedWaits;
  private long unreportedNanos;

  PoolWaits(Problems problems, CallSites callSites) {
    this.problems = problems;
    this.callSites = callSites;
  }

  Call begin() {
    if (!hasSeenPool) {
      hasSeenPool = true;
    }
    long start = System.nanoTime();
    int place = claim(start);
    return new Call() {
      @Override
      public @Nullable Throwable finish(@Nullable Object result, @Nullable Throwable thrown) {
        end(start, place, thrown != null);
        return thrown;
      }
    };
  }

  /** Null unless this thread has ever borrowed. */
  long @Nullable [] borrower() {
    return hasSeenPool ? borrowers.get() : null;
  }

  /** A wait that finds no place shows only once it has ended. */
  private int claim(long start) {
    int first = (int) Thread.currentThread().getId() * 17;
    for (int i = 0; i < TRIES; i++) {
      int place = (first + 61 * i) & (PLACES - 1);
      if (waiting.compareAndSet(place, 0, start)) {
        return place;
      }
    }
    return -1;
  }

  private void end(long start, int place, boolean failed) {
    long now = System.nanoTime();
    if (place >= 0) {
      waiting.lazySet(place, 0);
    }
    endedNanos.add(now - start);
    if (!failed) {
      handToNextStatement(now - start);
    } else if (now - start >= LONG_WAIT) {
      queued(now - start, now, callSites.here());
    }
  }

  private void handToNextStatement(long waited) {
    long[] borrower = borrowers.get();
    if (borrower == null) {
      borrower = new long[2];
      // So that no two threads are likely to have the same count.
      borrower[BORROWINGS] = ThreadLocalRandom.current().nextLong(Long.MAX_VALUE / 2);
      borrowers.set(borrower);
    }
    borrower[BORROWINGS]++;
    borrower[WAITED] = waited;
  }

  /** A long wait has ended. */
  synchronized void queued(long nanos, long now, @Nullable CallSite caller) {
    if (now > windowEnd) {
      windowEnd = now + WINDOW;
      inWindow = 0;
      unreportedWaits = 0;
      unreportedNanos = 0;
    }
    inWindow += nanos;
    unreportedWaits++;
    unreportedNanos += nanos;
    if (inWindow >= QUEUING) {
      Problem problem = problems.of(Finding.Kind.POOL_QUEUING, null, null);
      for (; unreportedWaits > 0; unreportedWaits--) {
        problem.happened(caller);
      }
      problem.grew(nanos, unreportedNanos, now);
      unreportedNanos = 0;
    }
  }

  /** A pool that has run dry for good ends no wait before its time-out. */
  void inspect(long now) {
    long longest = ages(now).max().orElse(0);
    Problem problem =
        longest >= STUCK
            ? problems.of(Finding.Kind.POOL_QUEUING, null, null)
            : problems.find(Finding.Kind.POOL_QUEUING);
    if (problem != null) {
      long threads = ages(now).filter(age -> age >= LONG_WAIT).count();
      problem.evidence = threads == 0 ? "" : " Waiting now: " + threads + ".";
      if (threads > 0) {
        problem.grew(longest, 0, now);
      }
    }
  }

  long totalNanos(long now) {
    return endedNanos.sum() + ages(now).sum();
  }

  private LongStream ages(long now) {
    return IntStream.range(0, hasSeenPool ? PLACES : 0)
        .mapToLong(waiting::get)
        .filter(start -> start != 0)
        .map(start -> Math.max(now - start, 0));
  }
}
