package dev.firn.it.harness;

import java.nio.file.Path;
import java.util.stream.Stream;

/** A finished run of the jar's command line, with what it printed on both streams. */
public record Command(int exitCode, String output) {
  /** Runs a command such as {@code run("set", jvm.pid(), "mode=off")}. */
  public static Command run(Object... words) throws Exception {
    return run(Launch.withoutAgent(), Launch.AGENT_JAR, words);
  }

  public static Command run(Launch launch, Path jar, Object... words) throws Exception {
    Stream<Object> arguments = Stream.concat(Stream.of("-jar", jar), Stream.of(words));
    try (Jvm jvm = launch.startProgram(arguments.map(String::valueOf).toArray(String[]::new))) {
      return new Command(jvm.awaitExit(), jvm.output());
    }
  }

  public Command succeeds() {
    return exits(0, "");
  }

  /** Checks the exit code, and that the output contains the text. */
  public Command exits(int expectedCode, String text) {
    if (exitCode != expectedCode || !output.contains(text)) {
      throw new AssertionError("Expected exit " + expectedCode + " and '" + text + "': " + this);
    }
    return this;
  }
}
