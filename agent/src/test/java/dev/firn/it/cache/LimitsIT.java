package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.UnderFirn;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.time.Duration;

/** Entries end with age and for want of room, and big results pass through a small heap. */
@UnderFirn(
    value = {
      "firn.mode=cache",
      "firn.cache.min-cost=0",
      "firn.cache.max-size=2MB",
      "firn.cache.idle=1s",
      "firn.cache.max-age=2s"
    },
    options = "-Xmx64m")
class LimitsIT extends CacheCase {
  private static final String BYTES = "firn_cache_size_bytes";
  private static final int MAX_SIZE = 2 << 20;

  @On(POSTGRES)
  void anEntryEndsWhenIdleAndAtItsGreatestAge() throws Exception {
    Read idle = read("select n from u").cached();
    Read busy = read(ALL).cached();
    Metrics ageing = Metrics.during(() -> repeatFor(Duration.ofMillis(1100), busy));
    assertThat(idle.reason()).isEqualTo("not_cached");
    assertThat(ageing.hits()).isPositive();
    Metrics aged = Metrics.during(() -> repeatFor(Duration.ofMillis(2100), busy));
    assertThat(aged.executions("outcome=miss")).isPositive();
  }

  @On(POSTGRES)
  void manyEntriesStayWithinTheSize() throws Exception {
    createWideRows(1);
    Metrics filling =
        Metrics.during(
            () -> {
              // Together they are larger than the heap.
              for (int i = 0; i < 1500; i++) {
                read("select w, w, w, w, w, " + i + " from wide").repeated();
              }
            });
    assertThat(filling.hits()).isPositive();
    assertThat(filling.sum("firn_cache_evictions_total", "cause=size")).isPositive();
    assertThat(Metrics.scrape().sum(BYTES)).isBetween(1.0, (double) MAX_SIZE);
  }

  @On(POSTGRES)
  void largeParametersCountTowardsTheSize() throws Exception {
    for (int i = 0; i < 400; i++) {
      read("select n from t where ? = 'x'", "x".repeat(200_000) + i).answer();
    }
    assertThat(Metrics.scrape().sum(BYTES)).isLessThanOrEqualTo(MAX_SIZE);
  }

  @On
  void anOversizedResultPassesThrough() throws Exception {
    createWideRows(20);
    Read oversized = read("select a.w from wide a, wide b");
    oversized.bypasses("too_large");
    assertThat(oversized.answer()).hasSize(400);
  }

  @On(POSTGRES)
  void aStreamedResultPassesThroughUnbuffered() throws Exception {
    reader.setAutoCommit(false);
    PreparedStatement export =
        reader.prepareStatement("select repeat('x', 50000) from t, generate_series(1, 1000)");
    export.setFetchSize(10);
    Metrics exports =
        Metrics.during(
            () -> {
              export.executeQuery().next();
              export.executeQuery().next();
              ResultSet result = export.executeQuery();
              long bytes = 0;
              while (result.next()) {
                bytes += result.getBytes(1).length;
              }
              assertThat(bytes).isEqualTo(100_000_000);
            });
    assertThat(exports.reasons()).containsKey("streamed");
    assertThat(exports.hits()).isZero();
  }

  @On
  void aResultLeftAfterOneRowIsLaterReadInFull() throws Exception {
    for (int i = 0; i < 3; i++) {
      try (PreparedStatement statement = reader.prepareStatement(ALL)) {
        statement.executeQuery().next();
      }
    }
    assertThat(read(ALL).cached().answer()).hasSize(2);
  }

  private static void repeatFor(Duration time, Read read) throws Exception {
    long end = System.nanoTime() + time.toNanos();
    Await.until("time to pass", () -> !read.answer().isEmpty() && System.nanoTime() > end);
    read.answer();
  }

  private void createWideRows(int rows) throws Exception {
    own("create table wide (w varchar(10000))");
    for (int i = 0; i < rows; i++) {
      Sql.update(writer, "insert into wide values (?)", "x".repeat(10_000));
    }
  }
}
