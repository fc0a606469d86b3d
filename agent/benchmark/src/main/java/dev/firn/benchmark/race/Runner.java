package dev.firn.benchmark.race;

import dev.firn.benchmark.work.Workload;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/** A contestant: a workload that waits in a child JVM for its turns. */
public record Runner(String name, Jvm jvm) {
  /** Replaces the JVM's earlier workload of the same name. */
  public static Runner of(String name, Jvm jvm, Database database, Workload workload)
      throws Exception {
    jvm.run(() -> Stopwatch.load(name, database, workload));
    return new Runner(name, jvm);
  }

  Window time(Duration longest, long mostCalls) throws Exception {
    String key = name;
    return jvm.call(() -> Stopwatch.named(key).time(longest, mostCalls));
  }

  long compilerMillis() throws Exception {
    return jvm.call(() -> ManagementFactory.getCompilationMXBean().getTotalCompilationTime());
  }

  long digest(int calls) throws Exception {
    String key = name;
    return jvm.call(() -> Stopwatch.named(key).digest(calls));
  }
}
