package dev.firn.benchmark.parts;

import dev.firn.it.harness.Task;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;

/** Keeps a shop under its own load, and meanwhile times a page over HTTP. */
final class Visitors implements AutoCloseable {
  private final AtomicLong slowestNanos = new AtomicLong();
  private final List<FutureTask<Void>> loops;
  private volatile boolean closed;

  Visitors(RunningShop shop, int threads) throws Exception {
    for (int warmUp = 0; warmUp < 200; warmUp++) {
      visit(shop);
    }
    loops =
        List.of(repeat(() -> shop.load(threads, Duration.ofSeconds(2))), repeat(() -> visit(shop)));
  }

  /** The slowest page since the last call. */
  double takeSlowestMillis() {
    return slowestNanos.getAndSet(0) / 1e6;
  }

  /** Throws what went wrong in the shop, if anything did. */
  @Override
  public void close() throws Exception {
    closed = true;
    for (FutureTask<Void> loop : loops) {
      loop.get();
    }
  }

  private void visit(RunningShop shop) throws Exception {
    long start = System.nanoTime();
    shop.get("/products/1");
    slowestNanos.accumulateAndGet(System.nanoTime() - start, Math::max);
    Thread.sleep(10);
  }

  private FutureTask<Void> repeat(Task step) {
    FutureTask<Void> loop =
        new FutureTask<>(
            () -> {
              while (!closed) {
                step.run();
              }
              return null;
            });
    new Thread(loop).start();
    return loop;
  }
}
