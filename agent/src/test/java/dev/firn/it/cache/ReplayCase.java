package dev.firn.it.cache;

import static dev.firn.it.cache.Read.NO_CACHE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Metrics;
import java.util.List;
import java.util.stream.IntStream;

/** Compares a piece of JDBC code on the cache with the same code on the driver. */
abstract class ReplayCase extends CacheCase {
  private static final int DIFFERENCES_SHOWN = 8;

  interface Script {
    void play(String sql, Transcript transcript) throws Exception;
  }

  /** Checks the misses, the first hit, and a hit that follows one whose values were spoilt. */
  protected static void hitsLikeTheDriver(String sql, Script script) throws Exception {
    // A driver learns of some types only as it decodes them.
    play(NO_CACHE + sql, script);
    List<String> driver = play(NO_CACHE + sql, script);
    Metrics.untilHit(() -> assertSame(driver, play(sql, script)));
    assertSame(driver, play(sql, script));
  }

  /** For code that Firn may as well leave to the database. */
  protected static void behavesLikeTheDriver(String sql, Script script) throws Exception {
    List<String> driver = play(NO_CACHE + sql, script);
    for (int i = 0; i < 4; i++) {
      assertSame(driver, play(sql, script));
    }
  }

  static List<String> play(String sql, Script script) throws Exception {
    Transcript transcript = new Transcript();
    script.play(sql, transcript);
    transcript.spoilValues();
    return transcript.lines();
  }

  static void assertSame(List<String> driver, List<String> firn) {
    assertThat(
            IntStream.range(0, Math.min(driver.size(), firn.size()))
                .filter(i -> !driver.get(i).equals(firn.get(i)))
                .limit(DIFFERENCES_SHOWN)
                .mapToObj(i -> "\ndriver: " + driver.get(i) + "\n  Firn: " + firn.get(i)))
        .isEmpty();
    assertThat(firn.size()).as("calls made").isEqualTo(driver.size()).isPositive();
  }
}
