package dev.firn.model;

/** Receives every execution. Each method is called once for it, in this order, and never blocks. */
public interface Recorder {
  /** On the calling thread, before the cache or the driver is asked. */
  void started(Execution execution);

  /** On the calling thread, as the JDBC call returns. Only the row counts may yet change. */
  void returned(Execution execution);

  /**
   * When the rows are counted: at once, or for a traced cursor when it ends, on any thread. The
   * record no longer changes.
   */
  void completed(Execution execution);
}
