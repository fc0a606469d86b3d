package dev.firn.history.report;

import java.util.List;
import java.util.Optional;

/** All that the console and the commands can ask. Any thread may; nothing reaches a database. */
public interface Reports {
  Overview overview();

  /** Every query shape, the one that took most time first. */
  List<ShapeSummary> shapes();

  /** By {@link dev.firn.model.Query#id}. */
  Optional<ShapeDetail> shape(String id);

  List<PastExecution> executions(Selection selection, int limit);

  /** By its id, which is {@code firn.query.id} in a span. */
  Optional<PastExecution> execution(String id);

  /** The oldest first. */
  List<RunningStatement> running();

  /** The one that cost most time first. */
  List<Finding> findings();

  Advice advice();

  /** Judges a statement without running it. */
  Verdict explain(String sql);

  /** Which of the executions that were kept, and in what order. */
  enum Selection {
    /** The latest first. */
    RECENT,
    /** The slowest first. */
    SLOWEST,
    /** The latest first. */
    FAILED
  }
}
