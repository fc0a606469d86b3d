package dev.firn.it.history;

import dev.firn.it.harness.Task;
import dev.firn.it.history.Family.Query;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The outdated answers that a staleness bound still excuses: those that an outside writer ended
 * less than the bound ago. Once a commit from this JVM changes a query's answer, none is excused.
 */
final class Grace {
  private final Duration bound;
  private final Session observer;

  /** When each former answer of a query was ended, by {@link System#nanoTime}. */
  private final Map<Query, Map<List<String>, Long>> ended = new HashMap<>();

  Grace(Duration bound, Session observer) {
    this.bound = bound;
    this.observer = observer;
  }

  boolean excuses(Query query, List<String> answer, long readBegan) {
    Long end = ended.getOrDefault(query, Map.of()).get(answer);
    return end != null && readBegan - end < bound.toNanos();
  }

  /** Runs something that may commit changes to these families. */
  void watch(Collection<Family> families, boolean outside, Task commit) throws Exception {
    Map<Query, List<String>> before = new HashMap<>();
    if (!bound.isZero()) {
      families.stream()
          .flatMap(family -> family.queries().stream())
          .filter(query -> outside || ended.containsKey(query))
          .forEach(query -> before.put(query, observer.readUncached(query)));
    }
    try {
      commit.run();
    } finally {
      long now = System.nanoTime();
      before.forEach(
          (query, answer) -> {
            if (outside) {
              ended.computeIfAbsent(query, unused -> new HashMap<>()).put(answer, now);
            } else if (!observer.readUncached(query).equals(answer)) {
              ended.remove(query);
            }
          });
    }
  }
}
