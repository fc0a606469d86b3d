package dev.firn.model;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * A fixed row of counters. An execution adds to several, so it takes a whole stripe of them in one
 * atomic step, where a {@code LongAdder} for each would take one step apiece. Nobody ever waits.
 */
public final class Sums {
  private static final int MAX_STRIPES = 16;

  /** A cache line of longs on either side keeps a stripe apart from its neighbours in the heap. */
  private static final int PADDING = 8;

  private static final int TAKEN = PADDING;
  private static final int FIRST = TAKEN + 1;

  /** Counters that are one thread's until it closes them. */
  public static class Stripe implements AutoCloseable {
    final AtomicLongArray longs;

    Stripe(int size) {
      longs = new AtomicLongArray(FIRST + size + PADDING);
    }

    boolean tryTake() {
      return longs.compareAndSet(TAKEN, 0, 1);
    }

    public void add(int index, long amount) {
      longs.setOpaque(FIRST + index, longs.getPlain(FIRST + index) + amount);
    }

    @Override
    public void close() {
      longs.setRelease(TAKEN, 0);
    }
  }

  /** For those who find all others taken. */
  private static final class SharedStripe extends Stripe {
    SharedStripe(int size) {
      super(size);
    }

    @Override
    public void add(int index, long amount) {
      longs.addAndGet(FIRST + index, amount);
    }
  }

  private final int size;

  /** Each is made at its first use, and the shared one is last. */
  private final AtomicReferenceArray<@Nullable Stripe> stripes =
      new AtomicReferenceArray<>(MAX_STRIPES + 1);

  /** Threads spread over more stripes only once they meet. Racy: any value will do. */
  private int spread;

  public Sums(int size) {
    this.size = size;
  }

  public Stripe take() {
    Stripe stripe = stripes.get((int) Thread.currentThread().getId() & spread);
    return stripe != null && stripe.tryTake() ? stripe : takeAnother(stripe);
  }

  /** Counters that are being added to may be read before or after that, each on its own. */
  public long[] read() {
    long[] sums = new long[size];
    for (int place = 0; place <= MAX_STRIPES; place++) {
      Stripe stripe = stripes.get(place);
      for (int i = 0; stripe != null && i < size; i++) {
        sums[i] += stripe.longs.get(FIRST + i);
      }
    }
    return sums;
  }

  private Stripe takeAnother(@Nullable Stripe taken) {
    if (taken != null && spread < MAX_STRIPES - 1) {
      spread = (2 * spread + 1) % MAX_STRIPES;
    }
    int first = (int) Thread.currentThread().getId() & spread;
    for (int i = 0; i < MAX_STRIPES; i++) {
      Stripe stripe = stripeAt((first + i) % MAX_STRIPES);
      if (stripe.tryTake()) {
        return stripe;
      }
    }
    return stripeAt(MAX_STRIPES);
  }

  private Stripe stripeAt(int place) {
    Stripe known = stripes.get(place);
    if (known != null) {
      return known;
    }
    Stripe fresh = place == MAX_STRIPES ? new SharedStripe(size) : new Stripe(size);
    return Objects.requireNonNullElse(stripes.compareAndExchange(place, null, fresh), fresh);
  }
}
