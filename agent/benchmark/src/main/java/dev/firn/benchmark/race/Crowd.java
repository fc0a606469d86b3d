package dev.firn.benchmark.race;

import dev.firn.benchmark.work.Sink;
import dev.firn.benchmark.work.Workload;
import dev.firn.it.harness.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** One workload on many threads of a child JVM, each with a connection of its own. */
public final class Crowd {
  private static final int CALLS_PER_CLOCK_READ = 16;
  private static @Nullable Crowd current;

  private final List<Connection> connections = new ArrayList<>();
  private final List<Workload.Call> calls = new ArrayList<>();
  private final ExecutorService threads;

  private Crowd(Database database, Workload workload, int size) throws SQLException {
    threads = Executors.newFixedThreadPool(size);
    for (int i = 0; i < size; i++) {
      connections.add(database.open());
      calls.add(workload.on(connections.get(i)));
    }
  }

  /** Replaces this JVM's earlier crowd. */
  public static synchronized void gather(Database database, Workload workload, int size)
      throws SQLException {
    disperse();
    current = new Crowd(database, workload, size);
  }

  public static synchronized void disperse() throws SQLException {
    if (current != null) {
      current.threads.shutdown();
      for (Connection connection : current.connections) {
        connection.close();
      }
      current = null;
    }
  }

  /** Calls a second, by all threads together. */
  public static synchronized double run(Duration duration) throws Exception {
    Crowd crowd = Objects.requireNonNull(current);
    long start = System.nanoTime();
    List<Callable<Long>> tasks = new ArrayList<>();
    crowd.calls.forEach(call -> tasks.add(() -> repeat(call, start + duration.toNanos())));
    long made = 0;
    for (Future<Long> each : crowd.threads.invokeAll(tasks)) {
      made += each.get();
    }
    return made * 1e9 / (System.nanoTime() - start);
  }

  private static long repeat(Workload.Call call, long until) throws SQLException {
    Sink sink = Sink.discarding();
    long n = 0;
    while (n % CALLS_PER_CLOCK_READ != 0 || System.nanoTime() < until) {
      call.make(n++, sink);
    }
    return n;
  }
}
