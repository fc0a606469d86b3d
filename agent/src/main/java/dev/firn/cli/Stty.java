package dev.firn.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.Optional;

/** Asks and sets the terminal on standard output, which Java itself cannot. */
final class Stty {
  private Stty() {}

  /** What {@code stty} prints; empty if there is no terminal, or no such program. */
  static Optional<String> run(String arguments) {
    try {
      Process stty =
          new ProcessBuilder("sh", "-c", "stty $0 <&1 >&2", arguments)
              .redirectOutput(Redirect.INHERIT)
              .start();
      String output = new String(stty.getErrorStream().readAllBytes(), US_ASCII).strip();
      return stty.onExit().join().exitValue() == 0 ? Optional.of(output) : Optional.empty();
    } catch (IOException noShell) {
      return Optional.empty();
    }
  }
}
