package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.UnderFirn;
import java.sql.SQLException;
import java.util.List;

/**
 * A row or a table that comes and goes leaves checksums and fingerprints as they were. The bound
 * holds probes back, so that each test decides when one is sent.
 */
@UnderFirn({"firn.mode=cache", "firn.cache.min-cost=0", "firn.cache.staleness=1h"})
class ComingAndGoingIT extends AggregatesCase {
  @On(POSTGRES)
  void aLookUpForgetsATableThatCameAndWent() throws Exception {
    assertThat(tablesLike("t")).hasSize(1);
    db.outside("create table scratch (n int)");
    assertThat(tablesLike("scratch")).hasSize(1);
    db.outside("drop table scratch");
    Sql.run(reader, "set work_mem = '5MB'");
    assertThat(tablesLike("scratch")).isEmpty();
  }

  @On(POSTGRES)
  void countsFromBeforeAndDuringARowsLifeAreNotCombined() throws Exception {
    learn("select count(n) from t");
    db.outside("insert into t values (3, 30)");
    probeFrom("select id from u");
    learn("select count(*) from t", "select max(id) from t");
    assertTier(METADATA, "select count(*), max(id) from t");
    db.outside("delete from t where id = 3");
    probeFrom("select n from u");
    assertThat(Sql.value(reader, "select count(*) - count(n) from t")).isEqualTo("0");
  }

  /** No bound applies to a connection's first query after it has changed a setting. */
  private void probeFrom(String query) throws SQLException {
    Sql.run(writer, "set work_mem = '5MB'");
    Sql.rows(writer, query);
  }

  private List<String> tablesLike(String pattern) throws SQLException {
    return Sql.rows(reader.getMetaData().getTables(null, "public", pattern, null));
  }
}
