package dev.firn.queue;

import dev.firn.sql.Kind;
import dev.firn.sql.Sql;
import dev.firn.vendor.CachingDriver;
import dev.firn.vendor.Driver;
import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows whether one connection may hold a lock: in a transaction, a session or a cursor. */
public final class Client {
  /** An attempt to lock may have failed, and must not exempt a pooled connection for good. */
  private static final long LOCK_EXEMPTS_FOR = Duration.ofMinutes(1).toNanos();

  final Queue queue;
  final Line line;

  private final WeakReference<Connection> connection;
  private volatile boolean inTransaction;
  private volatile int sessionLocks;
  private volatile long lockedAt;
  private volatile @Nullable WeakReference<ResultSet> cursor;
  private volatile long holdingSince;
  private volatile long threadId;
  private volatile boolean running;
  private boolean begunInSql;

  Client(Queue queue, Line line, Driver driver, Connection open) {
    this.queue = queue;
    this.line = line;
    this.connection = new WeakReference<>(open);
    inTransaction = reports(driver) ? isReported(driver, open) : isManual(open);
    register();
  }

  public boolean belongsTo(Queue other) {
    return queue == other;
  }

  /** The application commits or rolls back. */
  public void transactionEnds() {
    inTransaction = false;
    begunInSql = false;
    register();
  }

  void starting() {
    threadId = Thread.currentThread().getId();
    running = true;
  }

  /** A holder that is queued sits on its locks, like one between statements. */
  void setRunning(boolean now) {
    running = now;
  }

  void ran(Driver driver, Connection open, Sql sql, boolean failed, @Nullable ResultSet rows) {
    Kind kind = sql.kind();
    boolean ends = kind == Kind.COMMIT || kind == Kind.ROLLBACK;
    if (reports(driver)) {
      // An error tells a driver nothing, and a streamed result tells it last.
      inTransaction =
          (failed || rows != null) ? (inTransaction || isManual(open)) : isReported(driver, open);
    } else if (kind != Kind.HARMLESS) {
      begunInSql = !ends && (begunInSql || begins(sql));
      inTransaction = !ends && (begunInSql || isManual(open));
    }
    if (rows != null && !hasCursor()) {
      cursor = new WeakReference<>(rows);
    }
    if (!failed) {
      count(Effect.of(sql));
    }
    register();
  }

  /** A side door such as {@code COPY} begins a transaction with no statement. */
  boolean holds(Driver driver, Connection open) {
    return holdsNow() || (isManual(open) && isReported(driver, open));
  }

  boolean holdsFor(long thread) {
    return threadId == thread && !isGone() && holdsNow();
  }

  boolean sitsOnLocksSince(long moment) {
    return !running && holdingSince - moment < 0 && mayHold();
  }

  boolean isGone() {
    Connection open = connection.get();
    try {
      return open == null || open.isClosed();
    } catch (SQLException e) {
      return true;
    }
  }

  private void count(Effect effect) {
    int locks = sessionLocks;
    switch (effect) {
      case LOCKS -> {
        lockedAt = System.nanoTime();
        sessionLocks = locks + 1;
      }
      case UNLOCKS -> sessionLocks = Math.max(locks - 1, 0);
      case UNLOCKS_ALL -> sessionLocks = 0;
      case NONE -> {}
    }
  }

  private void register() {
    if (!mayHold()) {
      queue.holders.remove(this);
    } else if (!queue.holders.contains(this)) {
      holdingSince = System.nanoTime();
      queue.holders.add(this);
    }
  }

  private boolean holdsNow() {
    boolean lockedLately = sessionLocks > 0 && System.nanoTime() - lockedAt < LOCK_EXEMPTS_FOR;
    return inTransaction || lockedLately || hasCursor();
  }

  private boolean mayHold() {
    return inTransaction || sessionLocks > 0 || hasCursor();
  }

  private boolean hasCursor() {
    WeakReference<ResultSet> last = cursor;
    ResultSet rows = last == null ? null : last.get();
    try {
      return rows != null && !rows.isClosed();
    } catch (SQLException | AbstractMethodError e) {
      return false;
    }
  }

  private static boolean begins(Sql sql) {
    Set<String> names = sql.shape().mentions().names();
    return sql.kind() == Kind.BEGIN
        || (sql.kind() == Kind.SESSION && (names.contains("begin") || names.contains("start")));
  }

  private static boolean isManual(Connection open) {
    try {
      return !open.getAutoCommit();
    } catch (SQLException closed) {
      return false;
    }
  }

  private static boolean reports(Driver driver) {
    return driver instanceof CachingDriver known && known.tracksTransaction();
  }

  private static boolean isReported(Driver driver, Connection open) {
    try {
      return reports(driver) && ((CachingDriver) driver).transaction(open).isUnderWay();
    } catch (SQLException closed) {
      return false;
    }
  }
}
