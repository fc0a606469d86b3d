package dev.firn.cache;

/**
 * A number for each key, such as when it was last seen, in fixed memory and without a lock. Keys
 * push each other out and may be mistaken for each other, so it can guide a choice but never decide
 * an answer.
 */
final class Sightings {
  private final int bits;

  /** A key's hash, and then its number. */
  private final long[] slots;

  /** The capacity must be a power of two. */
  Sightings(int capacity) {
    bits = Integer.numberOfTrailingZeros(capacity);
    slots = new long[2 * capacity];
  }

  long noted(int hash) {
    int slot = slotOf(hash);
    return slots[slot] == tagOf(hash) ? slots[slot + 1] : Moment.NEVER;
  }

  void note(int hash, long number) {
    int slot = slotOf(hash);
    slots[slot] = tagOf(hash);
    slots[slot + 1] = number;
  }

  private static long tagOf(int hash) {
    return 1L << Integer.SIZE | Integer.toUnsignedLong(hash);
  }

  private int slotOf(int hash) {
    return 2 * ((hash * 0x9E3779B9) >>> (Integer.SIZE - bits));
  }
}
