package dev.firn.tier.metadata;

import dev.firn.cache.Basis;
import dev.firn.vendor.Aggregates;
import dev.firn.vendor.Aggregates.Column;
import dev.firn.vendor.Aggregates.Value;
import dev.firn.vendor.Wire;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One measure, as the database gave it.
 *
 * @param testsNull whether it was asked for with {@code IS NULL} or {@code IS NOT NULL}
 */
record Fact(Value value, boolean testsNull, Origin origin) {
  /** The result that some facts came from. */
  static final class Origin {
    final Basis basis;
    final long learntAt = System.nanoTime();

    /** Each fact's share of the result's time and memory. */
    final long nanosEach;

    final long bytesEach;

    /** Racy: any thread's copy will do. */
    private volatile @Nullable Map<String, Column> columns;

    Origin(Basis basis, long bytes, int facts) {
      this.basis = basis;
      this.nanosEach = basis.costNanos() / facts;
      this.bytesEach = bytes / facts;
    }

    /** Null if the name is no column's. Asked only once a fact is needed, since most never are. */
    @Nullable Column column(Topic topic, Aggregates vendor, Wire wire) throws SQLException {
      Map<String, Column> known = columns;
      if (known == null) {
        known = vendor.columns(wire, topic.schema(), topic.table());
        columns = known;
      }
      return known.get(topic.column());
    }
  }
}
