package dev.firn.it.fleet;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Command;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.FakeClock;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Redis;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Task;
import dev.firn.it.harness.Vendor;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

/** Two JVMs on one Redis and one database, with no privilege. */
class SharedIT {
  /** Too large for a checksum, so that only an explanation keeps its results alive. */
  static final String[] TABLES = {
    "create table big as select generate_series(1, 2000) as n",
    "create table other as select 1 as n",
    "analyze big"
  };

  static final String SUM = "select sum(n) from big where n > ?";
  static final String OTHER_WRITE = "update other set n = n + 1";

  private static Redis redis;
  private static Member first;
  private static Member second;
  private static Database db;

  @BeforeAll
  static void start() throws Exception {
    redis = Redis.start();
    first = new Member(Member.launch(redis));
    second = new Member(Member.launch(redis).options("-Xmx96m"));
  }

  @AfterAll
  static void stop() throws Exception {
    first.close();
    second.close();
    redis.close();
  }

  @AfterEach
  void nothingFailedOrLeaked() throws Exception {
    for (Member member : List.of(first, second)) {
      assertThat(member.metrics(Metrics.FAULTS).faults()).isEmpty();
      assertThat(member.jvm().output() + member.metrics()).doesNotContain(Redis.PASSWORD, "SLF4J");
    }
  }

  /** The tests share it, since a JVM follows only so many databases. */
  private static Database db() throws Exception {
    if (db == null) {
      db = POSTGRES.newDatabase();
      db.outside(TABLES);
    }
    return db;
  }

  @On(POSTGRES)
  void aResultOfOneJvmServesTheOtherAndThenMovesIntoItsMemory() throws Exception {
    String sql =
        """
        select n, null::text, '', 'é😀' as "a label", 1.50::numeric(5, 2), '\\x00ff'::bytea,
          timestamptz '2024-01-02 03:04:05+06', array[n, null] from big where n > ? and n < 4""";
    int key = first.serves(second, db(), sql);
    assertThat(second.read(db(), sql, key)).hasSize(3).isEqualTo(db().outsideRows(sql, key));
    Await.until("a hit in memory", () -> second.tierOf(db(), sql, key).equals("result"));
  }

  @On(POSTGRES)
  void aWriteEndsTheEntryWhoeverMakesIt() throws Exception {
    String write = "update big set n = n + 1 where n > 1999";
    Database otherUrl = db().at(db().url().replace("127.0.0.1", "localhost"));
    for (Task writer :
        List.<Task>of(
            () -> first.run(db(), write),
            () -> second.run(db(), write),
            () -> first.run(otherUrl, "begin", OTHER_WRITE, write, "commit"),
            () -> first.run(db(), "begin", "savepoint s", write, "release s", "commit"),
            () -> db().outside(write))) {
      isNeverStaleAfter(writer);
    }
  }

  @On(POSTGRES)
  void aWriterThatHasNotHeardOfATriggerIsNotBelieved() throws Exception {
    first.run(db(), "create table source (n int)", "insert into source values (1)");
    first.run(db(), "insert into source values (2)");
    db().outside(
            "create function spill() returns trigger language plpgsql"
                + " as 'begin insert into big values (1); return null; end'",
            "create trigger spill after insert on source execute function spill()");
    int key = Member.newKey();
    Await.until("a hit", () -> second.tierOf(db(), SUM, key).equals("result"));
    first.run(db(), "insert into source values (3)");
    assertThat(second.read(db(), SUM, key)).isEqualTo(db().outsideRows(SUM, key));
  }

  @On(POSTGRES)
  void aCommitThatTheDriverRefusedDoesNotEndTheListOfTables() throws Exception {
    Database database = db();
    isNeverStaleAfter(
        () ->
            first
                .jvm()
                .run(
                    () -> {
                      Connection connection = Member.connection(database);
                      Sql.run(connection, "begin", OTHER_WRITE);
                      try {
                        connection.commit();
                      } catch (SQLException inAutocommit) {
                        Sql.run(connection, "insert into big values (1); select 1", "commit");
                      }
                    }));
  }

  @On(POSTGRES)
  void writesToOtherTablesSpareEntriesAndResults() throws Exception {
    first.servesDespite(second, db(), SUM, () -> first.run(db(), OTHER_WRITE));
    first.servesDespite(second, db(), SUM, () -> first.run(db(), "begin", OTHER_WRITE, "rollback"));
    second.keepsDespite(db(), SUM, () -> first.run(db(), "begin", OTHER_WRITE, "commit"));
  }

  @On(POSTGRES)
  void grantsHold() throws Exception {
    Database reader = db().newUser();
    first.serves(second, db(), SUM);
    assertThat(second.read(reader, SUM, first.store(db(), SUM))).containsExactly("error 42501");

    db().outside("grant select on big to " + reader.user());
    first.serves(second, reader, SUM);
    int key = first.store(reader, SUM);
    db().outside("revoke select on big from " + reader.user());
    assertThat(second.read(reader, SUM, key)).containsExactly("error 42501");
  }

  @On(POSTGRES)
  void theRoleTheSearchPathAndTheTimeZoneKeepEntriesApart() throws Exception {
    Database role = db().newUser();
    db().asAdmin().outside("grant " + role.user() + " to " + db().user());
    db().outside("create schema elsewhere", "create table elsewhere.big as select 7 as n");
    String sql = "select sum(n), timestamptz '2024-01-01 00:00+00'::text from big where n > ?";
    for (String setting :
        List.of("role " + role.user(), "search_path = elsewhere", "timezone = 'Asia/Tokyo'")) {
      first.serves(second, db(), sql);
      int key = first.store(db(), sql);
      second.run(db(), "set " + setting);
      assertThat(second.read(db(), sql, key))
          .as(setting)
          .isEqualTo(second.read(db(), "/* firn:no-cache */ " + sql, key))
          .isNotEqualTo(first.read(db(), sql, key));
      second.run(db(), "reset " + setting.split(" ", 2)[0]);
    }
  }

  @On(POSTGRES)
  void redisSeesNeitherQueriesNorValuesNorTables() throws Exception {
    first.serves(second, db(), "select 'marker' from big where n > ? limit 1");
    first.run(db(), OTHER_WRITE);
    StringBuilder all = new StringBuilder();
    for (String key : keys("*")) {
      all.append(key.substring(key.lastIndexOf(':')));
      all.append(key.contains(":stream:") ? redis.ask("xrange", key, "-", "+") : "");
      all.append(key.contains(":entry:") ? redis.ask("get", key) : "");
    }
    assertThat(all).doesNotContain("marker", "select", "public.other");
  }

  @On(POSTGRES)
  void aDamagedForgedSwappedOrUnknownEntryIsAMiss() throws Exception {
    interface Damage {
      void apply(String entry) throws Exception;
    }
    for (Damage damage :
        List.<Damage>of(
            entry -> redis.ask("setrange", entry, 40, "damaged"),
            entry -> redis.ask("append", entry, "!"),
            entry -> redis.ask("setrange", entry, 0, "9"),
            entry -> redis.ask("set", entry, "x"),
            entry -> redis.ask("setrange", entry, 20_000_000, "x"),
            entry -> redis.ask("copy", "swapped", entry, "replace"))) {
      long before = second.count("invalid");
      Await.until(
          "an invalid entry",
          () -> {
            redis.ask(
                "rename",
                onlyEntry(() -> first.store(db(), "select 0 from big where n > ?")),
                "swapped");
            int[] key = new int[1];
            damage.apply(onlyEntry(() -> key[0] = first.store(db(), SUM)));
            assertThat(second.read(db(), SUM, key[0])).isEqualTo(db().outsideRows(SUM, key[0]));
            return second.count("invalid") > before;
          });
      redis.ask("flushall");
    }
  }

  @On(POSTGRES)
  void aForgedMessageIsIgnored() throws Exception {
    second.keepsDespite(db(), SUM, () -> first.run(db(), OTHER_WRITE));
    Await.until(
        "an invalid message",
        () -> {
          for (String stream : keys("*:stream:*")) {
            redis.ask("xadd", stream, "*", "m", "\1" + "x".repeat(60));
          }
          return second.count("message_invalid") > 0;
        });
    second.keepsDespite(db(), SUM, () -> first.run(db(), OTHER_WRITE));
  }

  @On(POSTGRES)
  void aMessageLargerThanTheHeapIsPassedOver() throws Exception {
    second.keepsDespite(db(), SUM, () -> first.run(db(), OTHER_WRITE));
    long before = second.count("message_invalid");
    String forge = "redis.call('xadd', KEYS[1], '*', 'm', string.rep(string.rep('x', 1e4), 1e4))";
    for (String stream : keys("*:stream:*")) {
      redis.ask("eval", forge, 1, stream);
    }
    Await.until("the message", () -> second.count("message_invalid") > before);
    second.keepsDespite(db(), SUM, () -> first.run(db(), OTHER_WRITE));
    redis.ask("flushall");
  }

  @On(POSTGRES)
  void aResultOverAMegabyteStaysInItsJvm() throws Exception {
    String sql = "select md5(n::text) || '%s' from big where n > ?".formatted("x".repeat(600));
    first.serves(second, db(), SUM);
    long before = first.count("not_stored");
    Await.until(
        "a refusal",
        () -> {
          assertThat(first.read(db(), sql, Member.newKey())).hasSizeGreaterThan(1999);
          return first.count("not_stored") > before;
        });
    for (String key : keys("*:entry:*")) {
      assertThat(Long.parseLong(redis.ask("strlen", key))).isLessThan(1L << 20);
    }
  }

  @On(POSTGRES)
  void aJvmThatStartsLaterAndWithAWrongClockIsWarmAndNeverStale() throws Exception {
    FakeClock clock = new FakeClock();
    clock.set(Duration.ofDays(-2));
    Await.until(
        "a warm start",
        () -> {
          String outdated = "select sum(n) from other where n > ?";
          int outdatedKey = first.store(db(), outdated);
          int[] keys = new int[20];
          for (int i = 0; i < keys.length; i++) {
            keys[i] = first.store(db(), SUM);
          }
          first.run(db(), OTHER_WRITE, "begin", OTHER_WRITE, "rollback", OTHER_WRITE);
          try (Member late = new Member(clock.in(Member.launch(redis)))) {
            for (int i = 0; i < keys.length && late.count("hit") == 0; i++) {
              late.awaitRedis(true);
              late.read(db(), SUM, keys[i]);
              Await.until("the backlog", () -> late.count("message_received") > 0);
            }
            assertThat(late.read(db(), outdated, outdatedKey))
                .isEqualTo(db().outsideRows(outdated, outdatedKey));
            return late.count("hit") > 0;
          }
        });
  }

  @On(POSTGRES)
  void flushReachesRedisAndOnRequestTheFleet() throws Exception {
    int key = first.serves(second, db(), SUM);
    int unread = first.store(db(), SUM);
    Command.run("flush", first.jvm().pid()).succeeds();
    assertThat(first.tierOf(db(), SUM, unread)).isEqualTo("database");
    first.serves(second, db(), SUM);
    assertThat(second.metrics().invalidations()).doesNotContainKey("flush");

    Command.run("flush", "--fleet", first.jvm().pid()).exits(0, "told the fleet");
    Await.until("the flush", () -> second.metrics().invalidations().containsKey("flush"));
    assertThat(second.tierOf(db(), SUM, key)).isEqualTo("database");
  }

  @On(POSTGRES)
  void whileRedisIsPausedQueriesStopWaitingForIt() throws Exception {
    first.serves(second, db(), SUM);
    redis.pause();
    try {
      second.awaitRedis(false);
      isNeverStaleIn(second, () -> first.run(db(), "insert into big values (1)"));
      assertThat(second.count("unavailable")).isPositive();
    } finally {
      redis.resume();
    }
    first.servesDespite(second, db(), SUM, () -> first.run(db(), OTHER_WRITE));
  }

  @On(Vendor.SQLITE)
  void anotherKindOfDatabaseIsCachedInMemoryAlone(Database sqlite) throws Exception {
    sqlite.outside("create table big (n int)", "insert into big values (1)");
    long before = first.count("stored") + first.count("absent");
    first.keepsDespite(sqlite, SUM, () -> {});
    assertThat(first.count("stored") + first.count("absent")).isEqualTo(before);
  }

  private static void isNeverStaleAfter(Task write) throws Exception {
    first.serves(second, db(), SUM);
    int key = first.store(db(), SUM);
    isNeverStaleIn(second, write);
    assertThat(second.read(db(), SUM, key)).isEqualTo(db().outsideRows(SUM, key));
  }

  private static void isNeverStaleIn(Member reader, Task write) throws Exception {
    int key = Member.newKey();
    Await.until("a hit", () -> reader.tierOf(db(), SUM, key).equals("result"));
    List<String> before = reader.read(db(), SUM, key);
    write.run();
    assertThat(reader.read(db(), SUM, key))
        .isEqualTo(db().outsideRows(SUM, key))
        .isNotEqualTo(before);
  }

  /** The name of the entry that the task stores last. */
  private static String onlyEntry(Task storing) throws Exception {
    List<String> found;
    do {
      List<String> before = keys("*:entry:*");
      storing.run();
      found = keys("*:entry:*").stream().filter(key -> !before.contains(key)).toList();
    } while (found.size() != 1);
    return found.get(0);
  }

  private static List<String> keys(String pattern) throws Exception {
    return redis.ask("keys", "firn" + pattern).lines().toList();
  }
}
