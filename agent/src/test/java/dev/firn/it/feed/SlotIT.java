package dev.firn.it.feed;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.cache.Read;
import dev.firn.it.harness.Await;
import dev.firn.it.harness.Command;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Postgres;
import java.io.IOException;
import java.sql.Connection;
import org.junit.jupiter.api.Test;

/** The feed harms neither the server nor the application. */
class SlotIT {
  private static Connection connection;

  @Test
  void refusesInOneLineWhatWouldHarmTheServer() throws Exception {
    try (Postgres server = Postgres.start("max_replication_slots=2", "synchronous_commit=local");
        Postgres plain = Postgres.start("wal_level=replica");
        Jvm jvm = fed().start()) {
      refuses(jvm, allowed(plain), "wal_level=logical");
      refuses(jvm, server.newDatabase(), "REPLICATION");

      Database first = allowed(server);
      jvm.run(() -> follow(first));
      refuses(jvm, allowed(server), "max_replication_slots");

      server
          .admin()
          .outside("alter system set synchronous_standby_names = '*'", "select pg_reload_conf()");
      Await.until("the slot to go", () -> Feeds.slots(first).isEmpty());
      refuses(jvm, allowed(server), "synchronous_standby_names");
      assertThat(jvm.output()).doesNotContain(first.password());
    }
  }

  @Test
  void followsARestartedServerAndDoesNotHoldUpItsShutdown() throws Exception {
    try (Postgres server = Postgres.start();
        Jvm jvm = fed().start()) {
      Database db = allowed(server);
      jvm.run(() -> follow(db));
      server.restart();
      jvm.run(() -> follow(db));
      Await.until("the old feed to end", () -> jvm.call(SlotIT::feedThreads) == 1);
    }
  }

  @On(POSTGRES)
  void logsInByItselfAfterAttachAndLeavesOnDetach(Database db) throws Exception {
    Database login = db.newUser();
    Feeds.allow(login);
    try (Jvm jvm =
        Launch.withoutAgent()
            .environment("FIRN_POSTGRES_FEED_PASSWORD", login.password())
            .start()) {
      jvm.run(() -> connection = db.connect());
      String user = "firn.postgres.feed.user=" + login.user();
      Command.run("attach", jvm.pid(), Feeds.CACHE, Feeds.ALL_QUERIES, Feeds.FEED, user).succeeds();
      jvm.run(() -> Feeds.follow(db, connection));

      Command.run("detach", jvm.pid()).succeeds();
      assertThat(jvm.call(SlotIT::feedThreads)).isZero();
      Await.until("the slot to go", () -> Feeds.slots(db).isEmpty());
    }
  }

  @On(POSTGRES)
  void needsNoMemoryForRowsAndLosesItsSlotWhenItStalls(Database db) throws Exception {
    Feeds.allow(db);
    db.outside("create table bulk (text text)");
    try (Jvm jvm = fed().options("-Xmx64m", "-XX:+ExitOnOutOfMemoryError").start()) {
      jvm.run(() -> follow(db));
      var slot = Feeds.slots(db);
      db.outside(
          """
          insert into bulk select repeat('x', 100000000)
          union all select n::text from generate_series(1, 200000) n""");
      jvm.run(() -> follow(db));
      assertThat(Feeds.slots(db)).isEqualTo(slot);

      Feeds.signal("STOP", jvm.pid());
      try {
        db.outside("insert into bulk select n::text from generate_series(1, 200000) n");
        Await.until("the slot to go", () -> Feeds.slots(db).isEmpty());
      } finally {
        Feeds.signal("CONT", jvm.pid());
      }
      jvm.run(() -> follow(db));
    }
  }

  private static Launch fed() throws IOException {
    return Launch.underFirn(Feeds.CACHE, Feeds.ALL_QUERIES, Feeds.FEED);
  }

  private static Database allowed(Postgres server) throws Exception {
    Database db = server.newDatabase();
    Feeds.allow(db);
    return db;
  }

  private static void follow(Database db) throws Exception {
    Feeds.follow(db, db.connect());
  }

  private static void refuses(Jvm jvm, Database db, String cause) throws Exception {
    jvm.run(
        () -> {
          Read big = Feeds.bigRead(db, db.connect());
          big.cached().follows(() -> db.outside("insert into big values (9999)")).cached();
        });
    jvm.awaitOutput(db.name());
    assertThat(jvm.output().lines().filter(line -> line.contains(db.name())))
        .singleElement()
        .asString()
        .contains("cannot start", cause);
    assertThat(Feeds.slots(db)).isEmpty();
  }

  private static long feedThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals("firn-feed"))
        .count();
  }
}
