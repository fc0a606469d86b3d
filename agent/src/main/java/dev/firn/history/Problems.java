package dev.firn.history;

import dev.firn.history.report.CallSite;
import dev.firn.history.report.Finding;
import dev.firn.history.report.ServerProfile;
import dev.firn.model.Execution;
import dev.firn.model.Query;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The problems of the last hour, one for each kind and query. */
final class Problems {
  static final long HUGE_ROWS = 50_000;

  private static final int MAX = 200;
  private static final long LIFE = Duration.ofHours(1).toNanos();

  private final Map<String, Problem> byKey = new ConcurrentHashMap<>();

  /** While there is no room, the problem is one that nobody will see. */
  Problem of(Finding.Kind kind, @Nullable Query query, @Nullable Query list) {
    String key = kind.name() + (query == null ? "" : query.id()) + (list == null ? "" : list.id());
    Problem known = byKey.get(key);
    if (known != null) {
      return known;
    }
    Problem fresh = new Problem(kind, query, list);
    return byKey.size() >= 2 * MAX ? fresh : byKey.computeIfAbsent(key, unused -> fresh);
  }

  /** One that is about no query. */
  @Nullable Problem find(Finding.Kind kind) {
    return byKey.get(kind.name());
  }

  void hugeResult(Execution execution, @Nullable CallSite caller) {
    add(Finding.Kind.HUGE_RESULT, execution, execution.rowsReturned, caller);
  }

  void profiled(Execution execution, ServerProfile profile, @Nullable CallSite caller) {
    if (!profile.spills().isEmpty()) {
      Problem problem = add(Finding.Kind.SPILL, execution, 0, caller);
      problem.evidence = Diagnoses.ofSpills(profile.spills());
      problem.setting = profile.spills().get(0).setting();
    }
    if (!profile.explodingJoins().isEmpty()) {
      add(Finding.Kind.EXPLODING_JOIN, execution, 0, caller).evidence =
          Diagnoses.ofJoins(profile.explodingJoins());
    }
  }

  private Problem add(
      Finding.Kind kind, Execution execution, long size, @Nullable CallSite caller) {
    Problem problem = of(kind, execution.query, null);
    problem.happened(caller);
    problem.grew(size, execution.durationNanos, execution.startNanos + execution.durationNanos);
    return problem;
  }

  Collection<Problem> all() {
    return byKey.values();
  }

  /** Past the limit, those that cost least time go. */
  void trim(long now) {
    byKey.values().removeIf(problem -> now - problem.figures().lastSeen() > LIFE);
    if (byKey.size() > MAX) {
      byKey.entrySet().stream()
          .map(entry -> Map.entry(entry.getKey(), entry.getValue().figures().nanos()))
          .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
          .skip(MAX)
          .forEach(entry -> byKey.remove(entry.getKey()));
    }
  }
}
