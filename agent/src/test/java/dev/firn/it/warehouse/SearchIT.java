package dev.firn.it.warehouse;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static dev.firn.it.warehouse.Copies.ask;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.UnderFirn;
import java.math.BigDecimal;
import java.sql.Connection;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;

/** Access paths skip what minimum and maximum cannot, and lose no row. */
@UnderFirn({Copies.CACHE, Copies.AT_ANY_COST, Copies.DIRECTORY})
class SearchIT {
  private static final int ROWS = 260_000;
  private static final String BLOCKS = "firn_warehouse_blocks_total";
  private static final String SEARCHABLE = "firn_warehouse_searchable_columns";

  /** Scatters the values, so that every block spans them all. */
  private static long key(int id) {
    return id * 7_919L % 1_000_003;
  }

  @On(POSTGRES)
  void equalityListsAndSubstrings(Database db) throws Exception {
    db.outside(
        """
        create table t as select id, k, 'name-' || k || '-\u00e9' name, (k / 100.0)::numeric(9, 2) price,
          k::text::char(9) code, id %% 3 kind
        from generate_series(1, %d) id, lateral (select id * 7919::int8 %% 1000003 k) key"""
            .formatted(ROWS));
    Connection connection = db.connect();
    Copies.untilServed(connection, "select * from t where id = ?");
    List<IntFunction<String>> searches =
        List.of(
            id -> "k = " + key(id),
            id -> "k in (-5, 0, " + key(id) + ")",
            id -> "name = 'name-" + key(id) + "-\u00e9'",
            id -> "name like '%e-" + key(id) + "-\u00e9%'",
            id -> "price = " + BigDecimal.valueOf(key(id), 2),
            id -> "code = '" + key(id) + " '");
    Random random = new Random(1);

    for (IntFunction<String> search : searches) {
      for (int i = 0; i < 3; i++) {
        assertFinds(connection, search, 1 + random.nextInt(ROWS));
      }
      Copies.awaitJobs();
      Metrics added =
          Metrics.during(
              () -> {
                for (int id : new int[] {1, 2_048, 2_049, 131_072, 131_073, ROWS}) {
                  assertFinds(connection, search, id);
                }
                for (int i = 0; i < 20; i++) {
                  assertFinds(connection, search, 1 + random.nextInt(ROWS));
                }
              });
      assertThat(added.executions("tier=warehouse")).as(search.apply(1)).isEqualTo(26);
      assertThat(added.sum(BLOCKS, "outcome=pruned"))
          .as(search.apply(1))
          .isGreaterThan(added.sum(BLOCKS, "outcome=scanned"));
    }
    assertThat(ask(connection, "select id from t where k = -1 and id <> ?")).isEmpty();
    assertThat(ask(connection, "select count(*) from t where name like '%name-%' and id <> ?"))
        .containsExactly(String.valueOf(ROWS));

    long searchable = Copies.gauge(SEARCHABLE);
    for (int i = 0; i < 4; i++) {
      ask(connection, "select count(*) from t where kind = 1 and id <> ?");
    }
    Copies.awaitJobs();
    assertThat(Copies.gauge(SEARCHABLE))
        .as("with three values, a scan is as fast")
        .isEqualTo(searchable);
  }

  private static void assertFinds(Connection connection, IntFunction<String> search, int id)
      throws Exception {
    assertThat(ask(connection, "select id from t where " + search.apply(id) + " and id <> ?"))
        .containsExactly(String.valueOf(id));
  }
}
