package dev.firn.cache;

import dev.firn.model.Execution;
import dev.firn.model.Outcome;
import dev.firn.model.Reason;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The last statements of one connection, as {@code LAST_QUERY_ID} counts them. */
final class Trail {
  static final int LENGTH = 100;

  /** One statement. */
  static final class Step {
    private final Execution execution;

    /** Made when it is first asked for. */
    @Nullable String id;

    KeptResults.@Nullable Kept kept;

    /** Why its result was not kept, although the query was eligible. */
    @Nullable Reason refusal;

    private Step(Execution execution) {
      this.execution = execution;
    }

    String whyNotKept() {
      if (execution.failure != null) {
        return "the statement failed";
      }
      Reason reason = Objects.requireNonNullElse(refusal, execution.reason);
      return reason.outcome() == Outcome.BYPASS
          ? "it was not eligible (" + reason.label() + ")"
          : "Firn could not read the catalog for it";
    }
  }

  private final @Nullable Step[] steps = new Step[LENGTH];
  private long count;

  void add(Execution execution) {
    steps[(int) (count++ % LENGTH)] = new Step(execution);
  }

  /** How many there have been, with the one that is under way. */
  long count() {
    return count;
  }

  Step current() {
    return Objects.requireNonNull(at(count));
  }

  /** The first has the position 1. Null if it is too long ago. */
  @Nullable Step at(long position) {
    return position > count - LENGTH ? steps[(int) ((position - 1) % LENGTH)] : null;
  }

  @Nullable Step find(String id) {
    for (Step step : steps) {
      if (step != null && id.equals(step.id)) {
        return step;
      }
    }
    return null;
  }
}
