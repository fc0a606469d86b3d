package dev.firn.it.history;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.feed.Feeds;
import dev.firn.it.fleet.Member;
import dev.firn.it.harness.Await;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Machine;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Redis;
import dev.firn.it.harness.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;

/**
 * Plays a {@link History} whose sessions are spread over three JVMs. They may all read the feed,
 * and can only where a test allows it. {@code -Dfleet.reads=N} sets the length of each stretch.
 */
@Timeout(value = 1, unit = HOURS)
class FleetHistoryIT {
  private static final int READS = Integer.getInteger("fleet.reads", 300);
  private static final long SEED = Long.getLong("history.seed", 1);
  private static final List<Member> MEMBERS = new ArrayList<>();

  private static Redis redis;

  @BeforeAll
  static void start() throws Exception {
    redis = Redis.start();
    for (int i = 0; i < 3; i++) {
      MEMBERS.add(new Member(Member.launch(redis, Feeds.FEED)));
    }
  }

  @AfterAll
  static void stop() throws Exception {
    for (Member member : MEMBERS) {
      member.close();
    }
    redis.close();
  }

  @AfterEach
  void nothingFailed() throws Exception {
    for (Member member : MEMBERS) {
      assertThat(member.metrics(Metrics.FAULTS).faults()).isEmpty();
    }
  }

  @On(POSTGRES)
  void noReadIsStaleWhateverHappensToRedisOrToAJvm(Database db) throws Exception {
    History history = historyOn(db);
    playUntilShared(history);
    playThroughMishaps(history);
    killMidCommit(MEMBERS.get(0), history, db);
    history.play(READS);
    playUntilShared(history);
  }

  @On(POSTGRES)
  void norWithTheFeed(Database db) throws Exception {
    Feeds.allow(db);
    History history = historyOn(db);
    Await.until(
        "the feed",
        () -> {
          history.play(20);
          return !Feeds.slots(db).isEmpty();
        });
    playUntilShared(history);
    playThroughMishaps(history);
  }

  @On(POSTGRES)
  void norOnACluster(Database db) throws Exception {
    try (Redis one = clusterNode();
        Redis two = clusterNode();
        Redis three = clusterNode()) {
      one.ask(
          "--cluster", "create", one.address(), two.address(), three.address(), "--cluster-yes");
      moveTo(one.url() + "," + two.address() + "?cluster");
      History history = historyOn(db);
      playUntilShared(history);
      for (Redis node : List.of(one, two, three)) {
        Await.until(
            "an entry on each node",
            () -> {
              history.play(20);
              return !node.ask("keys", "firn:*:entry:*").isEmpty();
            });
      }
    } finally {
      moveTo(redis.url());
    }
  }

  @On(POSTGRES)
  void readersSeeEachCommitThatAnotherJvmHasAcknowledged(Database db) throws Exception {
    Race.on(db).across(MEMBERS.stream().map(Member::jvm).toList());
  }

  private static History historyOn(Database db) throws Exception {
    List<Reader> sessions = new ArrayList<>();
    for (int i = 0; i < 2 * MEMBERS.size(); i++) {
      sessions.add(new RemoteSession("session " + i, MEMBERS.get(i % MEMBERS.size()), db));
    }
    return new History(db, SEED, Duration.ZERO, sessions);
  }

  private static void playThroughMishaps(History history) throws Exception {
    redis.pause();
    try {
      history.play(READS);
    } finally {
      redis.resume();
    }
    playUntilShared(history);
    redis.ask("flushall");
    playUntilShared(history);
    redis.close();
    try {
      history.play(READS);
    } finally {
      redis.boot();
    }
    playUntilShared(history);
  }

  /** Goes on until each JVM has had results and messages from the others. */
  private static void playUntilShared(History history) throws Exception {
    List<Long> before = progress();
    history.play(READS);
    Await.until(
        "shared hits and messages in every JVM",
        () -> {
          List<Long> now = progress();
          for (int i = 0; i < now.size(); i++) {
            if (now.get(i).equals(before.get(i))) {
              history.play(100);
              return false;
            }
          }
          return true;
        });
  }

  private static List<Long> progress() throws Exception {
    List<Long> counts = new ArrayList<>();
    for (Member member : MEMBERS) {
      counts.addAll(List.of(member.count("hit"), member.count("message_received")));
    }
    return counts;
  }

  /** A deferred constraint holds the commit in the server, which completes it after the kill. */
  private static void killMidCommit(Member victim, History history, Database db) throws Exception {
    history.commitAll();
    db.outside("create table gate (n int unique deferrable initially deferred)");
    db.outside("begin", "insert into gate values (1)");
    victim.run(db, "begin", "insert into a_note values (1000)", "insert into gate values (1)");
    Future<?> commit =
        Threads.start(
            () -> {
              victim.run(db, "commit");
              return null;
            });
    Database admin = db.asAdmin();
    String waiting =
        "select 1 from pg_stat_activity where datname = ? and wait_event_type = 'Lock'";
    Await.until("the commit to wait", () -> !admin.outsideRows(waiting, db.name()).isEmpty());
    assertThat(commit).isNotDone();
    victim.kill();
    victim.boot();
    history.checkAll();
    db.outside("rollback");
    Await.until("the commit", () -> !db.outsideRows("select n from gate").isEmpty());
    history.checkAll();
  }

  private static Redis clusterNode() throws Exception {
    return Redis.start("cluster-enabled yes", "cluster-port " + Machine.freePort());
  }

  private static void moveTo(String url) throws Exception {
    Member.setAll(MEMBERS, "shared.url=" + url);
  }
}
