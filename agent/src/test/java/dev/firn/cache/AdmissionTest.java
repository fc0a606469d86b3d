package dev.firn.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.Source;
import dev.firn.vendor.Options;
import dev.firn.vendor.Parameters;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Plays made-up times to the default minimum cost, with probes of 200 µs. */
class AdmissionTest {
  private static final long MICROS = 1_000;
  private static final int EXECUTIONS = 100_000;

  private final Admission admission = new Admission(null);
  private final Database database = new Database(new Ledger(new Counters()), null);
  private final Context context = new Context(database, new Source("", null, 0, null), "");
  private final Plan plan =
      new Plan(context, 0, null, List.of(), List.of(), null, true, true, 0, new Account());
  private final Key key = new Key(context, "", Parameters.NONE, new Options(0, 0, 0, 0));

  @Test
  void aCheapQueryThatBeganColdIsSoonLeftAlone() {
    assertThat(shareOfHits(run -> (run < 5 ? 5_000 : 50) * MICROS)).isLessThan(0.05);
  }

  @Test
  void soIsOneThatMeetsAChanceDelayNowAndThen() {
    assertThat(shareOfHits(run -> (run % 2_000 < 2 ? 2_000 : 50) * MICROS)).isLessThan(0.1);
  }

  @Test
  void aQueryThatStaysSlowGoesOnHitting() {
    assertThat(shareOfHits(run -> 1_000 * MICROS)).isBetween(0.99, 0.999);
  }

  @Test
  void soDoAThousandOfOneShapeThatShareTheirRun() {
    List<Key> keys =
        IntStream.range(0, 1_000)
            .mapToObj(i -> new Key(context, "value " + i, key.parameters, key.options))
            .toList();
    assertThat(shareOfHits(keys, run -> 300 * MICROS)).isGreaterThan(0.9);
  }

  @Test
  void aReportHitsFromItsThirdExecutionOn() {
    assertThat(shareOfHits(run -> 250_000 * MICROS)).isEqualTo((EXECUTIONS - 2.0) / EXECUTIONS);
  }

  @Test
  void oneSlowValueOfACheapShapeIsCostly() {
    shareOfHits(run -> 50 * MICROS);
    assertThat(admission.isCostly(plan, 400 * MICROS)).isFalse();
    assertThat(admission.isCostly(plan, 5_000 * MICROS)).isTrue();
  }

  @Test
  void cheapQueriesDoNotPushOutASlowOneThatComesRarely() {
    shareOfHits(run -> 50 * MICROS);
    admission.ran(plan, key, 250_000 * MICROS);
    for (int i = 0; i < 1_000_000; i++) {
      admission.ran(plan, new Key(context, "cheap " + i, key.parameters, key.options), 50 * MICROS);
      database.probed(200 * MICROS);
    }
    assertThat(admission.expectsReuse(plan, key)).isTrue();
  }

  /**
   * @param costs what the database takes, by how often it has been asked
   */
  private double shareOfHits(IntToLongFunction costs) {
    return shareOfHits(List.of(key), costs);
  }

  private double shareOfHits(List<Key> keys, IntToLongFunction costs) {
    for (int i = 0; i < 200; i++) {
      database.probed(200 * MICROS);
    }
    Map<Key, Entry.Result> stored = new HashMap<>();
    int runs = 0;
    for (int i = 0; i < EXECUTIONS; i++) {
      Key asked = keys.get(i % keys.size());
      if (stored.get(asked) == null || admission.endsTrial(asked, stored.get(asked))) {
        stored.put(asked, run(asked, costs.applyAsLong(runs++)));
      }
      if (stored.get(asked) != null) {
        database.probed(200 * MICROS);
      }
    }
    return (double) (EXECUTIONS - runs) / EXECUTIONS;
  }

  private Entry.Result run(Key key, long nanos) {
    boolean wanted = admission.expectsReuse(plan, key);
    if (!admission.ran(plan, key, nanos) || !wanted) {
      return null;
    }
    Entry.Result result = new Entry.Result(null, plan, 0, 0, nanos);
    admission.putOnTrial(key, result);
    return result;
  }
}
