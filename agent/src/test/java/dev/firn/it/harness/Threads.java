package dev.firn.it.harness;

import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Runs tasks on threads of their own. */
public final class Threads {
  private Threads() {}

  public static <T> Future<T> start(Task.Returning<T> task) {
    FutureTask<T> future = new FutureTask<>(task::call);
    Thread thread = new Thread(future, "test-thread");
    thread.setDaemon(true);
    thread.start();
    return future;
  }

  /** Runs all at once, and waits for their end or for one's failure. */
  public static void run(List<Task> tasks) throws ExecutionException, InterruptedException {
    for (Future<?> end : tasks.stream().map(task -> start(task.returningNothing())).toList()) {
      end.get();
    }
  }
}
