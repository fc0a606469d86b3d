package dev.firn.it.harness;

import java.io.IOException;
import java.nio.file.Path;

/**
 * The test JVM as a child sees it: a process without the agent, which also owns the servers. In the
 * test JVM itself, tasks just run.
 */
public final class Outside {
  static final String SOCKET_PROPERTY = "harness.outside";

  private static Path socket;

  private Outside() {}

  public static void run(Task task) throws Exception {
    call(task.returningNothing());
  }

  public static <T> T call(Task.Returning<T> task) throws Exception {
    String parent = System.getProperty(SOCKET_PROPERTY);
    return parent == null ? task.call() : Link.call(Path.of(parent), task);
  }

  static synchronized Path socket() throws IOException {
    if (socket == null) {
      socket = Machine.scratchDirectory().resolve("outside");
      Link.serve(socket);
    }
    return socket;
  }
}
