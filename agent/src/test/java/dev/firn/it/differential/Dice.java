package dev.firn.it.differential;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Seeded choices. */
final class Dice {
  private final SplittableRandom random;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean oneIn(int cases) {
    return below(cases) == 0;
  }

  <T> T of(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  String of(String... choices) {
    return choices[below(choices.length)];
  }

  /** From one to so many, with commas between. */
  String some(int most, Supplier<String> element) {
    return Stream.generate(element).limit(1L + below(most)).collect(joining(", "));
  }

  String value(Kind kind, boolean wild) {
    if (wild && oneIn(3)) {
      return of(kind.wild);
    }
    if (kind == Kind.DECIMAL && oneIn(3)) {
      return BigDecimal.valueOf(random.nextLong(-99_999, 9_999_999), below(6)).toPlainString();
    }
    if (kind == Kind.FLOAT && wild && oneIn(3)) {
      return String.valueOf(Math.scalb(oneIn(2) ? 1 : random.nextDouble(), below(200) - 100));
    }
    return of(kind.tame);
  }
}
