package dev.firn.history;

import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Times how long the application takes over the rows of a few sampled executions. */
final class Fetches {
  private static final int MAX_OPEN = 8;

  /** When all places are taken, results that have been open this long give up theirs. */
  private static final long PATIENCE = Duration.ofSeconds(5).toNanos();

  private static final Fetch[] NONE = {};

  private record Fetch(
      Kept kept,
      long start,
      WeakReference<@Nullable Object> statement,
      WeakReference<@Nullable Object> result) {
    boolean belongsTo(@Nullable Object owner) {
      return statement.refersTo(owner) || result.refersTo(owner);
    }
  }

  /** Mostly empty, and compared by identity, so that the other results pay next to nothing. */
  private volatile Fetch[] open = NONE;

  synchronized void begin(Kept kept, Object statement, @Nullable Object result) {
    if (open.length < MAX_OPEN) {
      Fetch[] more = Arrays.copyOf(open, open.length + 1);
      more[open.length] =
          new Fetch(
              kept,
              System.nanoTime(),
              new WeakReference<>(statement),
              new WeakReference<>(result == null ? statement : result));
      open = more;
    }
  }

  void end(Object owner) {
    for (Fetch fetch : open) {
      if (fetch.belongsTo(owner)) {
        fetch.kept().fetchNanos = System.nanoTime() - fetch.start();
        remove(each -> each.kept() == fetch.kept());
      }
    }
  }

  void abandonStale(long now) {
    boolean full = open.length == MAX_OPEN;
    remove(fetch -> fetch.belongsTo(null) || (full && now - fetch.start() > PATIENCE));
  }

  private synchronized void remove(Predicate<Fetch> ended) {
    List<Fetch> left = new ArrayList<>(Arrays.asList(open));
    left.removeIf(ended);
    open = left.toArray(NONE);
  }
}
