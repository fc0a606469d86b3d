package dev.firn.it.compat;

import static dev.firn.it.harness.Vendor.MARIADB;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.feed.Feeds;
import dev.firn.it.harness.Await;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Machine;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** Each JDK, with the driver on the module path, and with virtual threads where it has them. */
class JdksIT {
  private static final int THREADS = 10_000;
  private static final int CONNECTIONS = 20;
  private static final String PINNED = "jdk.VirtualThreadPinned";

  @On(POSTGRES)
  void java17(Database db) throws Exception {
    check(db, 17);
  }

  @On(POSTGRES)
  void java21(Database db) throws Exception {
    check(db, 21);
  }

  @On(POSTGRES)
  void java25(Database db) throws Exception {
    check(db, 25);
  }

  /** Unlike pgjdbc, this driver declares a module, whose packages are closed. */
  @On(MARIADB)
  void aDriverThatHidesItsInsides(Database db) throws Exception {
    Counter.create(db);
    try (Jvm jvm = onModulePath("/mariadb-java-client/", "org.mariadb.jdbc").start()) {
      jvm.run(() -> checkModule(db, db.connect()));
    }
  }

  private static Launch onModulePath(String jar, String module) throws IOException {
    return Launch.underFirn(Counter.CACHE, Counter.ALL_QUERIES)
        .withoutLibrary(jar)
        .options("--module-path=" + Launch.jars(jar).get(0), "--add-modules=" + module);
  }

  private static void checkModule(Database db, Connection connection) throws Exception {
    assertThat(connection.getClass().getModule().isNamed()).isTrue();
    Counter.check(db, connection);
  }

  private static void check(Database db, int jdk) throws Exception {
    Counter.create(db);
    Feeds.allow(db);
    try (Jvm jvm =
        onModulePath("/postgresql/", "org.postgresql.jdbc")
            .jdk(jdk)
            .settings(Feeds.FEED)
            .settings("jdk.virtualThreadScheduler.parallelism=2")
            .settings("jdk.virtualThreadScheduler.maxPoolSize=2")
            .start()) {
      jvm.run(
          () -> {
            Connection connection = db.connect();
            Feeds.follow(db, connection);
            checkModule(db, connection);
          });
      if (jdk >= 21) {
        jvm.run(() -> missTogetherWithoutPinning(db));
      }
      assertThat(jvm.output()).doesNotContain("WARNING");
    }
  }

  private static void missTogetherWithoutPinning(Database db) throws Exception {
    Path events = Machine.scratchDirectory().resolve("pinning.jfr");
    try (Recording recording = new Recording()) {
      recording.enable(PINNED).withoutThreshold().withStackTrace();
      recording.start();
      Metrics crowd = Metrics.during(() -> missTogether(db));
      recording.dump(events);
      assertThat(crowd.executions()).isEqualTo(THREADS);
      // Until the feed has told of the lock's transaction, nothing can be proven.
      long proven = THREADS - crowd.executions("reason=unproven");
      assertThat(crowd.hits())
          .as("hits among %s", crowd.reasons())
          .isGreaterThanOrEqualTo(proven - THREADS / 10);
    }
    assertThat(
            RecordingFile.readAllEvents(events).stream()
                .filter(JdksIT::isFirns)
                .map(event -> reason(event) + frames(event)))
        .isEmpty();
  }

  /** A lock keeps the first query in the database until the others have come. */
  private static void missTogether(Database db) throws Exception {
    BlockingQueue<Connection> pool = new ArrayBlockingQueue<>(CONNECTIONS);
    while (pool.remainingCapacity() > 0) {
      pool.add(db.connect());
    }
    db.outside("update counter set n = 99", "begin", "lock table counter");
    var virtual =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    List<Future<Integer>> answers = new ArrayList<>();
    while (answers.size() < THREADS) {
      answers.add(virtual.submit(() -> readWith(pool)));
    }
    Await.until("every connection to be taken", pool::isEmpty);
    db.outside("commit");
    for (Future<Integer> answer : answers) {
      assertThat(answer.get()).isEqualTo(99);
    }
  }

  private static int readWith(BlockingQueue<Connection> pool) throws Exception {
    Connection connection = pool.take();
    try {
      return Counter.read(connection);
    } finally {
      pool.add(connection);
    }
  }

  /** Threads that wait for a class to be loaded or initialised are pinned by the JVM. */
  private static boolean isFirns(RecordedEvent event) {
    List<String> frames = frames(event);
    return !reason(event).contains("initialization")
        && frames.stream().anyMatch(frame -> frame.matches("dev\\.firn\\.(?!it\\.).*"))
        && frames.stream().noneMatch(frame -> frame.endsWith(".loadClass"));
  }

  private static String reason(RecordedEvent event) {
    return event.hasField("pinnedReason") ? event.getString("pinnedReason") : "";
  }

  private static List<String> frames(RecordedEvent event) {
    return event.getStackTrace().getFrames().stream()
        .map(frame -> frame.getMethod().getType().getName() + "." + frame.getMethod().getName())
        .toList();
  }
}
