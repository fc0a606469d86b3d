package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.MARIADB;
import static dev.firn.it.harness.Vendor.MYSQL;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Outside;
import dev.firn.it.harness.Sql;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The metadata tier on queries that nobody chose. */
class GeneratedAggregatesIT extends AggregatesCase {
  @On
  void agreesWithTheDatabaseOnGeneratedQueriesAndWrites() throws Exception {
    Random random = seeded();
    int queries = queries();
    Metrics counted =
        Metrics.during(
            () -> {
              for (int i = 0; i < queries; i++) {
                if (random.nextInt(30) == 0) {
                  String value = pick(random, "null", "-5", "20", "2147483647");
                  own(
                      pick(
                          random,
                          "insert into t values (%d, %s)".formatted(i + 3, value),
                          "delete from t"));
                }
                assertSameAnswer(generated(random));
              }
            },
            Metrics.QUERIES);
    assertThat(counted.executions("tier=metadata")).isGreaterThan(queries / 4);
  }

  /** An index gives an extreme by another plan than the scan that answers the whole query. */
  @On
  void combinesWhatSeveralQueriesFound() throws Exception {
    own(
        "create table v (a bigint not null, b decimal(9, 2), c date)", "create index v_a on v (a)",
        "create index v_b on v (b)", "insert into v values (1, 1.5, null), (2, 2, null)");
    learn(
        "select max(a) from v",
        "select min(b) from v",
        "select max(c) from v",
        "select count(distinct b) from v");
    assertTier(METADATA, "select count(distinct b), max(c), min(b), max(a) from v");
  }

  /** The servers' own lists of keywords show whether Firn would accept one that they refuse. */
  @On({POSTGRES, MARIADB, MYSQL})
  void refusesEveryKeywordThatTheServerDoes() throws Exception {
    String keywords = on(POSTGRES) ? "pg_get_keywords()" : "information_schema.keywords";
    List<String> words = new ArrayList<>(Sql.rows(reader, "select lower(word) from " + keywords));
    Collections.shuffle(words, seeded());
    List<String> refused = refusedBy(db, words.stream().limit(queries()).toList());
    assertThat(refused).isNotEmpty();
    List<String> answered = new ArrayList<>();
    for (String sql : refused) {
      learn("select count(*) from t");
      if (!new Read(reader, sql).answer().get(0).startsWith("error")) {
        answered.add(sql);
      }
    }
    assertThat(answered).isEmpty();
  }

  private static Random seeded() throws Exception {
    return new Random(Outside.call(() -> Long.getLong("aggregates.seed", 1)));
  }

  private static int queries() throws Exception {
    return Outside.call(() -> Integer.getInteger("aggregates.queries", 100));
  }

  private static String generated(Random random) {
    String alias = pick(random, "", "", "x");
    String items =
        Stream.generate(
                () -> {
                  String call =
                      pick(
                          random,
                          "count(*)",
                          "count( 1 )",
                          "count(@)",
                          "count(distinct @)",
                          "min(@)",
                          "max(@)",
                          "count(*)-count(@)",
                          "count(case when @ is not null then 1 end)");
                  String column =
                      pick(random, "", alias.isEmpty() ? "t." : "x.")
                          + pick(random, "id", "n", "N");
                  return (random.nextBoolean() ? call : call.toUpperCase(Locale.ROOT))
                          .replace("@", column)
                      + pick(random, "", "", " a", " as Total", " as \"a b\"", " as count");
                })
            .limit(1 + random.nextInt(3))
            .collect(Collectors.joining(pick(random, ",", " ,\n\t")));
    return "select " + items + " from t " + alias;
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static List<String> refusedBy(Database db, List<String> words) throws Exception {
    return Outside.call(
        () -> {
          List<String> refused = new ArrayList<>();
          try (Connection connection = db.open()) {
            for (String word : words) {
              Stream.of(
                      "select count(*) as %s from t",
                      "select count(*) from t %s", "select count(*) %s from t")
                  .map(form -> form.formatted(word))
                  .filter(sql -> new Read(connection, sql).answer().get(0).startsWith("error"))
                  .limit(1)
                  .forEach(refused::add);
            }
          }
          return refused;
        });
  }
}
