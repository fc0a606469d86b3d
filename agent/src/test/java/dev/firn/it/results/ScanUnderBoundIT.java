package dev.firn.it.results;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.UnderFirn;
import java.sql.Connection;

/** A staleness bound does not stretch the life of a kept result. */
@UnderFirn({
  "firn.mode=cache",
  "firn.results.max-size=64MB",
  "firn.cache.min-cost=0",
  "firn.cache.staleness=1h"
})
class ScanUnderBoundIT extends ResultsCase {
  @On(POSTGRES)
  void aLowerTiersAnswerIsNotKeptUnderGrantsThatCameLater() throws Exception {
    Database user = db.newUser();
    db.asAdmin().outside("grant select on t to " + user.user());
    Connection guest = connect(user);
    Sql.rows(guest, "select count(*) from t");
    String id = idOf(guest, "select count(*) as allowed from t");
    assertThat(Sql.rows(guest, SCAN, id)).containsExactly("2");
    db.asAdmin().outside("revoke select on t from " + user.user());
    assertThatThrownBy(() -> Sql.rows(guest, "select count(*) as revoked from t"))
        .hasFieldOrPropertyWithValue("SQLState", "42501");
  }
}
