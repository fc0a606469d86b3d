package dev.firn.tier.warehouse;

import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TaskTest {
  private static final long LONG = HOURS.toNanos(1);

  @Test
  void aTaskThatGetsNoThreadIsGivenUpEarly() throws Exception {
    assertThat(new Task<>(statement -> "rows").await(1, LONG)).isNull();
  }

  @Test
  void oneThatHasStartedGetsAllThePatience() throws Exception {
    CountDownLatch started = new CountDownLatch(1);
    Task<String> task =
        new Task<>(
            statement -> {
              started.countDown();
              LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
              return "rows";
            });
    try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:")) {
      Thread worker = new Thread(() -> task.run(connection));
      worker.start();
      started.await();
      assertThat(task.await(1, LONG)).isEqualTo("rows");
      worker.join();
    }
  }
}
