package dev.firn.history;

import dev.firn.history.report.CallSite;
import dev.firn.model.Execution;
import dev.firn.model.Query;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The query shapes that are known, by their ids. */
final class Shapes {
  static final int MAX = 1_000;

  /** So many of those that took most time stay, however long ago they ran. */
  private static final int COSTLIEST = 200;

  private static final int ROOM = 100;

  private final Map<String, ShapeLog> logs = new ConcurrentHashMap<>();

  /** Null while there is no room for a new one. */
  @Nullable ShapeLog of(Execution execution) {
    ShapeLog log = logs.get(execution.query.id());
    return log != null || logs.size() >= MAX
        ? log
        : logs.computeIfAbsent(execution.query.id(), unused -> new ShapeLog(execution));
  }

  @Nullable ShapeLog find(String id) {
    return logs.get(id);
  }

  @Nullable CallSite callerOf(Query query) {
    ShapeLog log = find(query.id());
    return log == null ? null : log.caller();
  }

  Collection<ShapeLog> all() {
    return logs.values();
  }

  void trim() {
    record Standing(String id, long nanos, long lastSeen) {}
    if (logs.size() >= MAX) {
      all().stream()
          .map(log -> new Standing(log.query.id(), log.counted().nanos(), log.lastSeen()))
          .sorted(Comparator.comparingLong(Standing::nanos).reversed())
          .skip(COSTLIEST)
          .sorted(Comparator.comparingLong(Standing::lastSeen))
          .limit(ROOM)
          .forEach(standing -> logs.remove(standing.id()));
    }
  }
}
