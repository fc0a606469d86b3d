package dev.firn.it.warehouse;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static dev.firn.it.warehouse.Copies.SALES;
import static dev.firn.it.warehouse.Copies.TOTAL;
import static dev.firn.it.warehouse.Copies.ask;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Machine;
import dev.firn.it.harness.On;
import dev.firn.it.harness.PgBouncer;
import dev.firn.it.harness.Postgres;
import dev.firn.it.harness.Relay;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Threads;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.Connection;
import java.sql.Driver;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.TestMethodOrder;

/** The warehouse beside migrations, poolers, failing disks and applications that are undeployed. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class NeighboursIT {
  private static Jvm jvm;

  @BeforeAll
  static void start() throws Exception {
    jvm =
        Launch.underFirn(Copies.CACHE, Copies.AT_ANY_COST)
            .settings("firn.warehouse.dir=" + Machine.scratchDirectory())
            .settings("pgjdbc.config.cleanup.thread.ttl=100")
            .options("-XX:SoftRefLRUPolicyMSPerMB=0")
            .start();
  }

  @AfterAll
  static void stop() throws Exception {
    jvm.close();
  }

  @Order(1) // So that this application's call is the one that starts the engine.
  @On(POSTGRES)
  void anUndeployedApplicationIsCollectedWhileItsCopyServesOthers(Database db) throws Exception {
    db.outside(SALES);
    URL driver = Launch.jars("/postgresql/").get(0).toUri().toURL();
    jvm.run(
        () -> {
          Connection neighbour = db.connect();
          WeakReference<?> loader = serveThrough(driver, db);
          Await.until(
              "the loader to be collected",
              Duration.ofSeconds(40),
              () -> {
                System.gc();
                return loader.refersTo(null);
              });
          Copies.assertServed(db, neighbour, TOTAL);
        });
  }

  @On(POSTGRES)
  void aCopyGivesWayToAMigration(Database db) throws Exception {
    db.outside("create unlogged table t as select generate_series(1, 3000000) id");
    assertGivesWay(db, "select 1 from t where id = ?");
  }

  @On(POSTGRES)
  void soDoesOneOfFewButWideRows(Database db) throws Exception {
    db.outside(
        "create table one as select repeat('x', 100000) x",
        "create unlogged table t as select id, x from generate_series(1, 10000) id, one");
    assertGivesWay(db, "select x from t where id = ?");
  }

  private static void assertGivesWay(Database db, String query) throws Exception {
    String waiting = "select from pg_locks where relation = 't'::regclass and not granted";
    long made = made();
    try (Relay relay = new Relay(db, "copy (select")) {
      Database relayed = relay.database();
      jvm.run(
          () -> {
            Connection connection = relayed.connect();
            Copies.until("copying", () -> ask(connection, query));
          });
      relay.awaitHeld();

      Connection migrating = db.connect();
      Future<?> migration =
          Threads.start(() -> Sql.update(migrating, "do $$ begin lock table t; end $$"));
      Await.until("the migration to wait", () -> !db.outsideRows(waiting).isEmpty());
      relay.release();
      migration.get();
    }
    jvm.run(Copies::awaitJobs);
    assertThat(made()).isEqualTo(made);
    assertThat(jvm.output()).doesNotContain("could not copy public.t");
  }

  @On(POSTGRES)
  void throughAPooler(Database db) throws Exception {
    db.outside(SALES);
    try (PgBouncer pooler = PgBouncer.start(Postgres.shared())) {
      Database pooled = pooler.inFrontOf(db).withOption("prepareThreshold=0");
      jvm.run(() -> Copies.assertServed(db, pooled.connect(), TOTAL));
    }
  }

  @On(POSTGRES)
  void aWriteThatFailsOnDiskCostsOnlySpeed(Database db) throws Exception {
    db.outside(SALES);
    db.outside(
        "create table wide as select id, md5(id::text) x from generate_series(1, 100000) id");
    String query = "select count(distinct x) from wide where id < 5 and id <> ?";
    jvm.run(() -> Copies.assertServed(db, db.connect(), TOTAL));

    run("prlimit", "--pid=" + jvm.pid(), "--fsize=1000000:");
    try {
      jvm.run(
          () -> {
            Connection connection = db.connect();
            Copies.until(
                "copy_failed", () -> assertThat(ask(connection, query)).isEqualTo(List.of("4")));
          });
    } finally {
      run("prlimit", "--pid=" + jvm.pid(), "--fsize=unlimited:");
    }
    assertThat(jvm.output()).contains("could not copy public.wide");
    jvm.run(() -> Copies.assertServed(db, db.connect(), TOTAL));
  }

  private static WeakReference<?> serveThrough(URL driverJar, Database db) throws Exception {
    Properties login = new Properties();
    login.put("user", db.user());
    login.put("password", db.password());
    try (var loader =
        new URLClassLoader(new URL[] {driverJar}, ClassLoader.getPlatformClassLoader())) {
      Class<?> type = loader.loadClass("org.postgresql.Driver");
      Driver driver = (Driver) type.getConstructor().newInstance();
      try (Connection connection = driver.connect(db.url(), login)) {
        Copies.untilServed(connection, TOTAL);
      }
      type.getMethod("deregister").invoke(null);
      return new WeakReference<>(loader);
    }
  }

  private static long made() throws Exception {
    return (long) jvm.metrics().sum(Copies.MADE, "outcome=made");
  }

  private static void run(String... command) throws Exception {
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
  }
}
