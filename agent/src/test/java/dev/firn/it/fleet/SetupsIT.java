package dev.firn.it.fleet;

import static dev.firn.it.fleet.SharedIT.OTHER_WRITE;
import static dev.firn.it.fleet.SharedIT.SUM;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.attach.Traces;
import dev.firn.it.harness.Await;
import dev.firn.it.harness.Command;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.FakeClock;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Machine;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Redis;
import dev.firn.it.harness.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The ways to reach Redis, each set while the JVMs run. A cluster has its own history. */
class SetupsIT {
  private static final String SECRET = "secret-" + Redis.PASSWORD;

  private static Member first;
  private static Member second;

  @BeforeAll
  static void start() throws Exception {
    Path files = Machine.scratchDirectory();
    first = member(Files.writeString(files.resolve("unix"), SECRET + "\n"));
    second = member(Files.writeString(files.resolve("windows"), SECRET + " \r\n", UTF_16));
  }

  private static Member member(Path secret) throws Exception {
    return new Member(
        Launch.underFirn("firn.mode=cache", "firn.cache.min-cost=0")
            .environment("FIRN_SHARED_SECRET", "file:" + secret));
  }

  @AfterAll
  static void stop() throws Exception {
    first.close();
    second.close();
  }

  @AfterEach
  void nothingFailedOrLeaked() throws Exception {
    for (Member member : List.of(first, second)) {
      assertThat(member.metrics(Metrics.FAULTS).faults()).isEmpty();
      assertThat(member.jvm().output()).doesNotContain(Redis.PASSWORD);
    }
  }

  @On(POSTGRES)
  void followsSentinelToANewMaster(Database db) throws Exception {
    try (Redis master = Redis.start("repl-diskless-sync-delay 0");
        Redis replica = Redis.start("replicaof 127.0.0.1 " + master.port())) {
      Await.until("the replica", () -> replica.ask("info").contains("master_link_status:up"));
      try (Redis sentinel = master.startSentinel("main")) {
        db.outside(SharedIT.TABLES);
        share(db, sentinel.url() + "?sentinel=main&sentinel-password=" + Redis.PASSWORD);
        Await.until("a failover", () -> sentinel.ask("sentinel", "failover", "main").equals("OK"));
        Await.until(
            "the new master",
            () ->
                sentinel
                    .ask("sentinel", "get-master-addr-by-name", "main")
                    .contains(Integer.toString(replica.port())));
        master.close();
        first.servesDespite(second, db, SUM, () -> first.run(db, OTHER_WRITE));
      }
    }
  }

  @On(POSTGRES)
  void speaksTlsToAServerThatItCanVerifyAndToNoOther(Database db) throws Exception {
    Path files = Machine.scratchDirectory();
    Path certificate = certificate(files, "server");
    int port = Machine.freePort();
    try (Redis redis =
        Redis.start(
            "tls-port " + port,
            "tls-auth-clients no",
            "tls-cert-file " + certificate,
            "tls-key-file " + files.resolve("server.key"))) {
      redis.ask("acl", "setuser", "firn", "on", ">p@ss/" + Redis.PASSWORD, "~firn:*");
      redis.ask(
          "acl", "setuser", "firn", "+get", "+getrange", "+set", "+pexpire", "+xadd", "+xread");
      db.outside(SharedIT.TABLES);
      String url = "rediss://firn:p%40ss/" + Redis.PASSWORD + "@127.0.0.1:" + port;
      share(db, url + "?ca=" + certificate);

      first.set("shared.url=" + url + "?ca=" + certificate(files, "stranger"));
      first.read(db, SUM, Member.newKey());
      first.jvm().awaitOutput("Redis at 127.0.0.1:" + port + " failed");
      second.set("shared.url=" + url.replace("127.0.0.1", "localhost") + "?ca=" + certificate);
      second.read(db, SUM, Member.newKey());
      second.jvm().awaitOutput("localhost found");
    }
  }

  @On(POSTGRES)
  void namesAWrongPasswordAndTakesTheRightOneFromAFile(Database db) throws Exception {
    try (Redis redis = Redis.start()) {
      db.outside(SharedIT.TABLES);
      point(List.of(first), "redis://:wrong-" + Redis.PASSWORD + "@" + redis.address());
      first.jvm().awaitOutput("it refuses the user or the password");
      first.keepsDespite(db, SUM, () -> {});

      Path password = Machine.scratchDirectory().resolve("password");
      Files.writeString(password, "\ufeff" + Redis.PASSWORD + "\r\n");
      first.set("shared.password=file:" + password);
      first.store(db, SUM);
      first.set("shared.password=", "shared.url=");
      Await.until("its connections to end", () -> redis.ask("client", "list").lines().count() == 1);
      first.jvm().run(() -> Await.until("its threads to end", () -> !hasSharedThreads()));
    }
  }

  @On(POSTGRES)
  void byDefaultAJvmThatOnlyWritesTellsAndACostlyQueryIsSharedAtOnce(Database db) throws Exception {
    try (Redis redis = Redis.start()) {
      db.outside(SharedIT.TABLES);
      point(List.of(first, second), redis.url(), "cache.min-cost=auto");
      long hitsBefore = first.metrics().hits();
      String costly = "select sum(a.n % b.n) from big a, big b where a.n > ? and b.n < 200";
      second.keepsDespite(db, costly, () -> first.run(db, OTHER_WRITE));
      db.outside("create table migrated (n int)");
      second.keepsDespite(db, costly, () -> first.run(db, OTHER_WRITE));
      assertThat(first.metrics().hits()).isEqualTo(hitsBefore);
      second.serves(first, db, costly);
    }
  }

  @On(POSTGRES)
  void underAStalenessBoundNoEntryHidesAJvmsOwnCommit(Database db) throws Exception {
    try (Redis redis = Redis.start()) {
      db.outside(SharedIT.TABLES);
      share(db, redis.url(), "cache.staleness=1h");
      for (String write : List.of("insert into big values (1)", "truncate big")) {
        first.serves(second, db, SUM);
        int key = first.store(db, SUM);
        second.run(db, write);
        assertThat(second.read(db, SUM, key)).isEqualTo(db.outsideRows(SUM, key));
      }
    }
  }

  @On(POSTGRES)
  void aResultsAgeCountsFromItsQueryInRedisAndInMemory(Database db) throws Exception {
    FakeClock clock = new FakeClock();
    String[] settings = {"firn.cache.max-age=1h", "firn.shared.secret=" + SECRET};
    try (Redis redis = Redis.start();
        Member reader = new Member(clock.in(Member.launch(redis, settings)))) {
      db.outside(SharedIT.TABLES);
      point(List.of(first), redis.url());
      first.serves(reader, db, SUM);
      // To the reader, each entry is now a second or less from its end.
      clock.set(Duration.ofHours(1).minusSeconds(1));
      int key = first.serves(reader, db, SUM);
      Thread.sleep(1_000);
      assertThat(reader.tierOf(db, SUM, key)).isEqualTo("database");
    }
  }

  @EnabledOnOs(OS.LINUX)
  @On(POSTGRES)
  void detachLeavesNothingOfIt(Database db) throws Exception {
    try (Redis redis = Redis.start();
        Member member = new Member(Launch.withoutAgent())) {
      db.outside(SharedIT.TABLES);
      String settings = String.join(",", redis.fleetSettings()) + ",cache.min-cost=0";
      Command.run("attach", member.jvm().pid(), settings).succeeds();
      Traces.noteLoader(member.jvm());
      member.store(db, SUM);
      member.run(db, OTHER_WRITE);
      Command.run("detach", member.jvm().pid()).succeeds();
      Traces.assertNone(member.jvm());
    }
  }

  @On(POSTGRES)
  void nothingOfItLoadsWithoutAUrl(Database db) throws Exception {
    Launch launch = Launch.underFirn("firn.mode=cache", "firn.cache.min-cost=0");
    try (Jvm jvm = launch.options("-verbose:class").start()) {
      db.outside(SharedIT.TABLES);
      jvm.run(() -> Metrics.untilHit(() -> Sql.rows(Member.connection(db), SUM, 0)));
      Command.run("flush", "--fleet", jvm.pid()).exits(1, "flushed this JVM alone");
      assertThat(jvm.output().lines())
          .anyMatch(line -> line.contains("dev.firn.cache.Lookup"))
          .noneMatch(line -> line.matches(".*(jedis|tier\\.shared|postgres\\.Journal).*"));
    }
  }

  private static boolean hasSharedThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().matches("firn-shared.*|.*SentinelListener.*"));
  }

  private static void share(Database db, String url, String... more) throws Exception {
    point(List.of(first, second), url, more);
    second.read(db, SUM, Member.newKey());
    first.servesDespite(second, db, SUM, () -> first.run(db, OTHER_WRITE));
  }

  /** Also undoes what an earlier test has set. */
  private static void point(List<Member> members, String url, String... more) throws Exception {
    String usual = "cache.min-cost=0,cache.staleness=0,cache.max-age=31d";
    Member.setAll(members, "shared.url=" + url, usual, String.join(",", more));
  }

  private static Path certificate(Path directory, String name) throws Exception {
    String command =
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=%1$s"
            + " -addext subjectAltName=IP:127.0.0.1 -keyout %1$s.key -out %1$s.pem";
    ProcessBuilder openssl = new ProcessBuilder(command.formatted(name).split(" "));
    assertThat(openssl.directory(directory.toFile()).start().waitFor()).isZero();
    return directory.resolve(name + ".pem");
  }
}
