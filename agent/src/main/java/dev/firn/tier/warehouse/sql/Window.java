package dev.firn.tier.warehouse.sql;

/**
 * The rows that {@code OFFSET} and {@code LIMIT} leave: from {@code start} to before {@code end}.
 */
record Window(long start, long end) {
  /** The skipped rows are fetched too, to see whether the last of them ties with the next. */
  private static final long MAX_OFFSET = 100_000;

  static Window of(Select.Ending ending, Inputs inputs) {
    long start = ending.offset() == null ? 0 : count(ending.offset(), MAX_OFFSET, inputs);
    Expr limit = ending.limit();
    return new Window(
        start, limit == null ? Long.MAX_VALUE : start + count(limit, Integer.MAX_VALUE, inputs));
  }

  private static long count(Expr expr, long most, Inputs inputs) {
    return Constants.within(
        Conversions.typed(inputs.constant(expr), Type.INT8, inputs.settings), 0, most);
  }

  boolean isLimited() {
    return end != Long.MAX_VALUE;
  }

  boolean cuts() {
    return start > 0 || isLimited();
  }

  /** One row more than is wanted shows a tie, or that there are too many. */
  long rowsToFetch(long mostKept) {
    return Math.min(end, start + mostKept) + 1;
  }
}
