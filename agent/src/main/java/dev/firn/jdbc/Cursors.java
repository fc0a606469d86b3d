package dev.firn.jdbc;

import com.blogspot.mydailyjava.weaklockfree.WeakConcurrentMap;
import dev.firn.history.History;
import dev.firn.model.Execution;
import dev.firn.model.Recorder;
import java.sql.Connection;
import java.sql.ResultSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Counts, for a span or a sample, the rows that the driver could not, as the application reads
 * them.
 */
final class Cursors {
  private static final int IDLE_SWEEPS = 5;
  private static final int MAX_OPEN = 10_000;

  private static final class Cursor {
    final Execution execution;
    final int connectionHash;
    long rowsAtLastSweep;
    int idleSweeps;

    /** Written by the reading thread alone; a sweep may see it a little behind. */
    long rows = Execution.UNKNOWN_ROWS;

    Cursor(Execution execution, int connectionHash) {
      this.execution = execution;
      this.connectionHash = connectionHash;
    }
  }

  /** By statement and by result set. */
  private final WeakConcurrentMap<Object, Cursor> owners = Registry.weakMap();

  private final Set<Cursor> open = ConcurrentHashMap.newKeySet();

  /** While it is zero, as it mostly is, moving through a result costs nothing more. */
  private final AtomicInteger openCount = new AtomicInteger();

  private final Recorder recorder;
  private final History history;

  Cursors(Recorder recorder, History history) {
    this.history = history;
    this.recorder = recorder;
  }

  void follow(
      Execution execution,
      @Nullable Connection connection,
      Object statement,
      @Nullable ResultSet rows) {
    if (openCount.get() >= MAX_OPEN) {
      recorder.completed(execution);
      return;
    }
    Cursor cursor = new Cursor(execution, System.identityHashCode(connection));
    openCount.incrementAndGet();
    open.add(cursor);
    owners.put(statement, cursor);
    obtained(statement, rows);
  }

  void obtained(Object statement, @Nullable Object result) {
    Cursor cursor = find(statement);
    if (cursor == null || cursor.rows != Execution.UNKNOWN_ROWS) {
      return;
    }
    if (result instanceof ResultSet) {
      cursor.rows = 0;
      owners.put(result, cursor);
    } else if (result instanceof Number count && count.longValue() >= 0) {
      cursor.execution.rowsChanged = count.longValue();
      complete(cursor);
    }
  }

  void advanced(Object resultSet, boolean onRow) {
    Cursor cursor = find(resultSet);
    if (cursor != null && onRow) {
      cursor.rows++;
    } else if (cursor != null) {
      end(resultSet);
    }
  }

  /** A result, its statement or its connection is closed, or the statement runs again. */
  void end(Object owner) {
    if (openCount.get() == 0) {
      return;
    }
    Cursor cursor = owners.remove(owner);
    if (cursor != null) {
      complete(cursor);
    } else if (owner instanceof Connection) {
      int hash = System.identityHashCode(owner);
      open.stream().filter(each -> each.connectionHash == hash).forEach(this::complete);
    }
  }

  void endIdle() {
    for (Cursor cursor : open) {
      cursor.idleSweeps = cursor.rows == cursor.rowsAtLastSweep ? cursor.idleSweeps + 1 : 0;
      cursor.rowsAtLastSweep = cursor.rows;
      if (cursor.idleSweeps >= IDLE_SWEEPS) {
        complete(cursor);
      }
    }
    owners.expungeStaleEntries();
  }

  void endAll() {
    open.forEach(this::complete);
  }

  private @Nullable Cursor find(Object owner) {
    return openCount.get() == 0 ? null : owners.getIfPresent(owner);
  }

  private void complete(Cursor cursor) {
    if (open.remove(cursor)) {
      openCount.decrementAndGet();
      cursor.execution.rowsReturned = cursor.rows;
      history.counted(cursor.execution);
      recorder.countedLate(cursor.execution);
      recorder.completed(cursor.execution);
    }
  }
}
