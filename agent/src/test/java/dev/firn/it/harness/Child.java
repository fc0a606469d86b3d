package dev.firn.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** The main class of a child JVM. It runs tasks until the test JVM closes its input, or dies. */
public final class Child {
  static final String OUTPUT_PROPERTY = "harness.output";
  static final String READY = "Waiting for tasks";

  private Child() {}

  public static void main(String[] arguments) throws IOException {
    Link.serve(Path.of(arguments[0]));
    System.out.println(READY);
    System.in.transferTo(OutputStream.nullOutputStream());
    System.exit(0);
  }

  /** What this child has printed so far, on both streams. */
  public static String output() throws IOException {
    return read(Path.of(System.getProperty(OUTPUT_PROPERTY)));
  }

  static String read(Path output) throws IOException {
    return new String(Files.readAllBytes(output), UTF_8);
  }
}
