package dev.firn.it.mysql;

import static dev.firn.it.harness.Vendor.MARIADB;
import static dev.firn.it.harness.Vendor.MYSQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.cache.Read;
import dev.firn.it.harness.Await;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.MySql;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Outside;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.UnderFirn;
import dev.firn.it.harness.Vendor;
import java.sql.Connection;
import java.util.List;

/** Servers that are set up otherwise, restarted, replicated, or reached by the other's driver. */
@UnderFirn({"firn.mode=cache", "firn.cache.min-cost=0"})
class ServersIT {
  private static final String VALUE = "select n from t";
  private static final String BUMP = "update t set n = n + 1";

  /** They live in the test JVM, which owns all servers. */
  private static MySql first;

  private static MySql second;

  @On({MARIADB, MYSQL})
  void theOtherServersDriver(Database db) throws Exception {
    String url =
        db.url().replaceFirst("^jdbc:\\w+", db.vendor() == MYSQL ? "jdbc:mariadb" : "jdbc:mysql");
    createTable(db);
    for (String option : List.of("useServerPrepStmts=false", "useServerPrepStmts=true")) {
      Connection crossed = db.at(url).withOption(option).connect();
      Read value = new Read(crossed, VALUE).cached().follows(() -> db.outside(BUMP));
      value.cached().follows(() -> Sql.run(crossed, BUMP));
      value.cached().follows(() -> Sql.run(db.connect(), BUMP));
    }
  }

  @On({MARIADB, MYSQL})
  void aServerWithoutATokenNeedsABound(Database any) throws Exception {
    Vendor vendor = any.vendor();
    String without = vendor == MYSQL ? "--gtid-mode=off" : "--skip-log-bin";
    Outside.run(() -> first = MySql.start(vendor, without));
    try {
      Database db = createTable(Outside.call(() -> first.newDatabase()));
      new Read(db.connect(), VALUE).bypasses(vendor == MYSQL ? "needs_gtid" : "needs_binary_log");
      Outside.run(() -> cachesWithinTheBound(db));
    } finally {
      Outside.run(() -> first.close());
    }
  }

  @On({MARIADB, MYSQL})
  void aFilteredLogIsNoProof(Database any) throws Exception {
    Vendor vendor = any.vendor();
    Outside.run(() -> first = MySql.start(vendor, "--binlog-do-db=another"));
    try {
      Database db = createTable(Outside.call(() -> first.newDatabase()));
      Connection unprivileged = db.connect();
      Read value = new Read(unprivileged, VALUE).follows(() -> db.outside(BUMP));
      value
          .follows(() -> db.outside("truncate t"))
          .follows(() -> db.outside("insert into t values (1)"));
      db.outside("begin", BUMP);
      value.follows(() -> db.outside("commit"));
      db.outside("begin", BUMP);
      db.asAdmin().outside("create database another", "create table another.t (n int)");
      value.repeated();
      db.asAdmin().outside("insert into another.t values (1)");
      value.follows(() -> db.outside("commit"));
      value.follows(() -> Sql.run(unprivileged, BUMP)).follows(() -> db.outside(BUMP));
      String privilege = vendor == MYSQL ? "replication client" : "binlog monitor";
      db.asAdmin().outside("grant " + privilege + " on *.* to " + db.user());
      new Read(db.connect(), VALUE).follows(() -> db.outside(BUMP)).bypasses("needs_binary_log");
    } finally {
      Outside.run(() -> first.close());
    }
  }

  @On({MARIADB, MYSQL})
  void aReplicaAndARestart(Database any) throws Exception {
    Vendor vendor = any.vendor();
    Outside.run(
        () -> {
          first = MySql.start(vendor);
          second = MySql.start(vendor, "--server-id=2", "--log-slave-updates");
        });
    try {
      Outside.run(() -> second.follow(first));
      Database db = createTable(Outside.call(() -> first.newDatabase()));
      Database copy = db.onPort(Outside.call(() -> second.port()));
      awaitReplica(db, copy);
      Read onSource = new Read(db.connect(), VALUE).cached();
      Read onReplica = new Read(copy.connect(), VALUE);
      for (int i = 0; i < 3; i++) {
        onReplica
            .cached()
            .follows(
                () -> {
                  db.outside(BUMP);
                  awaitReplica(db, copy);
                });
      }

      Read reconnecting = new Read(db.withOption("autoReconnect=true").connect(), VALUE).cached();
      onSource.cached();
      Outside.run(() -> first.crash());
      assertThat(onSource.answer().get(0)).as("a dead connection's answer").startsWith("error");
      db.outside("update t set n = 9");
      assertThat(new Read(db.connect(), VALUE).cached().answer()).containsExactly("9");
      assertThat(reconnecting.answer().get(0)).startsWith("error");
      if (vendor == MYSQL) {
        assertThat(reconnecting.answer()).containsExactly("9");
        reconnecting.cached().follows(() -> db.outside(BUMP));
      }
    } finally {
      Outside.run(
          () -> {
            first.close();
            second.close();
          });
    }
  }

  private static void cachesWithinTheBound(Database db) throws Exception {
    Launch launch =
        Launch.underFirn("firn.mode=cache", "firn.cache.min-cost=0", "firn.cache.staleness=500ms")
            .settings("firn.cache.staleness-for=table:kept=1h", "firn.results.max-size=8MB");
    try (Jvm jvm = launch.start()) {
      jvm.run(
          () -> {
            Read value = new Read(db.connect(), VALUE).cached();
            value.follows(() -> Sql.run(db.connect(), BUMP)).cached();
            db.outside("update t set n = 9");
            Await.until("the outside write", () -> value.answer().contains("9"));
            keptResultsGoWithTheGrant(db);
          });
    }
  }

  /** The bound lets a hit outlive the grant, but not a scan. */
  private static void keptResultsGoWithTheGrant(Database db) throws Exception {
    Database user = db.newUser();
    db.outside("create table kept as select 1 as n", "grant select on kept to " + user.user());
    Connection guest = user.connect();
    String scan = "select * from table(result_scan(?))";
    Read count = new Read(guest, "select count(*) from kept").cached();
    String id = Sql.value(guest, "select last_query_id()");
    assertThat(Sql.rows(guest, scan, id)).containsExactly("1");

    db.outside("revoke select on kept from " + user.user());
    assertThat(new Read(guest, scan, id).answer()).containsExactly("error 55000");
    Read respelt = new Read(guest, "select count(1) as n from kept");
    for (Read later : List.of(count, respelt, respelt, count)) {
      later.answer();
      assertThat(new Read(guest, scan, -1).answer()).containsExactly("error 55000");
    }
  }

  private static void awaitReplica(Database source, Database copy) throws Exception {
    String query = "select n from " + source.name() + ".t";
    Database admin = copy.asAdmin().at(copy.url().replace("/" + copy.name(), "/mysql"));
    Connection connection = admin.connect();
    List<String> wanted = source.outsideRows(query);
    Await.until(
        "the replica", () -> new Read(connection, Read.NO_CACHE + query).answer().equals(wanted));
  }

  private static Database createTable(Database db) throws Exception {
    db.outside("create table t (n int)", "insert into t values (1)");
    return db;
  }
}
