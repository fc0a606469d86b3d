package dev.firn.it.harness;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;

/**
 * A running child JVM. Tasks may be sent from several threads at once. They cannot capture the test
 * instance; what must last from one task to the next goes in a static field.
 */
public final class Jvm implements AutoCloseable {
  private final Process process;
  private final Path socket;
  private final Path output;
  private final String port;

  Jvm(Process process, Path socket, Path output, String port) {
    this.process = process;
    this.socket = socket;
    this.output = output;
    this.port = port;
    Machine.closeAtExit(process::destroyForcibly);
  }

  /** Runs the task in the child, and throws here what it throws there. */
  public void run(Task task) throws Exception {
    call(task.returningNothing());
  }

  public <T> T call(Task.Returning<T> task) throws Exception {
    try {
      return Link.call(socket, task);
    } catch (EOFException e) {
      throw new AssertionError("The child JVM gave no answer. It printed:\n" + output(), e);
    }
  }

  public Metrics metrics() throws IOException {
    return Metrics.scrape(port());
  }

  /** The port of the metrics, and of an agent that is attached later. */
  public int port() {
    return Integer.parseInt(port);
  }

  public long pid() {
    return process.pid();
  }

  /** What the child has printed so far, on both streams. */
  public String output() throws IOException {
    return Child.read(output);
  }

  public void awaitOutput(String text) throws Exception {
    Await.until(text + " in " + output, () -> !process.isAlive() || output().contains(text));
    if (!output().contains(text)) {
      throw new AssertionError("The child JVM ended before " + text + ":\n" + output());
    }
  }

  /** Waits for a program to end by itself, and returns its exit code. */
  public int awaitExit() throws Exception {
    Await.until("the JVM of " + output + " to end", () -> !process.isAlive());
    return process.exitValue();
  }

  /** Ends the child in an orderly way, so that its shutdown hooks run. */
  @Override
  public void close() throws IOException, InterruptedException {
    if (socket == null) {
      process.destroy();
    }
    process.getOutputStream().close();
    if (!process.waitFor(30, SECONDS)) {
      process.destroyForcibly();
      throw new AssertionError("The child JVM would not end. It printed:\n" + output());
    }
  }
}
