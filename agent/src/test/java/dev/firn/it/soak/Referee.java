package dev.firn.it.soak;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Task;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiPredicate;

/**
 * Judges each call from outside the agent, by asking the database just before and just after it.
 * The workload only ever moves a value one way, so two equal answers leave no room for a third.
 */
final class Referee {
  /** A connection that the restart broke fails once, when it is next used. */
  private static final long AFTERMATH = Duration.ofSeconds(5).toNanos();

  private static final int MAX_COMPLAINTS = 20;
  private static final ThreadLocal<Connection> CONNECTIONS = new ThreadLocal<>();

  final LongAdder compared = new LongAdder();
  final LongAdder overlapped = new LongAdder();
  final LongAdder excused = new LongAdder();
  final Queue<String> complaints = new ConcurrentLinkedQueue<>();

  private final Database db;
  private volatile boolean databaseIsDown;
  private volatile long databaseCameBack = System.nanoTime() - AFTERMATH;

  Referee(Database db) {
    this.db = db;
  }

  /** The only time at which the application may fail. */
  void excuseErrorsDuring(Task restart) throws Exception {
    databaseIsDown = true;
    restart.run();
    databaseCameBack = System.nanoTime();
    databaseIsDown = false;
  }

  <T> void compare(Question question, Callable<T> call, BiPredicate<T, List<String>> agrees)
      throws Exception {
    List<String> before = truthOf(question);
    T answer = call.call();
    if (!before.equals(truthOf(question))) {
      overlapped.increment();
    } else if (agrees.test(answer, before)) {
      compared.increment();
    } else {
      complain("Wrong answer to " + question + ": " + answer + ", and not " + before);
    }
  }

  void watch(Task step) {
    long start = System.nanoTime();
    try {
      step.run();
    } catch (Exception | AssertionError e) {
      if (databaseIsDown || (start - databaseCameBack < AFTERMATH)) {
        excused.increment();
      } else {
        complain("Error while the database was up: " + e);
      }
    }
  }

  /** This thread's own connection, on which the agent sees nothing. */
  Connection connection() throws SQLException {
    if (CONNECTIONS.get() == null || CONNECTIONS.get().isClosed()) {
      CONNECTIONS.set(db.connect());
    }
    return CONNECTIONS.get();
  }

  private List<String> truthOf(Question question) throws SQLException {
    return Sql.rows(connection(), question.sql(), question.parameters().toArray());
  }

  private void complain(String complaint) {
    if (complaints.size() < MAX_COMPLAINTS) {
      complaints.add(complaint);
    }
  }
}
