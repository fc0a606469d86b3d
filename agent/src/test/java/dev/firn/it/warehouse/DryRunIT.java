package dev.firn.it.warehouse;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.UnderFirn;
import java.sql.Connection;

/** Verification accepts every order that the query allows. */
@UnderFirn({Copies.CACHE, Copies.AT_ANY_COST, Copies.DIRECTORY, "firn.cache.verify=1"})
class DryRunIT {
  @On(POSTGRES)
  void rowsThatSortAlikeAreNoMismatch(Database db) throws Exception {
    db.outside("create table t as select n id, n * 7 % 5 k from generate_series(1, 500) n");
    Connection connection = db.withOption("prepareThreshold=0").connect();
    Metrics added =
        Metrics.during(
            () -> {
              for (String columns : new String[] {"id, k", "id"}) {
                String query = "select " + columns + " from t where id <> ? order by k desc";
                Copies.until("verify", () -> Copies.ask(connection, query));
              }
            });
    assertThat(added.sum("firn_cache_verifications_total")).isEqualTo(2);
    assertThat(added.sum("firn_cache_mismatches_total")).isZero();
  }
}
