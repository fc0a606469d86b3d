package dev.firn.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Task;
import dev.firn.it.harness.Threads;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SumsTest {
  private static final int THREADS = 40;
  private static final int ADDITIONS = 50_000;

  private final Sums sums = new Sums(3);

  @Test
  void noAdditionIsLostAmongManyThreads() throws Exception {
    addOnManyThreads();
  }

  @Test
  void norWhileStalledThreadsHoldEveryStripe() throws Exception {
    List<Sums.Stripe> held = Stream.generate(sums::take).limit(100).toList();
    addOnManyThreads();
    held.forEach(Sums.Stripe::close);
  }

  private void addOnManyThreads() throws Exception {
    Task adding =
        () -> {
          for (int i = 0; i < ADDITIONS; i++) {
            try (Sums.Stripe stripe = sums.take()) {
              stripe.add(0, 1);
              stripe.add(2, 7);
            }
          }
        };
    Threads.run(Collections.nCopies(THREADS, adding));
    assertThat(sums.read()).containsExactly(THREADS * ADDITIONS, 0, 7L * THREADS * ADDITIONS);
  }
}
