package dev.firn.model;

/**
 * Receives every execution. The first three methods are called once for it, in order. None blocks.
 */
public interface Recorder {
  /** On the calling thread, before the cache or the driver is asked. */
  void started(Execution execution);

  /** On the calling thread, as the JDBC call returns. Only the row counts may yet change. */
  void returned(Execution execution);

  /**
   * The rows that were unknown as the call returned have been counted. {@link #completed} follows.
   */
  default void countedLate(Execution execution) {}

  /**
   * When the rows are counted: at once, or for a traced cursor when it ends, on any thread. The
   * record no longer changes.
   */
  void completed(Execution execution);

  /** The server's tier has become known for an execution that returned without one. */
  default void servedEarlier(Execution execution, ServerTier tier) {}

  /**
   * Brackets a call into a driver that may be a wrapper. Such a call is recorded only afterwards,
   * if no other driver was reached.
   */
  default void enteringUnknownDriver() {}

  default void leftUnknownDriver() {}
}
