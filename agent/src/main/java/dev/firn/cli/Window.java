package dev.firn.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.Optional;

/** The size of the terminal on standard output. */
record Window(int rows, int columns) {
  private static final Window USUAL = new Window(24, 80);

  /** Empty for a pipe, a file, or a terminal that takes no escape sequences. */
  static Optional<Window> measure() throws InterruptedException {
    if ("dumb".equals(System.getenv("TERM"))) {
      return Optional.empty();
    }
    try {
      Process stty =
          new ProcessBuilder("sh", "-c", "stty size <&1 >&2")
              .redirectOutput(Redirect.INHERIT)
              .start();
      String[] size =
          new String(stty.getErrorStream().readAllBytes(), US_ASCII).strip().split(" ", -1);
      if (stty.waitFor() != 0) {
        return Optional.empty();
      }
      Window window = new Window(Integer.parseInt(size[0]), Integer.parseInt(size[1]));
      return Optional.of(window.rows == 0 || window.columns == 0 ? USUAL : window);
    } catch (IOException noShell) {
      return Optional.empty();
    }
  }
}
