package dev.firn.benchmark.work;

import dev.firn.it.harness.Database;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** A workload at a steady rate. After a slow call it catches up. */
public record Paced(Workload workload, int perSecond) implements Serializable {
  /** The rate that was reached, the mean time of a call, and a hash of all that was read. */
  public record Result(long calls, double perSecond, double micros, long digest)
      implements Serializable {}

  public Result run(Database database, Duration duration) throws SQLException {
    try (Connection connection = database.open()) {
      Workload.Call call = workload.on(connection);
      Sink sink = Sink.hashing();
      long calls = callsIn(duration);
      long working = 0;
      long start = System.nanoTime();
      for (long n = 0; n < calls; n++) {
        LockSupport.parkNanos(start + n * 1_000_000_000 / perSecond - System.nanoTime());
        long began = System.nanoTime();
        call.make(n, sink);
        working += System.nanoTime() - began;
      }
      double seconds = (System.nanoTime() - start) / 1e9;
      return new Result(calls, calls / seconds, working / 1e3 / calls, sink.hash());
    }
  }

  private long callsIn(Duration duration) {
    return duration.toMillis() * perSecond / 1000;
  }
}
