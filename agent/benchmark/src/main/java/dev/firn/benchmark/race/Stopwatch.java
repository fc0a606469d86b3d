package dev.firn.benchmark.race;

import com.sun.management.ThreadMXBean;
import dev.firn.benchmark.work.Sink;
import dev.firn.benchmark.work.Workload;
import dev.firn.it.harness.Database;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** The half of a {@link Runner} that lives in the child JVM, with a connection of its own. */
final class Stopwatch {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final Map<String, Stopwatch> BY_NAME = new ConcurrentHashMap<>();

  private final Sink sink = Sink.discarding();
  private final Connection connection;
  private final Workload.Call call;
  private long next;

  private Stopwatch(Database database, Workload workload) throws SQLException {
    connection = database.open();
    call = workload.on(connection);
  }

  static void load(String name, Database database, Workload workload) throws SQLException {
    Stopwatch replaced = BY_NAME.put(name, new Stopwatch(database, workload));
    if (replaced != null) {
      replaced.connection.close();
    }
  }

  static Stopwatch named(String name) {
    return Objects.requireNonNull(BY_NAME.get(name));
  }

  /** Calls until either limit is reached, in batches so that reading the clock costs nothing. */
  synchronized Window time(Duration longest, long mostCalls) throws SQLException {
    long limit = longest.toNanos();
    long allBytesBefore = bytesInAllThreads();
    long bytesBefore = THREADS.getCurrentThreadAllocatedBytes();
    long start = System.nanoTime();
    long calls = 0;
    long elapsed = 0;
    while (elapsed < limit && calls < mostCalls) {
      long batch = Math.min(1 + calls / 8, mostCalls - calls);
      repeat(batch);
      calls += batch;
      elapsed = System.nanoTime() - start;
    }
    double bytes = (double) (THREADS.getCurrentThreadAllocatedBytes() - bytesBefore);
    double allBytes = (double) (bytesInAllThreads() - allBytesBefore);
    return new Window(calls, elapsed / 1e3 / calls, bytes / calls, allBytes / calls);
  }

  synchronized long digest(int calls) throws SQLException {
    return call.digest(calls);
  }

  private void repeat(long times) throws SQLException {
    for (long i = 0; i < times; i++) {
      call.make(next++, sink);
    }
  }

  private static long bytesInAllThreads() {
    return Arrays.stream(THREADS.getThreadAllocatedBytes(THREADS.getAllThreadIds())).sum();
  }
}
