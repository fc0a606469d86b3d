package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Outside;
import dev.firn.it.harness.Postgres;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Task;
import dev.firn.it.harness.UnderFirn;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The default mode tells what a cache would do, and does none of it. */
@UnderFirn
class ObserveIT extends CacheCase {
  private static final String WOULD_HIT = "observe_mode";

  @On
  void marksRepeatsUntilThisJvmWritesTheirTable() throws Exception {
    Read all = read(ALL).repeated();
    assertThat(Metrics.during(all::answer).executions("tier=database", "outcome=would_hit"))
        .isOne();
    assertThat(new Read(writer, ALL).reason()).isEqualTo(WOULD_HIT);
    own("update u set n = 2");
    assertThat(all.reason()).isEqualTo(WOULD_HIT);
    own(BUMP);
    assertThat(all.reason()).isEqualTo("invalidated");
    assertThat(all.reason()).isEqualTo(WOULD_HIT);
    assertThat(Metrics.scrape().sum("firn_cache_size_bytes")).isZero();
  }

  @On
  void marksNothingThatCouldNotHit() throws Exception {
    read("select n from t where id = ?", 1).repeated();
    assertThat(read("select n from t where id = ?", 2).reason()).isEqualTo("not_cached");
    read("select current_timestamp from t").bypasses("volatile");
    read("select 1").bypasses("no_table");
  }

  @On(POSTGRES)
  void leavesTheSessionSwitchToTheDatabase() {
    assertThatThrownBy(() -> own("alter session set use_cached_result = false"))
        .isInstanceOf(SQLException.class);
  }

  @On(POSTGRES)
  void sendsTheServerWhatItWouldGetWithoutFirn() throws Exception {
    Database logged = db;
    db.asAdmin().outside("alter database " + db.name() + " set log_statement = 'all'");
    Task work = () -> work(logged);
    assertThat(statementsLogged(work))
        .isNotEmpty()
        .isEqualTo(statementsLogged(() -> Outside.run(work)));
  }

  private static void work(Database db) throws SQLException {
    try (Connection connection = db.open()) {
      for (int i = 0; i < 8; i++) {
        connection.setAutoCommit(i < 4);
        Sql.rows(connection, ALL);
        Sql.rows(connection, ALL);
        Sql.update(connection, BUMP);
      }
      connection.commit();
    }
  }

  private static List<String> statementsLogged(Task work) throws Exception {
    int start = Outside.call(() -> Postgres.shared().log().length());
    work.run();
    return Outside.call(() -> Postgres.shared().log().substring(start))
        .lines()
        .filter(line -> line.matches(".*LOG: +(statement|execute).*"))
        .map(line -> line.substring(line.indexOf("LOG:")))
        .toList();
  }
}
