package dev.firn.model;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;

/** The shared tier's state and running totals. */
@SuppressWarnings("EnumOrdinal")
public final class SharedStats {
  /** What is counted. The first five are the ends of a look-up. */
  public enum Event implements Labelled {
    HIT,
    ABSENT,
    OUTDATED,
    INVALID,
    UNAVAILABLE,
    STORED,
    NOT_STORED,
    MESSAGE_SENT,
    MESSAGE_RECEIVED,
    MESSAGE_LOST,
    MESSAGE_INVALID
  }

  /** How many tiers are open: two while new settings take over. */
  public final AtomicInteger open = new AtomicInteger();

  /** How many of them Redis answers in time. */
  public final AtomicInteger up = new AtomicInteger();

  private final AtomicLongArray events = new AtomicLongArray(Event.values().length);

  public void add(Event event, long count) {
    events.addAndGet(event.ordinal(), count);
  }

  public long count(Event event) {
    return events.get(event.ordinal());
  }
}
