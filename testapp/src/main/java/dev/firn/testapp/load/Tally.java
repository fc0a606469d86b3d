package dev.firn.testapp.load;

import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The counts that all customers of one load add to. */
final class Tally {
  final LongAdder calls = new LongAdder();
  final LongAdder orders = new LongAdder();
  private final LongAdder errors = new LongAdder();
  private final LongAdder wrongAnswers = new LongAdder();
  private final AtomicReference<@Nullable String> firstProblem = new AtomicReference<>();

  void error(RuntimeException e) {
    errors.increment();
    firstProblem.compareAndSet(null, e.toString());
  }

  void wrongAnswer(String what) {
    wrongAnswers.increment();
    firstProblem.compareAndSet(null, what);
  }

  LoadResult result(double seconds) {
    return new LoadResult(
        seconds, calls.sum(), orders.sum(), errors.sum(), wrongAnswers.sum(), firstProblem.get());
  }
}
