package dev.firn.model;

import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The bounds of a histogram of durations: ten to a decade, from 100 ns to 8,000 s. */
public final class Buckets {
  private static final long[] BOUNDS =
      LongStream.iterate(1, scale -> scale <= 10_000_000_000L, scale -> 10 * scale)
          .flatMap(
              scale ->
                  LongStream.of(100, 125, 160, 200, 250, 320, 400, 500, 630, 800)
                      .map(step -> step * scale))
          .toArray();

  public static final int COUNT = BOUNDS.length;

  /** Where to start looking, by a duration's number of leading zeros. */
  private static final int[] LOWEST =
      IntStream.rangeClosed(0, Long.SIZE).map(zeros -> from(0, Long.MIN_VALUE >>> zeros)).toArray();

  private Buckets() {}

  /** The last bucket also takes all that is longer. */
  static int of(long nanos) {
    return nanos <= 0 ? 0 : from(LOWEST[Long.numberOfLeadingZeros(nanos)], nanos);
  }

  public static long upperNanos(int bucket) {
    return bucket < 0 ? 0 : BOUNDS[bucket];
  }

  private static int from(int lowest, long nanos) {
    int bucket = lowest;
    while (bucket < COUNT - 1 && nanos > BOUNDS[bucket]) {
      bucket++;
    }
    return bucket;
  }
}
