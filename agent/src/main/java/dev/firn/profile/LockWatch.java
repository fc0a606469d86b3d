package dev.firn.profile;

import dev.firn.history.History;
import dev.firn.history.report.RunningStatement.Blocked;
import dev.firn.model.Execution;
import dev.firn.model.Source;
import dev.firn.vendor.Profiler;
import dev.firn.vendor.Profiler.LockWait;
import dev.firn.vendor.Profiler.Subject;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds out whether a lock holds up a running statement. Its own connection is busy, so the
 * question waits for another connection to the same database to pass by.
 */
final class LockWatch {
  private static final long SUSPECT_AFTER = Duration.ofMillis(500).toNanos();

  private final History history;
  private final Map<Execution, Long> sessionsOfRunning = new ConcurrentHashMap<>();
  private final Set<Source> withSuspects = ConcurrentHashMap.newKeySet();

  LockWatch(History history) {
    this.history = history;
  }

  void sent(Execution execution, long session) {
    sessionsOfRunning.put(execution, session);
  }

  void returned(Execution execution) {
    sessionsOfRunning.remove(execution);
  }

  void findSuspects() {
    withSuspects.clear();
    suspects().keySet().forEach(execution -> withSuspects.add(execution.source));
  }

  boolean hasSuspects(Execution passer) {
    return withSuspects.contains(passer.source);
  }

  void askVia(Profiler profiler, Subject passer, Source source) throws SQLException {
    Map<Execution, Long> suspects = suspects();
    suspects.keySet().removeIf(execution -> !execution.source.equals(source));
    if (!withSuspects.remove(source) || suspects.isEmpty()) {
      return;
    }
    List<LockWait> waits = profiler.lockWaits(passer, Set.copyOf(suspects.values()));
    if (waits == null) {
      withSuspects.add(source);
      return;
    }
    Map<Long, Blocked> bySession = new HashMap<>();
    waits.forEach(wait -> bySession.put(wait.session(), new Blocked(wait.lock(), wait.holders())));
    suspects.forEach((execution, session) -> history.blocked(execution, bySession.get(session)));
  }

  private Map<Execution, Long> suspects() {
    long now = System.nanoTime();
    Map<Execution, Long> suspects = new HashMap<>(sessionsOfRunning);
    suspects.keySet().removeIf(execution -> now - execution.startNanos < SUSPECT_AFTER);
    return suspects;
  }
}
