package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Outside;
import dev.firn.it.harness.PgBouncer;
import dev.firn.it.harness.Postgres;
import dev.firn.it.harness.Sql;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** In transaction mode a connection's statements land on sessions that other clients have used. */
class PgBouncerIT extends CacheCase {
  /** Lives in the test JVM. */
  private static PgBouncer bouncer;

  @AfterEach
  void stopBouncer() throws Exception {
    Outside.run(() -> bouncer.close());
  }

  @On(POSTGRES)
  void hitsAndFollowsWritesAcrossSessions() throws Exception {
    Database pooled = pool(3);
    Read all = new Read(pooled.connect(), ALL);
    Connection other = pooled.connect();
    all.cached().follows(() -> Sql.run(other, BUMP));
    all.cached().follows(() -> pooled.outside(BUMP));
    all.cached().follows(() -> db.outside(BUMP));
    other.setAutoCommit(false);
    Sql.run(other, BUMP);
    all.cached().follows(other::commit).cached();
  }

  @On(POSTGRES)
  void aTenantsLocalSettingsStayItsOwn() throws Exception {
    own("create schema other", "create table other.t as select * from u");
    Database pooled = pool(1);
    Read home = new Read(pooled.connect(), ALL);
    Connection tenant = pooled.connect();
    tenant.setAutoCommit(false);
    for (int i = 0; i < 4; i++) {
      assertThat(home.cached().answer()).hasSize(2);
      Sql.run(tenant, "set local search_path = other");
      assertThat(new Read(tenant, ALL).repeated().answer()).containsExactly("1|1");
      tenant.commit();
    }
  }

  @On(POSTGRES)
  void stateLeftOnASessionByAnotherClientIsObeyedAndNeverSpread() throws Exception {
    own("create schema other", "create table other.t as select * from u");
    Database pooled = pool(1);
    Read all = new Read(pooled.connect(), ALL);
    for (String leftover :
        List.of("set search_path = other", "create temporary table t as table u")) {
      all.cached().follows(() -> pooled.outside(leftover));
      all.follows(() -> pooled.outside("discard all"));
    }
  }

  @On(POSTGRES)
  void anAnswerFromOneSessionIsNotStoredUnderAnothersState() throws Exception {
    own("create schema other", "create table other.t as select * from u");
    Database pooled = pool(2);
    Connection holder = pooled.connect();
    Sql.run(holder, "begin", "select 1");
    pooled.outside("set search_path = other");
    Sql.run(holder, "commit");
    // The two sessions take turns, so a probe and its query land on different ones.
    Read all = new Read(pooled.connect(), ALL);
    for (int i = 0; i < 4; i++) {
      all.repeated();
      Sql.run(holder, "select 1");
    }
    for (String path : List.of("other", "\"$user\", public")) {
      Sql.run(holder, "begin", "set local search_path = " + path);
      new Read(holder, ALL).isCurrent();
      Sql.run(holder, "commit");
    }
  }

  private Database pool(int sessions) throws Exception {
    Database direct = db;
    return Outside.call(
        () -> {
          bouncer =
              PgBouncer.start(
                  Postgres.shared(), "default_pool_size=" + sessions, "server_round_robin=1");
          return bouncer.inFrontOf(direct);
        });
  }
}
