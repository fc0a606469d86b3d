package dev.firn.it.harness;

import java.io.Serializable;

/** A lambda that can be sent to another JVM, if all that it captures is serializable. */
@FunctionalInterface
public interface Task extends Serializable {
  void run() throws Exception;

  /** A task with a result, which must be serializable too if it crosses JVMs. */
  @FunctionalInterface
  interface Returning<T> extends Serializable {
    T call() throws Exception;
  }

  default Returning<Void> returningNothing() {
    return () -> {
      run();
      return null;
    };
  }
}
