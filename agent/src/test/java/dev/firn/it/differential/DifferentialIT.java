package dev.firn.it.differential;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.differential.Trial.Outcome;
import dev.firn.it.harness.Await;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Task;
import dev.firn.it.harness.Vendor;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs generated queries under the warehouse tier and without Firn, and compares all that comes
 * back. {@code -Ddifferential.queries} and {@code -Ddifferential.seed} give other runs.
 */
class DifferentialIT {
  private static final int QUERIES = Integer.getInteger("differential.queries", 1_500);
  private static final long SEED = Long.getLong("differential.seed", 1);

  /** A new shape costs several round trips, so a long run tries each with more constants. */
  private static final int QUERIES_PER_SHAPE = QUERIES > 10_000 ? 5 : 2;

  private static final int QUERIES_PER_BATCH = 500;
  private static final int QUERIES_PER_DATA_SET = 5_000;
  private static final int MOST_SHOWN = 5;

  @On(Vendor.POSTGRES)
  @Timeout(3600)
  void theWarehouseAnswersAsPostgresDoes(Database server, @TempDir Path directory)
      throws Exception {
    // After a few executions the driver would turn to binary, on one side sooner than on the other.
    Database db = server.withOption("prepareThreshold=0");
    List<String> differences = new ArrayList<>();
    try (Jvm firn = start(directory)) {
      for (int first = 0;
          first < QUERIES && differences.size() < MOST_SHOWN;
          first += QUERIES_PER_BATCH) {
        if (first % QUERIES_PER_DATA_SET == 0) {
          load(firn, db, SEED + first);
        }
        differences.addAll(compare(firn, db, first, Math.min(QUERIES, first + QUERIES_PER_BATCH)));
      }
      Metrics metrics = firn.metrics();
      long served = metrics.executions("tier=warehouse");
      System.out.printf(
          "%s queries with seed %s: %s different, %s served by the warehouse; refused: %s%n",
          QUERIES,
          SEED,
          differences.size(),
          served,
          metrics.by("firn_warehouse_refusals_total", "reason"));
      assertThat(differences).isEmpty();
      assertThat(metrics.faults()).isEmpty();
      assertThat(served).isGreaterThan(QUERIES * 2L / 5);
    }
  }

  /** What the generator does not write: how names are resolved, and the rarer spellings. */
  @On(Vendor.POSTGRES)
  void theExamplesAreServedOrLeftToTheDatabase(Database server, @TempDir Path directory)
      throws Exception {
    Database db = server.withOption("prepareThreshold=0");
    try (Jvm firn = start(directory)) {
      load(firn, db, SEED);
      for (boolean served : List.of(true, false)) {
        for (String sql : (served ? Examples.SERVED : Examples.REFUSED).lines().toList()) {
          List<Integer> sortedBy = sql.contains("order by") ? List.of(1) : List.of();
          Task.Returning<List<Outcome>> query =
              () -> run(db, List.of(new Trial(sql, List.of(), sortedBy, true)));
          Metrics before = Metrics.scrape(firn.port(), Metrics.QUERIES);
          assertThat(firn.call(query)).as(sql).isEqualTo(query.call());
          Metrics added = Metrics.scrape(firn.port(), Metrics.QUERIES).since(before);
          assertThat(added.executions("tier=warehouse")).as(sql).isEqualTo(served ? 1 : 0);
        }
      }
    }
  }

  private static Jvm start(Path directory) throws Exception {
    return Launch.underFirn(
            "firn.mode=cache", "firn.cache.min-cost=0", "firn.warehouse.dir=" + directory)
        .start();
  }

  private static void load(Jvm firn, Database db, long seed) throws Exception {
    try (Connection connection = db.open()) {
      Tables.create(connection, seed);
    }
    firn.run(() -> copyAll(db));
  }

  private static List<String> compare(Jvm firn, Database db, int from, int to) throws Exception {
    long seed = SEED;
    int perShape = QUERIES_PER_SHAPE;
    FutureTask<List<Outcome>> withoutFirn =
        new FutureTask<>(() -> run(db, trials(seed, perShape, from, to)));
    new Thread(withoutFirn).start();
    List<Outcome> actual = firn.call(() -> runInHalves(db, trials(seed, perShape, from, to)));
    List<Outcome> expected = withoutFirn.get();
    List<Trial> trials = trials(seed, perShape, from, to);
    return IntStream.range(0, trials.size())
        .filter(i -> !actual.get(i).equals(expected.get(i)))
        .limit(MOST_SHOWN)
        .mapToObj(
            i ->
                "%s%nPostgreSQL: %s%nFirn: %s%n"
                    .formatted(trials.get(i), expected.get(i), actual.get(i)))
        .toList();
  }

  private static List<Trial> trials(long seed, int perShape, int from, int to) {
    long base = seed << 32;
    return IntStream.range(from, to)
        .mapToObj(i -> Generator.trial(base + i / perShape, ~(base + i)))
        .toList();
  }

  private static List<Outcome> runInHalves(Database db, List<Trial> trials) throws Exception {
    int middle = trials.size() / 2;
    FutureTask<List<Outcome>> second =
        new FutureTask<>(() -> run(db, trials.subList(middle, trials.size())));
    new Thread(second).start();
    List<Outcome> outcomes = new ArrayList<>(run(db, trials.subList(0, middle)));
    outcomes.addAll(second.get());
    return outcomes;
  }

  private static List<Outcome> run(Database db, List<Trial> trials) throws SQLException {
    try (Connection utc = inZone(db, "UTC");
        Connection local = inZone(db, "Europe/Berlin")) {
      return trials.stream().map(trial -> trial.run(trial.inUtc() ? utc : local)).toList();
    }
  }

  private static Connection inZone(Database db, String zone) throws SQLException {
    Connection connection = db.open();
    Sql.run(connection, "set time zone '" + zone + "'");
    return connection;
  }

  /** Has every column that can be copied in the copy, so that the run does not wait for more. */
  private static void copyAll(Database db) throws Exception {
    String counts = Tables.copyable().map(column -> "count(" + column + ")").collect(joining(", "));
    try (Connection connection = inZone(db, "UTC")) {
      for (String table : Set.copyOf(Tables.NAMES)) {
        String sql = "select " + counts + " from " + table + " where id <> ?";
        Await.until(
            "a copy of " + table,
            () ->
                Metrics.during(() -> Sql.rows(connection, sql, System.nanoTime()), Metrics.QUERIES)
                        .executions("tier=warehouse")
                    == 1);
      }
    }
  }
}
