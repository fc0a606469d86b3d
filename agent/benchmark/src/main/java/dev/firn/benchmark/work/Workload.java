package dev.firn.benchmark.work;

import java.io.Serializable;
import java.sql.Connection;
import java.sql.SQLException;

/** Something to do again and again on a connection. It is sent to the JVM that does it. */
public interface Workload extends Serializable {
  /** What this opens lives until the connection closes. */
  Call on(Connection connection) throws SQLException;

  interface Call {
    /** Makes call number {@code n}, and hands every value read to the sink. */
    void make(long n, Sink sink) throws SQLException;

    /** A hash of all that the first few calls read. */
    default long digest(int calls) throws SQLException {
      Sink sink = Sink.hashing();
      for (int n = 0; n < calls; n++) {
        make(n, sink);
      }
      return sink.hash();
    }
  }
}
