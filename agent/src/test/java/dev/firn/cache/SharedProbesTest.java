package dev.firn.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Task;
import dev.firn.it.harness.Threads;
import java.util.Collections;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class SharedProbesTest {
  private static final long ROUND_TRIP = 2_000_000;
  private static final int CROWD = 32;
  private static final int QUERIES_EACH = 20;

  private final Moment proven = new Moment();
  private final SharedProbes probes = new SharedProbes(proven);
  private final AtomicInteger sent = new AtomicInteger();

  @Test
  void aCrowdSharesProbesThatWereSentAfterEachBegan() throws Exception {
    Task queries =
        () -> {
          for (int i = 0; i < QUERIES_EACH; i++) {
            long start = System.nanoTime();
            assertThat(probes.proveSince(start - 1, ROUND_TRIP, this::succeed)).isTrue();
            assertThat(proven.get()).isGreaterThanOrEqualTo(start);
          }
        };
    Threads.run(Collections.nCopies(CROWD, queries));
    assertThat(sent.get()).isLessThan(CROWD * QUERIES_EACH);
  }

  @Test
  void nobodyIsProvenByAProbeThatFailed() throws Exception {
    SharedProbes.Probe fails =
        () -> {
          sent.incrementAndGet();
          LockSupport.parkNanos(ROUND_TRIP);
          return false;
        };
    Task query = () -> assertThat(probes.proveSince(0, ROUND_TRIP, fails)).isFalse();
    Threads.run(Collections.nCopies(CROWD, query));
    assertThat(sent).hasValue(CROWD);
  }

  @Test
  void probesThatHangHoldNobodyUpAndAnInterruptIsKept() throws Exception {
    CountDownLatch hanging = new CountDownLatch(CROWD);
    Semaphore network = new Semaphore(0);
    SharedProbes.Probe hangs =
        () -> {
          hanging.countDown();
          network.acquireUninterruptibly();
          return false;
        };
    for (int i = 0; i < CROWD; i++) {
      var unused = Threads.start(() -> probes.proveSince(System.nanoTime(), ROUND_TRIP, hangs));
    }
    hanging.await();
    Thread.currentThread().interrupt();
    boolean proved = probes.proveSince(System.nanoTime(), ROUND_TRIP, this::succeed);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(proved).isTrue();
    network.release(CROWD);
  }

  private boolean succeed() {
    long now = System.nanoTime();
    sent.incrementAndGet();
    LockSupport.parkNanos(ROUND_TRIP);
    proven.advanceTo(now);
    return true;
  }
}
